// What one token can see of a data folder that may hold other tenants.
import type { Reader } from '../../../shared/contract/tenant.ts';
import { canonicalId, parseId } from '../../../shared/ids.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import { resolveEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { isHeadwaterName } from '../governance/own-names.ts';
import { listStores } from '../stores/saved.ts';
import { barrier, idsIn, namedByField } from './barrier.ts';

/** The connections of one workspace, this one first. */
export const membersOf = ({ connections }: Context, connection: Connection): Connection[] => [
  connection,
  ...connections
    .list()
    .filter(
      ({ key, workspace }) =>
        key !== connection.key && workspace !== null && workspace === connection.workspace,
    ),
];

/** The same for what is absent, barred or another tenant's. */
export function failNotFound(entity: string): never {
  fail(
    'not-found',
    `${entity} is not known in this workspace.`,
    'Check the spelling, or search for it. A new topic is known after the next refresh.',
  );
}

/** The id of what a client named. Unlike `resolveEntity`, it suggests nothing, and finds nothing of another workspace. */
export function resolveInWorkspace(context: Context, connection: Connection, entity: string): string {
  const asId = canonicalId(entity);
  if (asId) return asId;
  const members = membersOf(context, connection);
  const isForeign = (id: string) => {
    const store = storePlaceOf(id)?.store;
    const beside = store === undefined ? undefined : listStores(context).find(({ name }) => name === store);
    return beside !== undefined && !members.some(({ name }) => name === beside.cluster);
  };
  for (const { name: cluster } of members) {
    try {
      const { id } = resolveEntity(context, { cluster, entity });
      if (!isForeign(id)) return id;
    } catch (error) {
      if (!(error instanceof ProblemError) || error.problem.retriable) throw error;
    }
  }
  failNotFound(entity);
}

/** Headwater names its own topics and groups after a governance topic, so the longest that fits tells whose they are. */
function othersPlumbing({ connections }: Context, own: Connection): (id: string) => boolean {
  const homes = connections
    .list()
    .map((each) => ({ ...each, clusterId: connections.governanceHost(each).clusterId }))
    .sort((a, b) => b.governanceTopic.length - a.governanceTopic.length);
  if (homes.every(({ workspace }) => workspace === own.workspace)) return () => false;
  return (id) => {
    const { clusterId, name = '' } = parseId(id.replace(/#.*/s, '')) ?? {};
    const home = homes.find((each) => each.clusterId === clusterId && isHeadwaterName([each], name));
    return home !== undefined && home.workspace !== own.workspace;
  };
}

export type Sight = ReturnType<typeof sightOf>;

export function sightOf(context: Context, { cluster, barredTags }: Reader) {
  const connection = context.connections.choose(cluster);
  const members = membersOf(context, connection);
  const clusterIds = members.flatMap(({ clusterId }) => clusterId ?? []);
  const isBarred = barrier(context.store, connection.workspace, barredTags);
  const isOthers = othersPlumbing(context, connection);
  const shows = (id: string) => !id.startsWith('service://') && !isOthers(id) && !isBarred(id);
  return {
    connection,
    members,
    shows,
    /** False for a field whose name or value tells of an entity that the token is barred from. */
    showsField: (subject: string, { field, value }: { field: string; value: unknown }): boolean =>
      barredTags.length === 0 ||
      ![...namedByField(subject, field, clusterIds), ...idsIn(JSON.stringify(value) ?? '')].some(isBarred),
  };
}
