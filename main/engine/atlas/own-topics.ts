// What the workspace and the cache know of topics and their fields.
import { kafkaId } from '../../../shared/ids.ts';
import type { FieldDetail } from '../schemas/derive.ts';
import { fromJson } from '../store/store.ts';
import type { Push } from './apply.ts';
import { sideOf } from './names.ts';
import { loadNotes, noNotes, type Notes } from './own-notes.ts';
import { presenceOf, type Presence } from './presence.ts';

export interface Field extends Pick<FieldDetail, 'type' | 'doc' | 'subject'> {
  path: string;
  tags: string | null;
  /** Of its subject's latest schema. Null if it is known only from a sample. */
  version: number | null;
  recordName: string | null;
  format: string | null;
}

export interface OwnTopic {
  id: string;
  name: string;
  presence: Presence;
  /** It is gone, or the filter leaves it out. */
  withdrawn: boolean;
  notes: Notes;
  fields: Field[];
  /** By path. */
  fieldNotes: Record<string, Notes>;
}

const SIDES = ['key', 'value', 'headers'];

export async function loadTopics(push: Push, names: string[]): Promise<OwnTopic[]> {
  const { context, connection, covers } = push;
  const presence = await presenceOf(push, names);
  const idOf = (name: string) => kafkaId(connection.clusterId, 'topic', name);
  const notes = loadNotes(context.store, connection.workspace, names.map(idOf), push.terms.deleted);
  const notesByTopic = Map.groupBy(notes, ([subject]) => subject.split('#', 1)[0]);
  const fields = Map.groupBy(
    context.store.all<Field & { topic: string }>(
      `SELECT e.name AS topic, f.path, f.tags, f.detail ->> 'type' AS type, f.detail ->> 'doc' AS doc,
         s.name AS subject, s.latest AS version, s.record_name AS recordName, s.type AS format
       FROM cache_entities e JOIN cache_fields f ON f.topic = e.id
       LEFT JOIN cache_subjects s ON s.connection = e.connection AND s.name = f.detail ->> 'subject'
       WHERE e.connection = @key AND e.kind = 'topic' AND e.name IN (SELECT value FROM json_each(@names))
       ORDER BY f.topic, f.position`,
      { key: connection.key, names: JSON.stringify(names) },
    ),
    ({ topic }) => topic,
  );
  return names.map((name) => {
    const [id, seen] = [idOf(name), presence(name)];
    const isCovered = (path: string) => SIDES.includes(sideOf(path)) && covers(`${id}#${path}`);
    const own = (fields.get(name) ?? []).filter(({ path }) => isCovered(path));
    const fieldNotes = new Map<string, Notes>();
    for (const [subject, each] of notesByTopic.get(id) ?? []) {
      const path = subject.slice(id.length + 1);
      if (isCovered(path)) fieldNotes.set(path, each);
    }
    for (const { path, tags } of own.filter((each) => each.tags !== null)) {
      const each = fieldNotes.get(path) ?? noNotes();
      fieldNotes.set(path, {
        ...each,
        derivedTags: [...(each.derivedTags ?? []), ...(fromJson<string[]>(tags) ?? [])],
      });
    }
    const topicNotes = (covers(id) && notes.get(id)) || noNotes();
    return {
      id,
      name,
      presence: seen,
      withdrawn: seen.state === 'gone' || !(covers(id) || fieldNotes.size > 0),
      notes: seen.state === 'present' && seen.cached ? topicNotes : { ...topicNotes, derivedTags: null },
      fields: own,
      fieldNotes: Object.fromEntries(fieldNotes),
    };
  });
}
