import { passingProblem, ProblemError } from '../../../../shared/problem.ts';
import type { KafkaClient } from '../client.ts';
import { ErrorCode } from '../codes.ts';
import { fetchBatches, PARTITION_BYTES, readProblem } from './fetch.ts';
import { decodeBatch, type RawRecord, type Unreadable } from './records.ts';

export type { RawRecord, Unreadable };

export interface FetchedRecords {
  /** Committed records at or after the offset asked for. */
  records: RawRecord[];
  /** Batches that could not be decoded, and were skipped. */
  unreadable: Unreadable[];
  /** Past everything consumed, also markers, aborted records and batches that compaction emptied. */
  nextOffset: bigint;
  /** The last stable offset. */
  endOffset: bigint;
}

/** Past this, the rest of an answer is left for the next call. */
const MAX_EXPANDED_BYTES = 32 * 1024 * 1024;

interface FetchOptions {
  maxWaitMs?: number;
  uuid?: string | null;
  partitionBytes?: number;
}

/** One read-committed Fetch of one partition. */
export async function fetchRecords(
  client: KafkaClient,
  { topic, partition, leader, offset }: { topic: string; partition: number; leader: number; offset: bigint },
  { maxWaitMs = 0, uuid, partitionBytes = PARTITION_BYTES }: FetchOptions = {},
): Promise<FetchedRecords> {
  const partitions = [{ partition, offset }];
  const request = { topic, uuid, partitions, committed: true, maxWaitMs, partitionBytes };
  // A throttled answer is empty. The broker holds the next request back until the quota allows it.
  let [answer] = await fetchBatches(client, leader, request);
  answer ??= (await fetchBatches(client, leader, request))[0];
  if (!answer) {
    throw new ProblemError(
      passingProblem('throttled', `A quota is holding back reads of ${topic}.`, 'Try again in a moment.'),
    );
  }
  if (answer.errorCode !== ErrorCode.NONE) throw new ProblemError(readProblem(answer.errorCode, topic));

  const fetched: FetchedRecords = {
    records: [],
    unreadable: [],
    nextOffset: offset,
    endOffset: answer.stableEnd,
  };
  let expandedBytes = 0;
  for (const batch of answer.batches) {
    if (expandedBytes > MAX_EXPANDED_BYTES) break;
    if (batch.lastOffset < fetched.nextOffset) continue;
    fetched.nextOffset = batch.lastOffset + 1n;
    if (batch.control || batch.transaction === 'aborted') continue;
    const decoded = decodeBatch(batch, partition);
    if ('unreadable' in decoded) fetched.unreadable.push(decoded.unreadable);
    else {
      expandedBytes += decoded.bytes;
      for (const record of decoded.records) if (record.offset >= offset) fetched.records.push(record);
    }
  }
  return fetched;
}
