// What each kind of job contributes to its script, and the checks that they share.
import type { JobSpec } from '../../../shared/contract/flink.ts';
import { formatSome } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import type { Subject } from '../audit/subject.ts';
import type { Context } from '../context.ts';
import { savedDecoding } from '../formats/plan.ts';
import { readSettings } from '../kafka/admin/settings.ts';
import { describeTopic, existingTopic } from '../kafka/admin/topics.ts';
import { isInternal } from '../produce/internal.ts';
import { storedSample } from '../schemas/samples.ts';
import { takeSample } from '../schemas/take-sample.ts';
import { topicFields, topicRow } from '../schemas/topic-fields.ts';
import type { Description } from './description.ts';
import { maxBytesFor, type Client } from './tables.ts';

export interface Scene<Spec extends JobSpec = JobSpec> {
  context: Context;
  connection: Subject;
  spec: Spec;
  client: Client;
  /** What every function's plan starts with. */
  plan: object;
}

export interface JobDraft extends Partial<Pick<Client, 'needs' | 'warnings'>> {
  description: Pick<Description, 'sources' | 'target'> & Partial<Description>;
  /** Those after the source's table. */
  statements: string[];
  notes: string[];
}

/** RecordFunction.java refuses any other. */
export const PLAN_VERSION = 1;

const DEFAULT_MAX_BYTES = 1_048_588;
const MAX_SAMPLED_TOPICS = 25;
const SAMPLE = { records: 200, timeoutMs: 10_000 };
const READABLE = /^(?:auto|absent|json|avro|text|uuid|int32|int64)$/;

export const RECORD_NOTES = [
  "Timestamps are kept, and the order of each key's records. The target's partition follows from the key.",
  'Flink keeps the last header of each name, in no order, and none without a value.',
];

/** A job is made from a topic's fields and formats. One that cannot be sampled stays unknown. */
export async function sampleUnknown({ context, connection }: Scene, topics: string[]): Promise<void> {
  const { store, closing } = context;
  if (connection.sampling === false) return;
  const unknown = topics
    .map((topic) => ({ topic, row: topicRow(store, connection, topic) }))
    .filter(({ row }) => row > 0 && !storedSample(store, row).sample);
  for (const each of unknown.slice(0, MAX_SAMPLED_TOPICS))
    await takeSample(context, connection, { ...each, ...SAMPLE }, closing);
}

/** The formats of a topic that the functions cannot read as Headwater does. A few odd records are no format. */
export function unreadableFormats(
  { context, connection }: Scene,
  topic: string,
  side: 'key' | 'value',
): string[] {
  const { format = 'auto', schemaFile, columns, delimiter } = savedDecoding(context, connection, topic)[side];
  if (schemaFile) return ['read with a local schema file'];
  if (columns?.length || delimiter) return ['csv'];
  // The functions detect a format, so they would not see what a forced one shows.
  if (!/^(?:auto|json|avro)$/.test(format)) return [`read as ${format} by a saved decoding`];
  const { sample } = topicFields(context.store, connection, topic);
  const counts = Object.entries((side === 'value' && sample?.formats) || {});
  // Damaged records pass for these.
  const share = (name: string) => (/^(?:hex|csv|xml|msgpack)$/.test(name) ? 0.5 : 0);
  return counts.flatMap(([name, count]) =>
    !READABLE.test(name) && count > (sample?.records ?? 0) * share(name) ? name : [],
  );
}

export function assertReadable(scene: Scene, topic: string, sides: ('key' | 'value')[]): void {
  for (const side of sides) {
    const formats = unreadableFormats(scene, topic, side);
    if (formats.length > 0)
      fail(
        'untranslatable',
        `The ${side}s of ${topic} are ${formatSome(formats)}, which a Flink job cannot read as Headwater does.`,
        'Jobs read JSON, text, and Avro with a schema registry. Use a policy or a query here instead.',
      );
  }
}

/** Checks both ends of a copy, and gives the largest record that the target takes. */
export async function checkCopy(scene: Scene, source: string, target: string) {
  const { context, connection } = scene;
  if (source === target)
    fail('bad-input', `A job cannot write to ${source}, which it reads.`, 'Name another target.');
  if (isInternal(context, target))
    fail('protected-topic', `${target} is named like an internal topic.`, 'Name another target.');
  const client = context.connections.client(connection);
  await existingTopic(client, source);
  await sampleUnknown(scene, [source]);
  if (!(await describeTopic(client, target)))
    return {
      maxBytes: maxBytesFor(DEFAULT_MAX_BYTES),
      warnings: [
        `${target} does not exist yet. Create it, with the retention and compaction that it should have.`,
      ],
    };
  // Without DESCRIBE_CONFIGS, Kafka's default is the best guess.
  const settings = await readSettings(client, target).catch(() => []);
  const limit = Number(settings.find(({ name }) => name === 'max.message.bytes')?.value);
  return { maxBytes: maxBytesFor(limit || DEFAULT_MAX_BYTES), warnings: [] };
}
