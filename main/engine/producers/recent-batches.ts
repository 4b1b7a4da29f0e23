import { sumOf } from '../../../shared/lists.ts';
import { attempt, passingProblem, ProblemError, unwrap, type Problem } from '../../../shared/problem.ts';
import { ErrorCode } from '../kafka/codes.ts';
import { noLeader } from '../kafka/offsets.ts';
import type { Batch } from '../kafka/records/batches.ts';
import { fetchBatches, PARTITION_BYTES, readProblem } from '../kafka/records/fetch.ts';
import type { Topic } from '../kafka/records/topic.ts';

/** For the whole topic. Each partition gets an equal part, and at least its last batch. */
export interface Budget {
  offsets: number;
  bytes: number;
}

export interface RecentBatches {
  partition: number;
  /** Oldest first, transaction markers included. */
  batches: Batch[];
  /** They reach back to the first offset that the partition still has. */
  complete: boolean;
}

const FIRST_SPAN = 8;
const GROWTH = 8;
const MAX_THROTTLED_ANSWERS = 3;

/** The batches that hold the offsets from `from` up to `to`, or null if they are more than `maxBytes`. */
export async function readSpan(
  topic: Topic,
  partition: number,
  [from, to]: [bigint, bigint],
  maxBytes: number,
  signal: AbortSignal,
) {
  const leader = topic.leaderOf(partition);
  if (leader === null) throw new ProblemError(noLeader(topic.name, partition));
  const batches: Batch[] = [];
  for (let offset = from, bytes = 0, throttled = 0; offset < to;) {
    signal.throwIfAborted();
    if (bytes > maxBytes) return null;
    const [answer] = await fetchBatches(topic.client, leader, {
      topic: topic.name,
      partitions: [{ partition, offset }],
      committed: false,
      maxWaitMs: 0,
      partitionBytes: Math.ceil(Math.min(PARTITION_BYTES, maxBytes)),
    });
    if (!answer && ++throttled < MAX_THROTTLED_ANSWERS) continue;
    if (!answer)
      throw new ProblemError(
        passingProblem(
          'throttled',
          `A quota is holding back reads of ${topic.name}.`,
          'Try again in a moment.',
        ),
      );
    if (answer.errorCode !== ErrorCode.NONE)
      throw new ProblemError(readProblem(answer.errorCode, topic.name));
    const wanted = answer.batches.filter((each) => each.lastOffset >= offset && each.firstOffset < to);
    const last = wanted.at(-1);
    if (!last) break;
    for (const batch of wanted) {
      batches.push(batch);
      bytes += batch.bytes.length;
    }
    offset = last.lastOffset + 1n;
  }
  return batches;
}

/** Steps back from the end in growing spans, so that a budget that runs out costs the oldest batches. */
async function readBack(
  topic: Topic,
  partition: number,
  [start, end]: [bigint, bigint],
  budget: Budget,
  signal: AbortSignal,
) {
  let batches: Batch[] = [];
  let reached = end;
  let bytes = 0;
  for (let span = FIRST_SPAN; reached > start && span >= 1;) {
    const from = reached - BigInt(span) > start ? reached - BigInt(span) : start;
    const older = await readSpan(topic, partition, [from, reached], budget.bytes - bytes, signal);
    if (!older && batches.length > 0) break;
    if (!older) {
      span = Math.floor(span / GROWTH);
      continue;
    }
    batches = [...older, ...batches];
    bytes += sumOf(older, (batch) => batch.bytes.length);
    reached = older[0] && older[0].firstOffset < from ? older[0].firstOffset : from;
    const offsets = Number(end - reached);
    const affordable = bytes === 0 ? Infinity : ((budget.bytes - bytes) * offsets) / bytes;
    span = Math.floor(Math.min(span * GROWTH, budget.offsets - offsets, affordable));
  }
  return { partition, batches, complete: reached <= start };
}

/** Each partition's latest batches, committed or not. A partition that fails is left out, with its problem. */
export async function readRecentBatches(topic: Topic, budget: Budget, signal: AbortSignal) {
  const { partitions } = topic;
  const [starts, ends] = await Promise.all([
    topic.offsets(partitions, 'start'),
    topic.offsets(partitions, 'end'),
  ]);
  const part = { offsets: budget.offsets / partitions.length, bytes: budget.bytes / partitions.length };
  const read: RecentBatches[] = [];
  const problems: Problem[] = [];
  // Requests to one broker wait for each other anyway, and would time out in its queue.
  const readLed = async (led: number[]) => {
    for (const partition of led) {
      const bound = (offsets: typeof starts) =>
        unwrap(offsets.get(partition) ?? { ok: false, problem: noLeader(topic.name, partition) });
      const reply = await attempt(() =>
        readBack(topic, partition, [bound(starts), bound(ends)], part, signal),
      );
      signal.throwIfAborted();
      if (reply.ok) read.push(reply.value);
      else problems.push(reply.problem);
    }
  };
  await Promise.all([...Map.groupBy(partitions, (each) => topic.leaderOf(each)).values()].map(readLed));
  return { read, problems };
}
