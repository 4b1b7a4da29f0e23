import { hash } from 'node:crypto';
import { TAG_PREFIX } from '../../../../shared/metadata/fields.ts';
import { encodeName, kafkaId, parseId } from '../../../../shared/ids.ts';
import type { Connection } from '../../clusters/connections.ts';
import type { Store } from '../../store/store.ts';

/** The same on every laptop and instance of a workspace, so that each knows the tags that another pushed. */
export function markOf(store: Store, { workspace, clusterId }: Connection): string {
  const home = store.get('SELECT cluster_id, topic FROM workspaces WHERE id = @workspace', { workspace });
  return hash('sha256', JSON.stringify([...Object.values(home ?? {}), clusterId])).slice(0, 16);
}

/** The topic that an id names, or whose field it names. Null for anything else, and on another cluster. */
export function topicOf({ clusterId }: Connection, subject: string): string | null {
  const place = parseId(subject.split('#', 1)[0] ?? '');
  return place?.kind === 'topic' && place.clusterId === clusterId ? place.name : null;
}

/** A name that Kafka would refuse could be a wildcard to Ranger, and tag every topic. */
const isTopicName = (name: string) => /^[\w.-]{1,249}$/.test(name);

/** The tags of each topic, as the catalog has them now. Without `topics`, of all. */
export function catalogTags(
  store: Store,
  connection: Connection,
  { topics, counts }: { topics?: string[] | undefined; counts: (subject: string) => boolean },
): Map<string, string[]> {
  const prefix = kafkaId(connection.clusterId ?? '', 'topic', '');
  // `$` follows `#`, so such a range holds a topic and its fields.
  const ranges = topics?.map((name) => [prefix + encodeName(name), `${prefix + encodeName(name)}$`]) ?? [
    [prefix, `${prefix}\x7f`],
  ];
  const rows = store.all<{ subject: string; field: string }>(
    `SELECT subject, field FROM json_each(@ranges) r CROSS JOIN fields f
     WHERE workspace = @workspace AND subject >= r.value ->> 0 AND subject < r.value ->> 1
       AND field GLOB 'tag:?*' AND f.value = 'true' ORDER BY subject, field`,
    { workspace: connection.workspace, ranges: JSON.stringify(ranges) },
  );
  const byTopic = Map.groupBy(
    rows.filter(({ subject }) => counts(subject)),
    ({ subject }) => topicOf(connection, subject) ?? '',
  );
  return new Map(
    [...byTopic]
      .filter(([topic]) => isTopicName(topic))
      .map(([topic, own]) => [topic, own.map(({ field }) => field.slice(TAG_PREFIX.length))]),
  );
}
