// The schemas that a topic's records are held to.
import type { Side } from '../../../shared/contract/payload.ts';
import type { LinkEvidence } from '../../../shared/contract/schemas.ts';
import { fail, toProblem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { planDecoding } from '../formats/plan.ts';
import { openRegistry } from '../registry/open.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { readLinks } from '../schemas/links.ts';
import { topicRow } from '../schemas/topic-fields.ts';
import type { CheckedTopic } from './outcome.ts';

export type Expected =
  | { from: 'file'; bundle: SchemaBundle }
  /** Each subject's versions, oldest first. */
  | { from: 'registry'; subjects: SchemaBundle[][] };

/** A link by a sampled record counts last, or a producer's mistake would become the standard. */
const LINKS_BY_TRUST: LinkEvidence[][] = [
  ['topic-name', 'topic-record-name'],
  ['record-name'],
  ['sampled-id'],
];
const READS_REGISTRY = ['auto', 'avro', 'protobuf', 'json-schema'];

function subjectNames({ store }: Context, { connection, name }: CheckedTopic, side: Side): string[] {
  const links = readLinks(store, 'l.topic = @row AND l.side = @side', {
    row: topicRow(store, connection, name),
    side,
  });
  const tiers = LINKS_BY_TRUST.map((kinds) =>
    links.filter(({ evidence }) => evidence.some((each) => kinds.includes(each))),
  );
  return tiers.find(({ length }) => length > 0)?.map(({ subject }) => subject) ?? [`${name}-${side}`];
}

/** The registry is asked which versions there are, so that a release since the last sync is no breach. */
async function registered(
  context: Context,
  topic: CheckedTopic,
  side: Side,
  signal: AbortSignal,
): Promise<SchemaBundle[][]> {
  const { api } = await openRegistry(context.connections, topic.connection, signal);
  const subjects: SchemaBundle[][] = [];
  for (const subject of subjectNames(context, topic, side)) {
    const numbers = await api.versionNumbers(subject).catch((error: unknown) => {
      if (toProblem(error).code === 'schema-not-found') return [];
      throw error;
    });
    const synced = new Map(
      context.store
        .all<{ version: number; id: number; bundle: string }>(
          `SELECT version, schema_id AS id, bundle FROM cache_subject_versions v JOIN cache_subjects s ON s.id = v.subject
           WHERE s.connection = @key AND s.name = @subject AND bundle NOT NULL`,
          { key: topic.connection.key, subject },
        )
        .map(({ version, id, bundle }) => [version, { ...(JSON.parse(bundle) as SchemaBundle), id }]),
    );
    const versions: SchemaBundle[] = [];
    for (const number of numbers.toSorted((a, b) => a - b))
      versions.push(synced.get(number) ?? (await api.bundle(await api.version(subject, number))));
    if (versions.length > 0) subjects.push(versions);
  }
  return subjects;
}

export async function expectedSchemas(
  context: Context,
  topic: CheckedTopic,
  side: Side,
  signal: AbortSignal,
): Promise<Expected> {
  const { schema, format } = (await planDecoding(context, topic.connection, topic.name, {}))[side];
  if (schema) return { from: 'file', bundle: schema.bundle };
  const subjects =
    topic.connection.registryUrl === null ? [] : await registered(context, topic, side, signal);
  if (subjects.length === 0)
    fail(
      'no-schema',
      `No schema is known for its ${side}s.`,
      `Register ${topic.name}-${side} and connect the registry, or choose a schema file under Decoding.`,
    );
  if (!READS_REGISTRY.includes(format))
    fail(
      'no-schema',
      `Its ${side}s are set to be read as ${format}, with no schema.`,
      'Set that back under Decoding.',
    );
  return { from: 'registry', subjects };
}
