import { hash } from 'node:crypto';
import { setImmediate as breathe } from 'node:timers/promises';
import type { SchemaField, TopicField } from '../../../shared/contract/schemas.ts';
import { fieldName, onSide } from '../../../shared/metadata/field-paths.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { fromJson, toJson, type Store } from '../store/store.ts';
import { fieldsOfSchema, taggedOf } from './fields.ts';
import { linker, type Link, type LinkableSubject, type WrittenWith } from './links.ts';
import type { Sample } from './sample.ts';
import { storedSample } from './samples.ts';

export type FieldDetail = Pick<TopicField, 'type' | 'nullable' | 'nullRate' | 'source' | 'subject' | 'doc'>;
type Derived = Map<string, { tags: string[]; detail: FieldDetail }>;

const TOPICS_PER_TRANSACTION = 100;

/** Of the message that records were seen to use, since a Protobuf schema may have several. */
function latestFields(store: Store, { subject, side }: Link, sample: Sample | null): SchemaField[] {
  const row = store.get<{ bundle: string | null }>(
    'SELECT bundle FROM cache_subject_versions WHERE subject = @id ORDER BY version DESC LIMIT 1',
    { id: subject.id },
  );
  const bundle = fromJson<SchemaBundle>(row?.bundle ?? null);
  const seen = sample?.schemas.find(
    (each) => each.side === side && subject.schemaIds.includes(each.id ?? -1),
  );
  try {
    return bundle ? fieldsOfSchema(bundle, seen?.name ?? undefined) : [];
  } catch {
    // The subject's page says what is wrong with it.
    return [];
  }
}

/** The first source to have a path describes it, and every source's tags count. */
function fieldsFrom(store: Store, links: Link[], sample: Sample | null): Derived {
  const derived: Derived = new Map();
  const { inferred, headers = [], schemas = [], nullRates = {} } = sample ?? {};
  const sampled = [...(inferred?.fields ?? []), ...headers];
  const rates = new Map([
    ...sampled.map(({ path, nullRate }) => [path, nullRate] as const),
    ...Object.entries(nullRates),
  ]);
  function declare(
    side: string,
    fields: SchemaField[],
    source: FieldDetail['source'],
    subject: string | null,
  ) {
    for (const { path: inner, type, nullable, doc } of fields) {
      const path = onSide(side, inner);
      const detail = { type, nullable, nullRate: rates.get(path) ?? null, source, subject, doc };
      if (!derived.has(path)) derived.set(path, { tags: [], detail });
    }
    for (const { path, tags } of taggedOf(fields)) derived.get(onSide(side, path))?.tags.push(...tags);
  }
  for (const link of new Map(links.map((each) => [`${each.side} ${each.subject.id}`, each])).values())
    declare(link.side, latestFields(store, link, sample), 'registry', link.subject.name);
  for (const { side, fields, registered } of schemas)
    declare(side, fields, registered ? 'registry' : 'sample', null);
  for (const { path, type, nullRate } of sampled) {
    const detail = { type, nullable: null, nullRate, source: 'sample', subject: null, doc: null } as const;
    if (!derived.has(path)) derived.set(path, { tags: [], detail });
  }
  return derived;
}

function saveTopic(store: Store, topic: number, links: Link[], digest: string): void {
  // Another process may have synced meanwhile, and dropped the topic or a subject.
  if (
    !store.run(
      'INSERT OR REPLACE INTO cache_field_sources SELECT id, @digest FROM cache_entities WHERE id = @topic',
      { topic, digest },
    )
  )
    return;
  store.run('DELETE FROM cache_subject_links WHERE topic = @topic', { topic });
  for (const { subject, side, evidence } of links) {
    store.run(
      'INSERT OR IGNORE INTO cache_subject_links SELECT id, @topic, @side, @evidence FROM cache_subjects WHERE id = @id',
      { id: subject.id, topic, side, evidence },
    );
  }
  const fields = [...fieldsFrom(store, links, storedSample(store, topic).sample)].map(
    ([path, { tags, detail }]) => ({
      path,
      name: fieldName(path).toLowerCase(),
      tags: tags.length > 0 ? [...new Set(tags)].sort() : null,
      detail,
    }),
  );
  const params = { topic, fields: toJson(fields) };
  store.run(
    "DELETE FROM cache_fields WHERE topic = @topic AND path NOT IN (SELECT value ->> 'path' FROM json_each(@fields))",
    params,
  );
  store.run(
    `INSERT INTO cache_fields (topic, path, name, position, tags, detail)
     SELECT @topic, value ->> 'path', value ->> 'name', key, value ->> 'tags', value ->> 'detail' FROM json_each(@fields) WHERE TRUE
     ON CONFLICT (topic, path) DO UPDATE SET position = excluded.position, tags = excluded.tags, detail = excluded.detail`,
    params,
  );
}

/** Brings links and fields in line with subjects and samples, for one topic or all. Returns whether any changed. */
export async function deriveFields(
  store: Store,
  connection: number,
  only: number | null = null,
): Promise<boolean> {
  const subjects = store.all<Omit<LinkableSubject, 'schemaIds'> & { schemaIds: string }>(
    `SELECT id, name, record_name AS recordName, digest, (SELECT json_group_array(schema_id)
       FROM cache_subject_versions WHERE subject = s.id AND schema_id NOT NULL) AS schemaIds
     FROM cache_subjects s WHERE connection = @connection ORDER BY name`,
    { connection },
  );
  const linksOf = linker(
    subjects.map((row) => ({ ...row, schemaIds: JSON.parse(row.schemaIds) as number[] })),
  );
  const stale = store
    .all<{ id: number; name: string } & Record<'triedAt' | 'writtenWith' | 'digest', string | null>>(
      `SELECT e.id, e.name, s.tried_at AS triedAt, s.written_with AS writtenWith, d.digest FROM cache_entities e
       LEFT JOIN cache_samples s ON s.topic = e.id LEFT JOIN cache_field_sources d ON d.topic = e.id
       WHERE e.connection = @connection AND e.kind = 'topic' AND (@only IS NULL OR e.id = @only)`,
      { connection, only },
    )
    .flatMap(({ id, name, triedAt, writtenWith, digest: saved }) => {
      const links = linksOf(name, fromJson<WrittenWith[]>(writtenWith) ?? []);
      if (links.length === 0 && triedAt === null && saved === null) return [];
      const digest = hash('sha256', JSON.stringify([links, triedAt]), 'base64url');
      return digest === saved && only === null ? [] : [{ id, links, digest }];
    });
  for (let start = 0; start < stale.length; start += TOPICS_PER_TRANSACTION) {
    if (start > 0) await breathe();
    store.transaction(() => {
      for (const { id, links, digest } of stale.slice(start, start + TOPICS_PER_TRANSACTION))
        saveTopic(store, id, links, digest);
    });
  }
  return stale.length > 0;
}
