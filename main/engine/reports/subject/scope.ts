// Which topics a subject search reads, and what lies beyond them.
import type { SubjectQuery } from '../../../../shared/contract/reports.ts';
import { TAG_PREFIX } from '../../../../shared/metadata/fields.ts';
import { kafkaId, parseId } from '../../../../shared/ids.ts';
import { tagKey } from '../../../../shared/metadata/sensitive.ts';
import { storePlaceOf } from '../../../../shared/store-ids.ts';
import type { Subject } from '../../audit/subject.ts';
import type { Context } from '../../context.ts';
import { isCurrent, loadLandscape } from '../../lineage/landscape.ts';
import { reachable } from '../../lineage/reach.ts';
import { allMarks } from '../../masking/marks.ts';
import { sensitivityByNode } from '../../sensitivity/summary.ts';
import type { Store } from '../../store/store.ts';

export interface Retention {
  retentionMs: number | null;
  cleanupPolicy: string | null;
  /** The offsets before the start of its partitions. */
  removed: number | null;
}

export interface Scope {
  topics: string[];
  /** Visible, and not chosen. */
  others: string[];
  /** The ids of the datasets that lineage reaches from the chosen topics, and that are not searched. */
  downstream: string[];
  /** The ids of the other tables and indexes that hold such data. */
  stored: string[];
  otherClusters: string[];
  retention: Map<string, Retention>;
  /** By topic: the paths of the entries of its maps and lists. */
  maps: Map<string, Set<string>>;
}

function taggedTopics(store: Store, { key, workspace, clusterId }: Subject, tag: string): string[] {
  const prefix = kafkaId(clusterId, 'topic', '');
  return store
    .all<{ subject: string }>(
      `SELECT subject FROM fields WHERE workspace = @workspace AND subject >= @prefix AND subject < @prefix || char(127)
         AND value = 'true' AND fold(field) = @field
       UNION SELECT e.subject FROM cache_fields f JOIN cache_entities e ON e.id = f.topic, json_each(f.tags) tag
       WHERE e.connection = @key AND f.tags NOT NULL AND fold(tag.value) = @tag`,
      { key, workspace, prefix, field: TAG_PREFIX + tagKey(tag), tag: tagKey(tag) },
    )
    .flatMap(({ subject }) => parseId(subject.replace(/#.*/s, ''))?.name ?? []);
}

/** The ids of all that lineage says holds sensitive data, or may. */
function holders(context: Context, connection: Subject, tag?: string): string[] {
  return [...sensitivityByNode(context, [connection])].flatMap(([id, { tags, possibleTags }]) => {
    const holds = [...tags, ...possibleTags].some(
      (each) => tag === undefined || tagKey(each) === tagKey(tag),
    );
    return holds ? id : [];
  });
}

function downstreamOf(context: Context, connection: Subject, ids: string[]): string[] {
  const workspace = context.connections.list().filter((each) => each.workspace === connection.workspace);
  const { uses, feeds } = loadLandscape(context, workspace);
  const edges = [...uses, ...feeds.values()].filter((edge) => isCurrent(edge) && edge.grade !== 'permitted');
  const onward = Map.groupBy(edges, ({ from }) => from);
  const searched = new Set(ids);
  return [...reachable(ids, (id) => onward.get(id)?.map(({ to }) => to) ?? [])]
    .filter(
      (id) => !searched.has(id) && !['app', 'group', 'principal', 'field'].includes(parseId(id)?.kind ?? ''),
    )
    .sort();
}

export function scopeOf(context: Context, connection: Subject, { tag, everywhere }: SubjectQuery): Scope {
  const { store, connections } = context;
  const { key, clusterId } = connection;
  const visible = store.all<Retention & { name: string }>(
    `SELECT e.name, t.retention_ms AS retentionMs, t.cleanup_policy AS cleanupPolicy,
       (SELECT iif(count(start_offset) = count(*), total(start_offset), NULL) FROM cache_partitions WHERE topic = t.entity) AS removed
     FROM cache_entities e JOIN cache_topics t ON t.entity = e.id WHERE e.connection = @key ORDER BY e.name`,
    { key },
  );
  const ordinary = visible.map(({ name }) => name).filter((name) => !name.startsWith('_'));
  const tagged = tag
    ? taggedTopics(store, connection, tag)
    : allMarks(store, connection).map(({ topic }) => topic);
  const holding = holders(context, connection, tag);
  const inheriting = holding.flatMap((id) => {
    const place = parseId(id);
    return place?.kind === 'topic' && place.clusterId === clusterId ? place.name : [];
  });
  // Anyone may tag an id that no topic can have, and the search would take a `*` in it for a pattern.
  const chosen = new Set(
    [...tagged, ...(everywhere ? ordinary : inheriting)].filter((name) => /^[\w.-]+$/.test(name)),
  );
  const topics = [...chosen].sort();
  const entries = store.all<{ topic: string; path: string }>(
    `SELECT e.name AS topic, f.path FROM cache_fields f JOIN cache_entities e ON e.id = f.topic
     WHERE e.connection = @key AND (instr(f.path, '[]') OR f.detail ->> 'type' GLOB 'map*')`,
    { key },
  );
  const entryPaths = (path: string) =>
    path.includes('[]')
      ? [...path.matchAll(/\[\]/g)].map(({ index }) => path.slice(0, index + 2))
      : [`${path}[]`];
  const downstream = downstreamOf(
    context,
    connection,
    topics.map((name) => kafkaId(clusterId, 'topic', name)),
  );
  const reached = new Set(downstream);
  return {
    topics,
    others: ordinary.filter((name) => !chosen.has(name)),
    downstream,
    stored: holding
      .filter((id) => {
        const place = storePlaceOf(id);
        return place?.dataset && place.path === null && !reached.has(id);
      })
      .sort(),
    otherClusters: connections.list().flatMap((each) => (each.clusterId === clusterId ? [] : each.name)),
    retention: new Map(visible.map(({ name, ...retention }) => [name, retention])),
    maps: new Map(
      [...Map.groupBy(entries, ({ topic }) => topic)].map(([topic, own]) => [
        topic,
        new Set(own.flatMap(({ path }) => entryPaths(path))),
      ]),
    ),
  };
}
