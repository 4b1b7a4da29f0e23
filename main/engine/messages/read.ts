import { charsOf, type Message } from '../../../shared/contract/messages.ts';
import { Cursor } from '../kafka/records/cursor.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { Topic } from '../kafka/records/topic.ts';
import { openDecoder, type FindSchema } from '../formats/decoder.ts';
import { openMasker } from '../masking/masker.ts';
import { openSelector } from '../sql/selection.ts';
import type { Job, ScanUpdate } from './job.ts';
import { RecordView } from './view.ts';
import { readForward } from './forward.ts';
import { findLast } from './last.ts';
import { findRanges, type Range } from './ranges.ts';
import { Reading } from './reading.ts';

const UPDATE_MESSAGES = 1000;
const UPDATE_CHARS = 1024 * 1024;
const PROGRESS_MS = 200;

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

async function* readRecords(
  reading: Reading,
  all: Range[],
  startedAtMs: number,
): AsyncGenerator<RawRecord[]> {
  const { start, follow } = reading.query;
  let ranges = all;
  if (start.kind === 'last') {
    const last = yield* findLast(reading, all, start.count);
    if ('records' in last) yield last.records;
    else yield* readForward(reading, last.ranges, null);
    if (!follow) return;
    for (const { partition } of all) reading.lost.delete(partition);
    ranges = all.map((range) => ({ ...range, from: range.end }));
  }
  yield* readForward(reading, ranges, follow ? lateCursors(reading, startedAtMs) : null);
}

/** A read as updates of bounded size. Nothing is fetched or decoded ahead of what the caller takes. */
export async function* read(
  topic: Topic,
  job: Job,
  findSchema: FindSchema,
  signal: AbortSignal,
): AsyncGenerator<ScanUpdate> {
  const startedAtMs = Date.now();
  const { query, product } = job;
  const lens = {
    topic: topic.name,
    decoder: openDecoder(job.decoding, findSchema),
    masker: job.masks && openMasker(job.masks),
  };
  const selector = job.selection && (await openSelector(job.selection));
  const found = await findRanges(topic, query, signal);
  const reading = new Reading(topic, job, lens, selector, found, signal);
  const limit = query.limit ?? Infinity;
  let reported = { atMs: performance.now(), phase: reading.phase };
  const report = (messages: Message[], rest = {}) => {
    reported = { atMs: performance.now(), phase: reading.phase };
    return { records: [], rows: [], ...reading.update(messages), ...rest };
  };

  for await (const all of readRecords(reading, found.ranges, startedAtMs)) {
    const records = all.slice(0, limit - reading.matched);
    let messages: Message[] = [];
    let chars = 0;
    for (const record of records) {
      reading.matched++;
      if (product !== 'messages') continue;
      const message = new RecordView(record, lens).toMessage(query.previewBytes);
      chars += charsOf(message);
      if (messages.push(message) < UPDATE_MESSAGES && chars < UPDATE_CHARS) continue;
      yield report(messages);
      messages = [];
      chars = 0;
    }
    if (product === 'records' && records.length > 0) yield report([], { records });
    if (product === 'rows' && records.length > 0)
      yield report([], { rows: selector?.project(records.map((each) => new RecordView(each, lens))) });
    const due = reading.phase !== reported.phase || performance.now() - reported.atMs > PROGRESS_MS;
    if (messages.length > 0 || reading.early.length > 0 || due) yield report(messages);
    reading.limited = reading.matched >= limit;
    if (reading.limited) break;
  }
  reading.phase = 'done';
  yield report([]);
}
