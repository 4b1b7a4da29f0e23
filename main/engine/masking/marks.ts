import type { Mask } from '../../../shared/contract/masking.ts';
import { tagOf } from '../../../shared/metadata/fields.ts';
import { encodeName, kafkaId, parseId } from '../../../shared/ids.ts';
import { marksSensitive } from '../../../shared/metadata/sensitive.ts';
import type { Connection } from '../clusters/connections.ts';
import { loadTagRules, type TagRules } from '../glossary/tag-rules.ts';
import { schemaTaggedFields } from '../schemas/topic-fields.ts';
import type { Store } from '../store/store.ts';

/** One reason why a topic or one of its fields is sensitive. The path is empty for the topic itself. */
export interface Mark {
  topic: string;
  path: string;
  reason: string;
  /** Only this laptop's memory of it is left. */
  withdrawn: boolean;
}

const IS_PAYLOAD_PATH = /^(key|value|headers)($|\.|\[\])/;

const heldNote = ({ isHeld }: TagRules, tag: string) =>
  isHeld(tag) ? ' (sensitive here until the change to that tag is accepted)' : '';

/** What people said, as opposed to schemas. Without a topic, for the whole cluster. */
export function decidedMarks(store: Store, { workspace, clusterId }: Connection, topic?: string): Mark[] {
  if (clusterId === null) return [];
  const prefix = kafkaId(clusterId, 'topic', '');
  // `$` follows `#`, so this range holds a topic and its fields.
  const [from, to] =
    topic === undefined
      ? [prefix, `${prefix}\x7f`]
      : [prefix + encodeName(topic), `${prefix + encodeName(topic)}$`];
  const where = `workspace = @workspace AND subject >= @from AND subject < @to AND (field = 'sensitivity' OR field LIKE 'tag:%')`;
  const rules = loadTagRules(store, workspace);
  return store
    .all<{ subject: string; field: string; value: string; withdrawn: number }>(
      `SELECT subject, field, value, min(held) AS withdrawn FROM (
         SELECT subject, field, value, 0 AS held FROM fields WHERE ${where}
         UNION ALL SELECT subject, field, value, 0 FROM decisions WHERE ${where} AND live
         UNION ALL SELECT subject, field, value, 1 FROM held_masks WHERE ${where}
       ) GROUP BY subject, field, value`,
      { workspace, from, to },
    )
    .flatMap(({ subject, field, value: json, withdrawn }) => {
      const value = JSON.parse(json) as unknown;
      const [, id = '', path = ''] = /^([^#]*)#?(.*)$/s.exec(subject) ?? [];
      if (!marksSensitive(field, value, rules.isSensitive) || (path && !IS_PAYLOAD_PATH.test(path)))
        return [];
      const tag = tagOf(field);
      const reason = tag === null ? `sensitivity ${String(value)}` : `tagged ${tag}${heldNote(rules, tag)}`;
      return { topic: parseId(id)?.name ?? id, path, reason, withdrawn: withdrawn === 1 };
    });
}

export function toMasks({ name: cluster, clusterId }: Connection, marks: Mark[]): Mask[] {
  const onFields = marks.filter(({ path }) => path);
  return [
    ...Map.groupBy(onFields, ({ topic, path }) => `${kafkaId(clusterId ?? '', 'topic', topic)}#${path}`),
  ]
    .map(([id, all]) => {
      const standing = all.filter(({ withdrawn }) => !withdrawn);
      const { topic, path } = all[0] as Mark;
      const reasons = (standing.length > 0 ? standing : all).map(({ reason }) => reason);
      return { id, cluster, topic, path, reasons: [...new Set(reasons)], waiting: standing.length === 0 };
    })
    .sort((a, b) => (a.id < b.id ? -1 : 1));
}

function schemaMarks(store: Store, connection: Connection, only: string | undefined): Mark[] {
  const tagged = `SELECT DISTINCT e.name FROM cache_fields f JOIN cache_entities e ON e.id = f.topic
    WHERE e.connection = @key AND f.tags NOT NULL`;
  const topics =
    only === undefined ? store.all<{ name: string }>(tagged, { key: connection.key }) : [{ name: only }];
  const rules = loadTagRules(store, connection.workspace);
  return topics.flatMap(({ name: topic }) =>
    schemaTaggedFields({ store }, connection, topic).flatMap(({ path, tags }) =>
      tags.filter(rules.isSensitive).map((tag) => ({
        topic,
        path,
        reason: `${tag} in its schema${heldNote(rules, tag)}`,
        withdrawn: false,
      })),
    ),
  );
}

/** Schemas count as they were at the last sync. */
export const allMarks = (store: Store, connection: Connection, topic?: string): Mark[] => [
  ...decidedMarks(store, connection, topic),
  ...schemaMarks(store, connection, topic),
];
