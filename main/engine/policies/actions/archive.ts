import { z } from 'zod';
import type { ArchiveSettings } from '../../../../shared/policies/archive.ts';
import { attempt, type Problem } from '../../../../shared/problem.ts';
import { chooseConnect } from '../../connect/client.ts';
import { listConnectors, type ListedConnector } from '../../connect/read.ts';
import { listEndpoints } from '../../endpoints/saved.ts';
import { topicsOf } from '../../evidence/datasets.ts';
import { existingTopic } from '../../kafka/admin/topics.ts';
import {
  failed,
  type Made,
  type PolicyAction,
  type PolicyScene,
  type Proposal,
  type Standing,
  type Target,
} from '../action.ts';
import { entityName } from '../targets.ts';
import { standingOf, type ClusterFacts } from './archive-state.ts';
import { archiveConfig, POLICY_KEY } from './archive-templates.ts';

type Scene = PolicyScene<ArchiveSettings>;
type Listing = Map<string, ListedConnector>;
type Outcome = Proposal | Standing;

/** `keys` are the settings that the policy gave. Any other is someone's own, and stays. */
const Sink = z.object({ endpoint: z.string(), connector: z.string(), keys: z.array(z.string()) });

const connectorOf = ({ policy }: Scene, topic: Target) => `${policy.name}-${topic.name}`;
const keyOf = (endpoint: string, connector: string) => `${endpoint}/${connector}`;
const failedBy = (entity: string, { message, remedy }: Problem) =>
  failed(entity, `${message} ${remedy.replace('--endpoint', "the policy's setting connect")}`);
const isMarked = ({ policy }: Scene, found: ListedConnector | undefined) =>
  found?.info?.config[POLICY_KEY] === policy.name;

function factsOf({ context, connection }: Scene): ClusterFacts {
  const groups = context.store.all<{ name: string; lag: number | null }>(
    `SELECT e.name, g.lag FROM cache_groups g JOIN cache_entities e ON e.id = g.entity
     WHERE e.connection = @key AND e.name GLOB 'connect-*'`,
    { key: connection.key },
  );
  return {
    topics: topicsOf(context, connection).names,
    lags: new Map(groups.map(({ name, lag }) => [name, lag])),
  };
}

function archiveEach(scene: Scene, endpoint: string, listing: Listing): Outcome[] {
  const { policy, settings, targets } = scene;
  const [facts, made] = [factsOf(scene), new Map(scene.made.map((each) => [each.key, each]))];
  const configOf = (topic: Target) => archiveConfig(policy.name, settings, topic.name);
  const byTable = Map.groupBy(targets, (topic) => configOf(topic)['iceberg.tables']);

  return targets.map((topic) => {
    const [entity, connector, config] = [topic.id, connectorOf(scene, topic), configOf(topic)];
    const [key, found] = [keyOf(endpoint, connector), listing.get(connector)];
    const data = { endpoint, connector, keys: Object.keys(config) };
    const making = { entities: [entity], makes: [{ key, entity, label: `Connector ${connector}`, data }] };
    if (!found) {
      const table = settings.config?.['iceberg.tables'] ? undefined : config['iceberg.tables'];
      const rival = table && byTable.get(table)?.find((other) => other !== topic);
      if (rival)
        return failed(
          entity,
          `It would share the table ${table} with ${rival.name}. Archive one of them by a policy with another namespace.`,
        );
      return { ...making, change: { kind: 'connector-create', endpoint, connector, config } };
    }
    const mine = made.get(key);
    if (!isMarked(scene, found) || found.info?.config.topics !== topic.name) {
      if (mine) scene.forget(key);
      return failed(
        entity,
        `There is a connector ${connector} that is not this policy's. Delete it, or give the policy another name.`,
      );
    }
    const standing = { entity, ...standingOf(connector, found, facts) };
    if (!mine)
      return { ...standing, detail: `${standing.detail} It was not made from here, so it is left as it is.` };
    const given = [...(Sink.safeParse(mine.data).data?.keys ?? []), ...data.keys];
    const stale = given.filter((name) => found.info?.config[name] !== config[name]);
    if (stale.length === 0) return standing;
    const patch = Object.fromEntries(stale.map((name) => [name, config[name] ?? null]));
    return { ...making, change: { kind: 'connector-config', endpoint, connector, config: patch } };
  });
}

/** Any name can be tagged, and a sink that subscribes to one may have the brokers create it. */
async function ifTopicExists({ context, connection }: Scene, outcome: Outcome): Promise<Outcome> {
  if (!('change' in outcome) || outcome.change.kind !== 'connector-create') return outcome;
  const [entity = ''] = outcome.entities;
  const reply = await attempt(() =>
    existingTopic(context.connections.client(connection), entityName(entity)),
  );
  return !reply.ok && reply.problem.code === 'not-found' ? failedBy(entity, reply.problem) : outcome;
}

export const archiveAction: PolicyAction<ArchiveSettings> = {
  async plan(scene, signal) {
    const { context, connection, settings, targets } = scene;
    const listings = new Map<string, Promise<Listing>>();
    function listingAt(name: string): Promise<Listing> {
      const asked =
        listings.get(name) ?? listConnectors(context, chooseConnect(context, connection, name), signal);
      listings.set(name, asked);
      return asked;
    }

    /** The objects in S3 stay. */
    async function retire({ key, entity, data }: Made): Promise<Outcome[]> {
      const { endpoint, connector } = Sink.parse(data);
      if (!listEndpoints(context, connection).some(({ name }) => name === endpoint))
        return [
          failed(
            entity,
            `${connector} cannot be deleted without the Connect ${endpoint}. Add that endpoint again.`,
          ),
        ];
      const reply = await attempt(() => listingAt(endpoint));
      if (!reply.ok) return [failedBy(entity, reply.problem)];
      if (isMarked(scene, reply.value.get(connector)))
        return [
          {
            change: { kind: 'connector-delete', endpoint, connector },
            entities: [entity],
            drops: [{ key }],
            manual: true,
          },
        ];
      scene.forget(key);
      return [];
    }

    const chosen = await attempt(() => chooseConnect(context, connection, settings.connect).name);
    const outcomes: Outcome[] = [];
    if (targets.length > 0) {
      const reply = chosen.ok
        ? await attempt(async () => archiveEach(scene, chosen.value, await listingAt(chosen.value)))
        : chosen;
      for (const each of reply.ok ? reply.value : targets.map(({ id }) => failedBy(id, reply.problem)))
        outcomes.push(await ifTopicExists(scene, each));
    }
    const tagged = new Map(targets.map((topic) => [topic.id, connectorOf(scene, topic)]));
    for (const each of scene.made) {
      const connector = tagged.get(each.entity);
      // While it is unclear which Connect is meant, a tagged topic keeps what it has.
      const isWanted = connector !== undefined && (!chosen.ok || each.key === keyOf(chosen.value, connector));
      if (!isWanted) outcomes.push(...(await retire(each)));
    }
    signal.throwIfAborted();
    return {
      proposals: outcomes.filter((each) => 'change' in each),
      states: outcomes.filter((each) => 'state' in each),
    };
  },
};
