import type { IngestProgress } from '../../../shared/contract/audit.ts';
import { sumOf } from '../../../shared/lists.ts';
import { ProblemError, unwrap } from '../../../shared/problem.ts';
import type { KafkaClient } from '../kafka/client.ts';
import { noLeader } from '../kafka/offsets.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { Topic } from '../kafka/records/topic.ts';
import type { Auditor } from './auditor.ts';
import { BATCH_LINES } from './read-file.ts';

/** Reads a topic of log lines from the saved offsets to its present end. It joins no group and commits nothing. */
export async function* readLogTopic(
  auditor: Auditor,
  client: KafkaClient,
  name: string,
  signal: AbortSignal,
): AsyncGenerator<IngestProgress> {
  const { report } = auditor;
  const topic = await Topic.open(client, name);
  const mark = `topic ${topic.uuid ?? name}`;
  const offsets = auditor.positionOf<Record<number, string>>(mark) ?? {};
  const [starts, ends] = await Promise.all([
    topic.offsets(topic.partitions, 'start'),
    topic.offsets(topic.partitions, 'end'),
  ]);
  const ranges = topic.partitions.map((partition) => {
    const missing = { ok: false, problem: noLeader(name, partition) } as const;
    const [start, end] = [unwrap(starts.get(partition) ?? missing), unwrap(ends.get(partition) ?? missing)];
    const saved = BigInt(offsets[partition] ?? start);
    const offset = saved < start || saved > end ? start : saved;
    report.alreadyRead += Number(offset - start);
    return { partition, offset, end };
  });
  const left = () => sumOf(ranges, ({ offset, end }) => Math.max(0, Number(end - offset)));
  const total = left();

  for (const range of ranges) {
    const { partition, end } = range;
    while (range.offset < end) {
      signal.throwIfAborted();
      const leader = topic.leaderOf(partition);
      if (leader === null) throw new ProblemError(noLeader(name, partition));
      const { records, nextOffset } = await fetchRecords(client, {
        topic: name,
        partition,
        leader,
        offset: range.offset,
      });
      // An open transaction holds the rest back.
      if (nextOffset <= range.offset) break;
      auditor.readRecords(records);
      range.offset = nextOffset;
      offsets[partition] = String(nextOffset);
      if (auditor.unsaved < BATCH_LINES) continue;
      await auditor.save(mark, offsets);
      yield { report, share: 1 - left() / total, done: false };
    }
  }
  if (left() < total) await auditor.save(mark, offsets);
  yield { report: left() < total ? await auditor.finish() : report, share: 1, done: true };
}
