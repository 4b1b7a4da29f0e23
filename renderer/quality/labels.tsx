import { CircleCheck, CircleDashed, CircleHelp, Clock, OctagonAlert, type LucideIcon } from 'lucide-react';
import type { Position } from '../../shared/contract/messages.ts';
import type { QualityState, TopicQuality } from '../../shared/contract/quality.ts';
import { formatAge } from '../../shared/format.ts';
import { STATE_LABELS } from '../../shared/quality-wording.ts';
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

/** Beside a topic's name. It leads to the topic's checks. */
export function QualityBadge({ quality, full }: { quality: TopicQuality | undefined; full?: boolean }) {
  if (!quality) return null;
  const { cluster, name, state, reason, checkedAt, by } = quality;
  const when =
    checkedAt === null ? '' : `\nChecked ${formatAge(checkedAt)}${by === null ? '' : ` by ${by}`}.`;
  const badge = (
    <Badge {...LOOKS[state]} title={reason + when}>
      {state === 'ok' ? 'quality ok' : `quality ${STATE_LABELS[state].toLowerCase()}`}
    </Badge>
  );
  return full ? (
    <Link to={{ page: 'topic', cluster, name, tab: 'quality' }} className="quality-link">
      {badge}
    </Link>
  ) : (
    badge
  );
}

export const describePosition = ({ partition, offset }: Position): string => `${partition}@${offset}`;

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
