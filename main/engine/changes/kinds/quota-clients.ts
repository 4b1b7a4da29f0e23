// Which clients a change of a quota rule would catch.
import type { Claim } from '../../../../shared/contract/apps.ts';
import type { Member, Quota } from '../../../../shared/contract/catalog.ts';
import {
  PRODUCE_QUOTA,
  QuotaPart,
  type Affected,
  type QuotaEntity,
} from '../../../../shared/contract/changes.ts';
import { formatQuota } from '../../../../shared/format.ts';
import { kafkaId, namedId, parseId } from '../../../../shared/ids.ts';
import { uniqueBy } from '../../../../shared/lists.ts';
import { formatByteRate, producerLabel } from '../../../../shared/wording/producer.ts';
import { claimIndex, soleApp } from '../../apps/claims.ts';
import { loadApps } from '../../apps/load.ts';
import { effectiveQuota, quotaUser, type Client } from '../../diagnosis/quota.ts';
import { clientOf, examine } from '../../diagnosis/writers.ts';
import type { Scene } from '../draft.ts';

export type Patch = Record<string, number | null>;

export const isRule = (entity: QuotaEntity) => (rule: Omit<Quota, 'cluster'>) =>
  QuotaPart.options.every((part) =>
    entity.defaults.includes(part)
      ? rule.defaults.includes(part)
      : !rule.defaults.includes(part) && rule[part] === entity[part],
  );

interface Known extends Pick<Affected, 'id' | 'name' | 'owner'> {
  client: Client;
  /** The kind of byte rate that concerns it. */
  key: string;
  doing: string;
  bytesPerSecond: number | null;
}

function onlyClaim(claims: Claim[], kind: Claim['kind']): string | null {
  const [only, other] = claims.filter((claim) => claim.kind === kind);
  return only && !other && !only.name.endsWith('*') ? only.name : null;
}

/** The producers that were surveyed or registered, and the members of groups. */
function knownClients({ context, connection }: Scene): Known[] {
  const writers = examine(context, connection).map(({ writer }): Known => {
    const { app, owner, topic, producerId, currentBytesPerSecond: rate } = writer;
    const doing = `writes ${rate === null ? '' : `${formatByteRate(rate)} `}to ${topic}`;
    return {
      id: app && namedId('app', app),
      name: app ?? writer.clientId ?? producerLabel(producerId),
      owner,
      client: clientOf(writer),
      key: PRODUCE_QUOTA,
      doing,
      bytesPerSecond: rate,
    };
  });
  const apps = loadApps(context.store, connection);
  const unsurveyed = apps
    .filter(
      ({ id, outputs }) =>
        outputs.some((output) => parseId(output.id)?.clusterId === connection.clusterId) &&
        !writers.some((each) => each.id === id),
    )
    .map(({ id, name, owner, claims }): Known => {
      const client = {
        user: quotaUser(onlyClaim(claims, 'principal')),
        clientId: onlyClaim(claims, 'clientId'),
      };
      return {
        id,
        name,
        owner,
        client,
        key: PRODUCE_QUOTA,
        doing: 'writes to this cluster',
        bytesPerSecond: null,
      };
    });
  const claimants = claimIndex(apps);
  const readers = context.store
    .all<{ name: string; members: string }>(
      'SELECT name, members FROM cache_groups g JOIN cache_entities e ON e.id = g.entity WHERE connection = @key AND members NOT NULL',
      { key: connection.key },
    )
    .flatMap(({ name, members }) => {
      const app = soleApp(claimants('group', name));
      const user = quotaUser(onlyClaim(app?.claims ?? [], 'principal'));
      return [...new Set((JSON.parse(members) as Member[]).map(({ clientId }) => clientId))].map(
        (clientId): Known => ({
          id: app?.id ?? kafkaId(connection.clusterId, 'group', name),
          name: app?.name ?? name,
          owner: app?.owner ?? null,

          client: { user, clientId },
          key: 'consumer_byte_rate',
          doing: `reads as ${name}`,
          bytesPerSecond: null,
        }),
      );
    });
  return [...writers, ...unsurveyed, ...readers];
}

/** Stands for a name that no rule has. */
const UNNAMED = '\0';

/** The rule that beats this one for every client, as the default user's does a client id's. */
export function shadowOf(cluster: string, rules: Quota[], entity: QuotaEntity, key: string): Quota | null {
  const nameOf = (part: 'user' | 'clientId') =>
    (entity.defaults.includes(part) ? null : entity[part]) ?? UNNAMED;
  const { rule } = effectiveQuota(cluster, [{ cluster, ...entity, values: { [key]: 1 } }, ...rules], key, {
    user: nameOf('user'),
    clientId: nameOf('clientId'),
  });
  return rule && !isRule(entity)(rule) ? rule : null;
}

/** The clients whose limit changes, and how many more it might catch, since their user or client id is not known. */
export function caught(scene: Scene, rules: Quota[], entity: QuotaEntity, patch: Patch) {
  const { name: cluster } = scene.connection;
  const values = Object.entries({ ...rules.find(isRule(entity))?.values, ...patch }).filter(
    (entry): entry is [string, number] => entry[1] !== null,
  );
  const later = [
    ...rules.filter((rule) => !isRule(entity)(rule)),
    { cluster, ...entity, values: Object.fromEntries(values) },
  ];
  let unsure = 0;
  const affected = knownClients(scene).flatMap(({ client, key: own, doing, bytesPerSecond, ...who }) => {
    const limits = Object.keys(patch)
      .filter((key) => key === own || !key.endsWith('_byte_rate'))
      .map((key) => ({
        key,
        before: effectiveQuota(cluster, rules, key, client),
        after: effectiveQuota(cluster, later, key, client),
      }));
    const changed = limits.find(({ before, after }) => before.value !== after.value);
    if (!changed) {
      if (limits.some(({ before, after }) => [...before.unless, ...after.unless].some(isRule(entity))))
        unsure++;
      return [];
    }
    const { key, before, after } = changed;
    const limit = ({ value }: typeof before) => (value === null ? 'none' : formatQuota(key, value));
    const harmed = key === PRODUCE_QUOTA && (bytesPerSecond ?? 0) > (after.value ?? Infinity);
    return {
      ...who,
      harmed,
      how: `${doing}; its limit ${after.unless.length > 0 ? 'may go' : 'goes'} from ${limit(before)} to ${limit(after)}`,
    };
  });
  const distinct = uniqueBy(affected, (each) => `${each.name} ${each.how}`);
  return { affected: distinct.sort((a, b) => Number(b.harmed) - Number(a.harmed)), unsure };
}
