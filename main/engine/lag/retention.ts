import { formatBytes, formatDuration } from '../../../shared/format.ts';
import { boundsOf } from '../discovery/bounds.ts';
import type { PartitionLag } from '../discovery/lag.ts';
import { sizeOn } from '../discovery/sizes.ts';
import type { Survey } from '../discovery/survey.ts';

/** The share of a retention limit from which unread records are in danger. */
const NEAR = 0.8;

/** Says, in a clause, why retention is about to take a partition's oldest unread record. Null if it is not. */
export type RetentionRisk = (row: PartitionLag) => string | null;

export function retentionRisks(survey: Survey): RetentionRisk {
  const bounds = boundsOf(survey);
  const largestReplica = ({ topic, partition }: PartitionLag) =>
    Math.max(
      0,
      ...[...survey.sizes.found.keys()].map((broker) => sizeOn(survey, broker, topic, partition) ?? 0),
    );
  return (row) => {
    if (!row.lag) return null;
    const configs = survey.configs.found.get(row.topic);
    const config = (key: string) => configs?.find(({ name }) => name === key)?.value;
    if (!config('cleanup.policy')?.includes('delete')) return null;

    const keepMs = Number(config('retention.ms'));
    if (keepMs > 0 && row.lagMs !== null && row.lagMs >= NEAR * keepMs) {
      const when = row.lagMs >= keepMs ? 'at any moment' : `in ${formatDuration(keepMs - row.lagMs)}`;
      return `is ${formatDuration(row.lagMs)} old and the topic keeps ${formatDuration(keepMs)}, so it can be deleted ${when}`;
    }
    const keepBytes = Number(config('retention.bytes'));
    const { start, end } = bounds(row.topic, row.partition);
    if (!(keepBytes > 0) || start === null || end === null) return null;
    const unreadBytes = (largestReplica(row) * row.backlog) / Number(end - start);
    return unreadBytes >= NEAR * keepBytes
      ? `heads a backlog of about ${formatBytes(unreadBytes)}, and the partition keeps ${formatBytes(keepBytes)}`
      : null;
  };
}
