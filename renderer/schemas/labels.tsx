import type { SchemaType, SubjectLink } from '../../shared/contract/schemas.ts';
import { describeEvidence, formatShare, SCHEMA_TYPE_LABELS } from '../../shared/wording/schema.ts';
import '../topic/topic.css';
import { readablePath } from '../../shared/store-ids.ts';
import { Badge } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';
import { Unknown } from '../ui/values.tsx';
import './schemas.css';

export const TypeBadge = ({ type }: { type: SchemaType | null }) =>
  type ? <Badge>{SCHEMA_TYPE_LABELS[type]}</Badge> : <Unknown />;

/** With its own name standing out from what leads to it. */
export function FieldPath({ path }: { path: string }) {
  const at = path.lastIndexOf('.');
  const lead = at < 0 ? '' : `${readablePath(path.slice(0, at))}.`;
  return (
    <code className="truncate" title={readablePath(path)}>
      <span className="muted">{path ? lead : 'the whole'}</span>
      {readablePath(path.slice(at + 1))}
    </code>
  );
}

export const FieldType = ({ type, nullable }: { type: string; nullable: boolean | null }) => (
  <span className="truncate" title={type}>
    <code className="field-type">{type}</code>
    {nullable && <span className="muted"> optional</span>}
  </span>
);

export function NullRate({ rate }: { rate: number | null }) {
  if (rate === null) return <Unknown why="No sampled record had a place for it." />;
  return (
    <span className="share">
      <span className={rate === 0 ? 'muted' : undefined}>{formatShare(rate)}</span>
      <span className="share-track">
        <span style={{ width: `${rate * 100}%` }} />
      </span>
    </span>
  );
}

export const SubjectName = ({ cluster, name, title }: { cluster: string; name: string; title?: string }) => (
  <Link to={{ page: 'subject', cluster, name }} title={title ?? name}>
    {name}
  </Link>
);

export const LinkedTopic = ({ cluster, link }: { cluster: string; link: SubjectLink }) => (
  <Link
    to={{ page: 'topic', cluster, name: link.topic, tab: 'schema' }}
    title={`Its ${link.side}: ${describeEvidence(link)}`}
  >
    {link.topic}
  </Link>
);
