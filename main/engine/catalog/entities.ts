import type { Found } from '../../../shared/contract/catalog.ts';
import type { Entity, EntityRef, Metadata } from '../../../shared/contract/common.ts';
import { fromSqlPath } from '../../../shared/metadata/field-paths.ts';
import { canonicalId, KAFKA_KINDS, kafkaId, namedId, parseId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { storePlaceOf } from '../../../shared/store-ids.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson, type Store } from '../store/store.ts';
import { idInStore, isInCatalog, mentioned } from '../stores/names.ts';
import { listStores } from '../stores/saved.ts';
import { CLOSED_KINDS, knownId, knownNames } from './known-names.ts';

export interface ResolvedEntity extends Entity {
  connection: Connection;
}

const NO_METADATA: Metadata = {
  tags: [],
  owner: null,
  service: null,
  description: null,
  sla: null,
  sensitivity: null,
  conflicts: [],
};

/** From the `metadata` column of `annotations`. */
export const toMetadata = (json: string | null): Metadata => fromJson<Metadata>(json) ?? NO_METADATA;

export function toEntity(id: string, cluster: string): Entity {
  const { kind = 'unknown', name = id } = parseId(id) ?? {};
  return { id, kind, name, cluster };
}

/** An entity as seen through whichever of these connections leads to its cluster. */
export function entityVia(connections: Connection[], id: string): ResolvedEntity {
  const { clusterId } = parseId(id) ?? {};
  const connection = connections.find((each) => each.clusterId === clusterId) ?? connections[0];
  if (!connection) fail('no-cluster', 'No cluster is connected yet.', 'Add one first.');
  return { ...toEntity(id, connection.name), connection };
}

const withoutField = (id: string) => id.split('#', 1)[0] ?? id;

const isCached = (store: Store, { key }: Connection, id: string): boolean =>
  store.count('SELECT count(*) FROM cache_entities WHERE subject = @id AND connection = @key', {
    key,
    id: withoutField(id),
  }) > 0;

/** SQL for whether someone has deleted an app, a term or the like. */
export const deletedSql = (workspace: string, subject: string): string =>
  `EXISTS (SELECT 1 FROM fields f WHERE f.workspace = ${workspace} AND f.subject = ${subject}
     AND f.field = 'exists' AND f.value = 'false')`;

const isDeleted = (store: Store, { workspace }: Connection, id: string): boolean =>
  store.count(`SELECT ${deletedSql('@workspace', '@id')}`, { workspace, id }) === 1;

export function describeEntity(store: Store, connections: Connection[], id: string): Found {
  const { connection, ...entity } = entityVia(connections, id);
  const row = store.get<{ metadata: string }>(
    'SELECT metadata FROM annotations WHERE workspace = @workspace AND subject = @id',
    {
      workspace: connection.workspace,
      id,
    },
  );
  return { ...entity, ...toMetadata(row?.metadata ?? null), visible: isVisible(store, connection, id) };
}

function isVisible(store: Store, connection: Connection, id: string): boolean {
  const { kind = '', name = '', clusterId } = parseId(id) ?? {};
  if (clusterId !== null) return isCached(store, connection, id);
  if (storePlaceOf(id))
    return (
      isInCatalog(store, id, connection.workspace) ??
      mentioned(store, [connection], withoutField(id)).some((each) => withoutField(each) === withoutField(id))
    );
  const isInUse = () => CLOSED_KINDS.includes(kind) && knownNames(store, [connection], kind).includes(name);
  return (isKnown(store, connection, id) || isInUse()) && !isDeleted(store, connection, id);
}

/** Seen at the last refresh, written about, or part of the lineage. */
function isKnown(store: Store, connection: Connection, id: string): boolean {
  if (isCached(store, connection, id)) return true;
  const remembered = store.count(
    `SELECT EXISTS (SELECT 1 FROM decisions WHERE workspace = @workspace AND subject IN (@id, @whole))
       OR EXISTS (SELECT 1 FROM annotations WHERE workspace = @workspace AND subject IN (@id, @whole))
       OR EXISTS (SELECT 1 FROM cache_edges WHERE connection = @key AND origin = @id)
       OR EXISTS (SELECT 1 FROM cache_edges WHERE connection = @key AND target = @id)`,
    { workspace: connection.workspace, key: connection.key, id, whole: withoutField(id) },
  );
  return remembered === 1;
}

function resolveId(context: Context, cluster: string | undefined, id: string): ResolvedEntity {
  const { connections } = context;
  const { clusterId } = parseId(id) ?? {};
  const place = storePlaceOf(id);
  const beside = place && listStores(context).find(({ name }) => name === place.store)?.cluster;
  const chosen = connections.select(cluster);
  const onCluster = chosen.filter((each) => (beside ? each.name === beside : each.clusterId === clusterId));
  const candidates = onCluster.length > 0 ? onCluster : chosen;
  // Any connection will do as long as they all share a workspace and a mode.
  const interchangeable = new Set(candidates.map(({ workspace, mode }) => `${workspace} ${mode}`)).size === 1;
  return entityVia(interchangeable ? candidates : [connections.choose(cluster)], id);
}

/** Turns what a person typed into an id. A name must be known, so that a typo cannot be tagged; an id is taken as given. */
export function resolveEntity(context: Context, { cluster, entity }: EntityRef): ResolvedEntity {
  const asId = canonicalId(entity);
  if (asId) return resolveId(context, cluster, asId);
  const [, prefix = 'topic', rest = ''] =
    /^(?:(topic|group|principal|app|team|term|policy|store|table|index|tag|rule|environment):)?(.*)$/s.exec(
      entity,
    ) ?? [];
  if (rest === '') fail('bad-input', `${entity} has no name.`, `Write it like ${prefix}:NAME.`);
  const connections = context.connections.select(cluster);
  if (['store', 'table', 'index'].includes(prefix))
    return resolveId(context, cluster, idInStore(context, connections, prefix, rest));
  if (CLOSED_KINDS.includes(prefix))
    return resolveId(context, cluster, knownId(context.store, connections, prefix, rest));
  const kind = KAFKA_KINDS.find((each) => each === prefix);
  if (!kind) return resolveId(context, cluster, namedId(prefix, rest));

  const [, name = rest, path] = (kind === 'topic' && /^([^#]+)#(.*)$/s.exec(rest)) || [];
  const field = path && fromSqlPath(path);
  if (field !== undefined && !/^(key|value|headers)($|\.|\[\])/.test(field)) {
    fail(
      'bad-input',
      `${entity} is not a payload field.`,
      `Start the path with value, key or headers: ${name}#value.${field}`,
    );
  }
  const matches = connections.flatMap((connection) => {
    const base = connection.clusterId && kafkaId(connection.clusterId, kind, name);
    const id = base && field ? canonicalId(`${base}#${field}`) : base;
    return id && isKnown(context.store, connection, id) ? [entityVia([connection], id)] : [];
  });
  const [match, ...others] = matches;
  if (match && others.length === 0) return match;
  if (match) {
    fail(
      'which-cluster',
      `More than one cluster has a ${kind} named ${name}.`,
      `Choose with --cluster: ${matches.map((each) => each.cluster).join(', ')}.`,
    );
  }
  if (connections.length === 0) context.connections.choose(cluster);
  fail(
    'not-found',
    `No ${kind} named ${name} is visible on ${connections.map((each) => each.name).join(' or ')}.`,
    'Check the spelling with `headwater search`. Kafka also hides what this connection may not describe.',
  );
}
