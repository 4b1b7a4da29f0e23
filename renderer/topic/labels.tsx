import type { Topic } from '../../shared/contract/catalog.ts';
import { formatCount, formatRetention } from '../../shared/format.ts';
import { Badge } from '../ui/Badge.tsx';
import { Figure } from '../ui/values.tsx';

export function TopicHealth({ topic: { offline, underReplicated } }: { topic: Topic }) {
  if (offline > 0) return <Badge tone="danger">{formatCount(offline)} offline</Badge>;
  return underReplicated > 0 ? (
    <Badge tone="warning">{formatCount(underReplicated)} under-replicated</Badge>
  ) : null;
}

/** Kafka ignores retention.ms on a topic that is only compacted. */
export function Retention({ topic: { cleanupPolicy, retentionMs } }: { topic: Topic }) {
  if (cleanupPolicy !== null && !cleanupPolicy.includes('delete'))
    return cleanupPolicy ? 'compacted' : 'forever';
  return <Figure value={retentionMs} format={formatRetention} />;
}
