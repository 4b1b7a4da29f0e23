import type { ReadStart } from '../../../shared/contract/messages.ts';
import { ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import { scanTopic } from '../messages/scanner.ts';
import type { Reach } from './coverage.ts';
import type { Target } from './targets.ts';

export interface Sample extends Pick<Reach, 'offsets' | 'whole' | 'missedPartitions'> {
  records: RawRecord[];
}

const MAX_BYTES_A_READ = 8 * 2 ** 20;
const MAX_READS_FOR_QUIET_PARTITIONS = 8;
const RECORDS_A_QUIET_PARTITION = 20;

const sizeOf = ({ key, value, headers }: RawRecord) =>
  headers.reduce(
    (sum, header) => sum + (header.value?.length ?? 0),
    (key?.length ?? 0) + (value?.length ?? 0),
  );

/**
 * A small topic whole. Of a larger one the newest records, the oldest and some between, since what producers write
 * changes; and then some of each partition that those missed.
 */
export async function takeSample(
  context: Context,
  cluster: string,
  { topic, offsets: byPartition }: Target,
  wanted: number,
  signal: AbortSignal,
): Promise<Sample> {
  const sizes = [...byPartition.values()];
  const offsets = sizes.includes(null) ? null : sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0);
  const records = new Map<string, RawRecord>();
  const failures: Problem[] = [];
  const missing = new Set([...byPartition].filter(([, size]) => size !== 0).map(([partition]) => partition));

  /** Whether it read all that there was to read. */
  async function read(start: ReadStart, limit: number, partitions?: number[]): Promise<boolean> {
    // The records of an aborted transaction are on the disk like any others.
    const query = { cluster, topic, start, limit, partitions, aborted: true };
    let [count, bytes] = [0, 0];
    const failuresBefore = failures.length;
    for await (const { records: some, gaps, status } of scanTopic(
      context,
      query,
      { product: 'records' },
      signal,
    )) {
      for (const record of some) {
        records.set(`${record.partition} ${record.offset}`, record);
        missing.delete(record.partition);
        count++;
        if ((bytes += sizeOf(record)) > MAX_BYTES_A_READ) return false;
      }
      failures.push(
        ...gaps,
        ...(status.phase === 'done' ? status.unavailable.map(({ problem }) => problem) : []),
      );
    }
    const isAll = count < limit && failures.length === failuresBefore;
    // A partition may hold offsets and no record.
    if (isAll && start.kind !== 'time')
      for (const partition of partitions ?? [...missing]) missing.delete(partition);
    return isAll;
  }
  const readLast = (count: number, partitions?: number[]) => read({ kind: 'last', count }, count, partitions);

  const quarter = Math.ceil(wanted / 4);
  const isSmall = offsets !== null && offsets <= wanted;
  const whole = offsets === 0 || (await read({ kind: 'earliest' }, isSmall ? wanted + 1 : quarter));
  if (!whole) {
    await readLast(2 * quarter);
    const times = [...records.values()].map(({ timestampMs }) => Number(timestampMs));
    const middle = Math.floor(((times[0] ?? -1) + (times.at(-1) ?? -1)) / 2);
    if (Number.isSafeInteger(middle) && middle > 0) await read({ kind: 'time', timeMs: middle }, quarter);
    for (
      let round = 0;
      round < MAX_READS_FOR_QUIET_PARTITIONS && missing.size > 0 && failures.length === 0;
      round++
    )
      await readLast(Math.min(quarter, missing.size * RECORDS_A_QUIET_PARTITION), [...missing]);
  }
  if (records.size === 0 && failures[0]) throw new ProblemError(failures[0]);
  return { records: [...records.values()], offsets, whole, missedPartitions: missing.size };
}
