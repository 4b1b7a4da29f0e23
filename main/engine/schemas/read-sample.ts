import { attempt, passingProblem, ProblemError, STOPPED, type Reply } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { openDecoder } from '../formats/decoder.ts';
import { planDecoding } from '../formats/plan.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { scanTopic } from '../messages/scanner.ts';
import { findSchema } from '../registry/lookup.ts';
import type { SchemaBundle, SchemaRef } from '../registry/types.ts';
import { sampleOf, type Sample } from './sample.ts';

export interface SampleRequest {
  topic: string;
  records: number;
  /** Records that were read already. If there are none, the topic is scanned. */
  atHand?: RawRecord[];
  timeoutMs: number;
}

const MAX_BYTES = 8 * 2 ** 20;
const MAX_SCHEMA_LOOKUPS = 50;

async function readRecords(context: Context, cluster: string, request: SampleRequest, signal: AbortSignal) {
  const { topic, records: count, atHand = [] } = request;
  const query = { cluster, topic, start: { kind: 'last', count } } as const;
  const records: RawRecord[] = [];
  let bytes = 0;
  const fills = (record: RawRecord) => {
    records.push(record);
    bytes += (record.key?.length ?? 0) + (record.value?.length ?? 0);
    return bytes > MAX_BYTES;
  };
  if (atHand.some(fills) || records.length > 0) return records;
  for await (const update of scanTopic(context, query, { product: 'records' }, signal)) {
    if (update.records.some(fills)) return records;
    const { phase, unavailable } = update.status;
    if (phase === 'done' && records.length === 0 && unavailable[0])
      throw new ProblemError(unavailable[0].problem);
  }
  return records;
}

/** A decoder cannot wait for the registry on this thread, so a first pass learns which schemas to fetch. */
async function decodeAll(
  context: Context,
  connection: Connection,
  topic: string,
  records: RawRecord[],
  signal: AbortSignal,
) {
  const plan = await planDecoding(context, connection, topic, {});
  const found = new Map<string, Reply<SchemaBundle>>();
  for (;;) {
    const wanted = new Map<string, SchemaRef>();
    const decoder = openDecoder(plan, (ref) => {
      const known = found.get(JSON.stringify(ref));
      if (!known && found.size + wanted.size < MAX_SCHEMA_LOOKUPS) wanted.set(JSON.stringify(ref), ref);
      return known ?? { ok: false, problem: STOPPED };
    });
    const decoded = records.map((record) => ({
      key: decoder.decode('key', record),
      value: decoder.decode('value', record),
      headers: record.headers,
    }));
    if (wanted.size === 0) return decoded;
    for (const [key, ref] of wanted) {
      const reply = await attempt(() => findSchema(context, connection, ref, signal));
      // Such a sample would pass for one of a topic with no fields.
      if (!reply.ok && reply.problem.retriable) throw new ProblemError(reply.problem);
      found.set(key, reply);
    }
  }
}

export type DecodedRecord = Awaited<ReturnType<typeof decodeAll>>[number];

/** A topic's newest records, unmasked. No value of theirs may leave the engine. */
export async function readDecoded(
  context: Context,
  connection: Connection,
  request: SampleRequest,
  stop: AbortSignal,
): Promise<DecodedRecord[]> {
  const signal = AbortSignal.any([stop, AbortSignal.timeout(request.timeoutMs)]);
  const reply = await attempt(async () => {
    const records = await readRecords(context, connection.name, request, signal);
    return decodeAll(context, connection, request.topic, records, signal);
  });
  if (reply.ok && !signal.aborted) return reply.value;
  stop.throwIfAborted();
  throw new ProblemError(
    reply.ok || signal.aborted
      ? passingProblem(
          'sample-timeout',
          `No sample of ${request.topic} could be read within ${request.timeoutMs / 1000} s.`,
          'Check its partitions and the schema registry, and sample it again.',
        )
      : reply.problem,
  );
}

/** The shape of a topic's newest records. It sees masked fields, and returns nothing of their values. */
export const readSample = async (
  context: Context,
  connection: Connection,
  request: SampleRequest,
  stop: AbortSignal,
): Promise<Sample> => sampleOf(await readDecoded(context, connection, request, stop), context.now());
