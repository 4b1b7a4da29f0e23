import type { TopicField, TopicFields } from '../../../shared/contract/schemas.ts';
import { toMetadata } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson, type Store } from '../store/store.ts';
import type { FieldDetail } from './derive.ts';
import { driftOf } from './drift.ts';
import { readLinks } from './links.ts';
import { storedSample } from './samples.ts';

/** The topic's row in the cache, or 0 if it has none. */
export const topicRow = (store: Store, { key }: Connection, name: string): number =>
  store.count("SELECT id FROM cache_entities WHERE connection = @key AND kind = 'topic' AND name = @name", {
    key,
    name,
  });

/** For masking: the fields, such as `value.card.number`, that the topic's schemas tagged as of the last sync. */
export const schemaTaggedFields = (
  { store }: Pick<Context, 'store'>,
  connection: Connection,
  topic: string,
): { path: string; tags: string[] }[] =>
  store
    .all<{ path: string; tags: string }>(
      'SELECT path, tags FROM cache_fields WHERE topic = @row AND tags NOT NULL ORDER BY position',
      { row: topicRow(store, connection, topic) },
    )
    .map(({ path, tags }) => ({ path, tags: JSON.parse(tags) as string[] }));

export function topicFields(store: Store, connection: Connection, topic: string): TopicFields {
  const row = topicRow(store, connection, topic);
  const { sample, baseline, problem } = storedSample(store, row);
  const fields = store
    .all<Record<'id' | 'path' | 'detail', string> & Record<'tags' | 'metadata', string | null>>(
      `SELECT e.subject || '#' || f.path AS id, f.path, f.detail, f.tags, a.metadata
       FROM cache_fields f JOIN cache_entities e ON e.id = f.topic
       LEFT JOIN annotations a ON a.workspace = @workspace AND a.subject = e.subject || '#' || f.path
       WHERE f.topic = @row ORDER BY f.path GLOB 'headers*', f.path GLOB 'key*', f.position`,
      { row, workspace: connection.workspace },
    )
    .map(({ id, path, detail, tags, metadata }): TopicField => {
      const { tags: ownTags, description } = toMetadata(metadata);
      const schemaTags = fromJson<string[]>(tags) ?? [];
      const all = [...new Set([...schemaTags, ...ownTags])];
      return {
        id,
        path,
        ...(JSON.parse(detail) as FieldDetail),
        tags: all,
        schemaTags,
        ownTags,
        description,
      };
    });
  return {
    cluster: connection.name,
    topic,
    fields,
    subjects: readLinks(store, 'l.topic = @row', { row }),
    sample: sample && {
      takenAt: sample.takenAt,
      records: sample.records,
      formats: sample.formats,
      cut: sample.inferred.cut,
    },
    problem,
    drift: sample && baseline ? driftOf(sample.inferred, baseline) : [],
  };
}
