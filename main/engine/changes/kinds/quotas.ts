import { isIP } from 'node:net';
import type { Quota } from '../../../../shared/contract/catalog.ts';
import {
  ADDRESS_QUOTA,
  QUOTA_KEYS,
  QuotaPart,
  type QuotaEntity,
} from '../../../../shared/contract/changes.ts';
import { formatQuota } from '../../../../shared/format.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import { fail } from '../../../../shared/problem.ts';
import { describeRule } from '../../../../shared/wording/quota.ts';
import { refreshAccess } from '../../access/refresh.ts';
import { quotaUser } from '../../diagnosis/quota.ts';
import { readQuotas } from '../../kafka/access.ts';
import { alterQuota } from '../../kafka/admin/access.ts';
import {
  reversed,
  stepsTo,
  validated,
  when,
  type Draft,
  type Planner,
  type Scene,
  type State,
} from '../draft.ts';
import { caught, isRule, shadowOf, type Patch } from './quota-clients.ts';

function tidy(given: QuotaEntity, keys: string[]): QuotaEntity {
  const entity = { ...given, user: quotaUser(given.user) };
  const names = (part: QuotaPart) => entity[part] !== null || entity.defaults.includes(part);
  if (!QuotaPart.options.some(names))
    fail(
      'bad-input',
      'The quota is for nobody.',
      'Give a user, a client id or an address, or the default of one.',
    );
  const both = entity.defaults.find((part) => entity[part] !== null && entity[part] !== '<default>');
  if (both)
    fail(
      'bad-input',
      `The quota is for ${entity[both]} and for the default at once.`,
      'Give one of the two.',
    );
  if (names('ip') && (names('user') || names('clientId')))
    fail('bad-input', 'A quota on an address cannot name a user or a client id too.', 'Set them apart.');
  if (entity.ip !== null && !entity.defaults.includes('ip') && !isIP(entity.ip))
    fail('bad-input', `${entity.ip} is not an IP address.`, 'Give one such as 10.0.0.7.');
  const valid = names('ip') ? [ADDRESS_QUOTA] : QUOTA_KEYS;
  const unknown = keys.find((key) => !valid.includes(key));
  if (unknown)
    fail(
      'bad-input',
      `There is no such quota as ${unknown} for ${describeRule(entity)}.`,
      `Use one of: ${valid.join(', ')}.`,
    );
  return entity;
}

async function planQuota(
  scene: Scene,
  entity: QuotaEntity,
  given: Patch | 'all',
): Promise<Omit<Draft, 'title'>> {
  const { context, connection } = scene;
  const stateOf = (all: Omit<Quota, 'cluster'>[]): State =>
    new Map(
      Object.entries(all.find(isRule(entity))?.values ?? {}).map(([key, value]) => [key, String(value)]),
    );
  const rules = (await readQuotas(scene.client())).map((rule) => ({ cluster: connection.name, ...rule }));
  const seen = stateOf(rules);
  const wanted =
    given === 'all'
      ? [...seen.keys()].map((key) => [key, null] as const)
      : Object.entries(given).map(([key, value]) => [key, value === null ? null : String(value)] as const);
  const steps = stepsTo(seen, wanted, {
    show: (value, key) => (value === null ? 'not set' : formatQuota(key, Number(value))),
  });
  const numbers = (values: Record<string, string | null>): Patch =>
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, value === null ? null : Number(value)]),
    );
  const patch = numbers(Object.fromEntries(steps.map(({ what, after }) => [what, after])));
  const checked =
    steps.length > 0
      ? await validated(scene, () => alterQuota(scene.client(), entity, patch, true))
      : { warnings: [] };
  const { affected, unsure } = caught(scene, rules, entity, patch);
  const isNamed = entity.user !== null && !entity.defaults.includes('user');
  return {
    seen,
    steps,
    affected,
    subject: isNamed ? kafkaId(connection.clusterId, 'principal', `User:${entity.user}`) : undefined,
    read: async () => stateOf(await readQuotas(scene.client())),
    warnings: [
      ...checked.warnings,
      ...steps.flatMap(({ what: key, after }) => {
        const shadow = after === null ? null : shadowOf(connection.name, rules, entity, key);
        return shadow
          ? `This ${key} will limit nobody, since the rule for ${describeRule(shadow)} always comes first. Name both the user and the client id.`
          : [];
      }),
      ...when(
        seen.size === 0 && QuotaPart.options.some((part) => entity[part]?.includes('*')),
        'Quotas have no wildcard, so Kafka takes the star as part of one name. For all, set a default.',
      ),
      ...when(
        unsure > 0,
        `It could also catch ${unsure === 1 ? 'one more client' : `any of ${unsure} more clients`} whose user or client id is not known.`,
      ),
      ...when(
        steps.length > 0 && entity.defaults.length > 0,
        'A default holds for every client that has no closer rule, Headwater too.',
      ),
    ],
    undo: () => ({ kind: 'quota-set', entity, values: numbers(reversed(steps)) }),
    write: () => alterQuota(scene.client(), entity, patch, false),
    refresh: () => refreshAccess(context, connection),
  };
}

export const planQuotaSet: Planner<'quota-set'> = async (scene, change) => {
  const entity = tidy(change.entity, Object.keys(change.values));
  const broken = Object.entries(change.values).find(
    ([key, value]) => key.endsWith('_byte_rate') && !Number.isInteger(value ?? 0),
  );
  if (broken) fail('bad-input', `${broken[0]} is a whole number of bytes a second.`, 'Round it.');
  return {
    ...(await planQuota(scene, entity, change.values)),
    title: `Set the quota of ${describeRule(entity)}`,
  };
};

export const planQuotaDelete: Planner<'quota-delete'> = async (scene, change) => {
  const entity = tidy(change.entity, []);
  return { ...(await planQuota(scene, entity, 'all')), title: `Delete the quota of ${describeRule(entity)}` };
};
