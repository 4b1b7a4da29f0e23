import { CircleCheck, CircleDashed, CircleHelp, Clock, OctagonAlert, type LucideIcon } from 'lucide-react';
import type { Position } from '../../shared/contract/messages.ts';
import type { QualityState, TopicQuality } from '../../shared/contract/quality.ts';
import { formatAge } from '../../shared/format.ts';
import { STATE_LABELS } from '../../shared/wording/quality.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';
import { Age } from '../ui/values.tsx';
import './quality.css';

export const LOOKS: Record<QualityState, { tone: Tone; icon: LucideIcon }> = {
  breach: { tone: 'danger', icon: OctagonAlert },
  unknown: { tone: 'warning', icon: CircleHelp },
  stale: { tone: 'neutral', icon: Clock },
  unchecked: { tone: 'neutral', icon: CircleDashed },
  ok: { tone: 'ok', icon: CircleCheck },
};

export const StateBadge = ({ state }: { state: QualityState }) => (
  <Badge {...LOOKS[state]}>{STATE_LABELS[state]}</Badge>
);

export const Checked = ({ checkedAt, by }: { checkedAt: string; by: string | null }) => (
  <span className="truncate">
    <Age time={checkedAt} />
    {by !== null && ` by ${by}`}
  </span>
);

/** It leads to the topic's checks. `named` says what it is about, where no column's header does. */
export function QualityBadge({ quality, named }: { quality: TopicQuality; named?: boolean }) {
  const { cluster, name, state, reason, checkedAt, by } = quality;
  const when =
    checkedAt === null ? '' : `\nChecked ${formatAge(checkedAt)}${by === null ? '' : ` by ${by}`}.`;
  return (
    <Link to={{ page: 'topic', cluster, name, tab: 'quality' }} className="quality-link">
      <Badge {...LOOKS[state]} title={reason + when}>
        {named ? `quality ${STATE_LABELS[state].toLowerCase()}` : STATE_LABELS[state]}
        {named && checkedAt !== null && by !== null && <Checked checkedAt={checkedAt} by={by} />}
      </Badge>
    </Link>
  );
}

const describePosition = ({ partition, offset }: Position): string => `${partition}@${offset}`;

export function Samples({
  cluster,
  topic,
  samples,
}: {
  cluster: string;
  topic: string;
  samples: Position[];
}) {
  if (samples.length === 0) return null;
  return (
    <p className="row wrap quality-samples">
      <span className="muted">Newest that failed</span>
      {samples.map((startAt) => (
        <Link
          key={describePosition(startAt)}
          to={{ page: 'topic', cluster, name: topic, tab: 'messages', startAt }}
          className="link text-link"
          title={`Open partition ${startAt.partition}, offset ${startAt.offset}`}
        >
          <code>{describePosition(startAt)}</code>
        </Link>
      ))}
    </p>
  );
}
