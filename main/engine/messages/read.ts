import { openPseudonymiser } from '../copies/pseudonymiser.ts';
import { openDecoder, type FindSchema } from '../formats/decoder.ts';
import { Cursor } from '../kafka/records/cursor.ts';
import type { Topic } from '../kafka/records/topic.ts';
import { openMasker } from '../masking/masker.ts';
import { openSelector } from '../sql/selection.ts';
import { openFilter } from './filter.ts';
import { readForward } from './forward.ts';
import type { Item, Job, Portion } from './job.ts';
import { findLast } from './last.ts';
import { deal, findRanges, offsetsIn, type Range, type Ranges } from './ranges.ts';
import { Reading, type Released } from './reading.ts';
import { timeOf } from './scan.ts';
import type { RecordView } from './view.ts';

const PORTION_ITEMS = 1000;
const PORTION_BYTES = 1024 * 1024;
const PROGRESS_MS = 100;
/** Fewer are read before another thread has connected. */
const OFFSETS_WORTH_A_THREAD = 25_000;

/** Cursors for the partitions that did not answer in time, so that a live read picks them up when they do. */
function lateCursors({ lost, query: { start } }: Reading, startedAtMs: number): Cursor[] {
  const from = start.kind === 'offset' ? BigInt(start.offset) : start.kind === 'earliest' ? 'start' : null;
  const timeMs = start.kind === 'time' ? start.timeMs : startedAtMs;
  const cursors = [...lost].map(([partition, problem]) => {
    const cursor = new Cursor(partition, from ?? { timeMs }, null);
    cursor.trouble = { problem, sinceMs: -Infinity };
    return cursor;
  });
  lost.clear();
  return cursors;
}

async function* readRecords(reading: Reading, all: Range[], startedAtMs: number): AsyncGenerator<Released> {
  const { start, follow } = reading.query;
  let ranges = all;
  if (start.kind === 'last') {
    const last = yield* findLast(reading, all, start.count);
    if ('records' in last) yield { records: last.records, mark: -Infinity };
    else {
      reading.rereading = true;
      yield* readForward(reading, last.ranges, null);
      reading.rereading = false;
    }
    if (!follow) return;
    for (const { partition } of all) reading.lost.delete(partition);
    ranges = all.map((range) => ({ ...range, from: range.end }));
  }
  yield* readForward(reading, ranges, follow ? lateCursors(reading, startedAtMs) : null);
}

/** Runs of records small enough to send at once. */
function* inPortions(records: RecordView[]): Generator<RecordView[]> {
  let [start, bytes] = [0, 0];
  for (const [index, { size }] of records.entries()) {
    bytes += size;
    if (index + 1 < records.length && index + 1 - start < PORTION_ITEMS && bytes < PORTION_BYTES) continue;
    yield records.slice(start, index + 1);
    [start, bytes] = [index + 1, 0];
  }
}

async function findShare(topic: Topic, job: Job, signal: AbortSignal): Promise<Ranges & { left: Range[][] }> {
  if (job.ranges) return { ranges: job.ranges, unavailable: new Map(), left: [] };
  const { ranges, unavailable } = await findRanges(topic, job.query, job.selection?.pushdown, signal);
  const threads = Math.min(job.threads, Math.ceil(offsetsIn(ranges) / OFFSETS_WORTH_A_THREAD));
  const [kept = [], ...left] = threads > 1 ? deal(ranges, threads) : [ranges];
  return { ranges: kept, unavailable, left };
}

/** One thread's part in a read, in portions of bounded size. Little is fetched ahead of what the caller takes. */
export async function* read(
  topic: Topic,
  job: Job,
  findSchema: FindSchema,
  signal: AbortSignal,
): AsyncGenerator<Portion> {
  const startedAtMs = Date.now();
  const { query, product } = job;
  const lens = {
    topic: topic.name,
    decoder: openDecoder(job.decoding, findSchema),
    masker: job.masks && openMasker(job.masks),
  };
  const [share, selector] = await Promise.all([
    findShare(topic, job, signal),
    job.selection && openSelector(job.selection),
  ]);
  const reading = new Reading(
    topic,
    job,
    { lens, filter: openFilter(job, lens.decoder, selector) },
    share,
    signal,
  );

  const pseudonymise = job.copy && openPseudonymiser(job.copy, job, findSchema);
  function itemsOf(records: RecordView[]): Item[] {
    if (pseudonymise) return records.map(({ raw }) => pseudonymise(raw));
    if (product === 'rows') return selector?.project(records) ?? [];
    return records.map((record) =>
      product === 'records' ? record.raw : record.toMessage(query.previewBytes),
    );
  }

  let reported = { atMs: performance.now(), phase: reading.phase };
  function portion(records: RecordView[], mark = -Infinity): Portion {
    const failedBefore = records.filter(({ failed }) => failed).length;
    const items = records.length > 0 ? itemsOf(records) : [];
    if (product === 'rows') reading.undecoded += records.filter(({ failed }) => failed).length - failedBefore;
    reading.matched += records.length;
    reported = { atMs: performance.now(), phase: reading.phase };
    return { items, times: records.map(({ raw }) => timeOf(raw)), mark, ...reading.report() };
  }

  if (share.left.length > 0)
    yield { ...portion([]), sharing: { kept: offsetsIn(share.ranges), left: share.left } };
  const limit = query.limit ?? Infinity;
  for await (const { records: all, mark } of readRecords(reading, share.ranges, startedAtMs)) {
    const records = all.slice(0, limit - reading.matched);
    if (product === 'count') reading.matched += records.length;
    else
      for (const run of inPortions(records))
        yield portion(run, run.at(-1) === records.at(-1) ? mark : -Infinity);
    const due = reading.phase !== reported.phase || performance.now() - reported.atMs > PROGRESS_MS;
    if (reading.early.length > 0 || due) yield portion([], mark);
    reading.limited = reading.matched >= limit;
    if (reading.limited) break;
  }
  reading.phase = 'done';
  yield portion([], Infinity);
}
