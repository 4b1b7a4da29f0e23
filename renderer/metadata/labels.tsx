import { X } from 'lucide-react';
import { COLORS } from '../../shared/contract/clusters.ts';
import type { Decision } from '../../shared/contract/governance.ts';
import { Badge, Status, type Tone } from '../ui/Badge.tsx';
import './metadata.css';

/** From the text alone, so that a tag looks the same on every laptop. */
const colorOf = (tag: string) =>
  COLORS[
    [...tag.toLowerCase()].reduce((hash, char) => (hash * 37 + char.charCodeAt(0)) % 9973, 0) % COLORS.length
  ];

export const TagDot = ({ tag }: { tag: string }) => (
  <span className="tag-dot" style={{ background: `var(--${colorOf(tag)})` }} />
);

interface TagProps {
  tag: string;
  onOpen?: () => void;
  onRemove?: () => void;
}

export function Tag({ tag, onOpen, onRemove }: TagProps) {
  return (
    <span className="tag" title={tag}>
      <TagDot tag={tag} />
      {onOpen ? (
        <button type="button" className="link truncate" onClick={onOpen}>
          {tag}
        </button>
      ) : (
        <span className="truncate">{tag}</span>
      )}
      {onRemove && (
        <button type="button" className="tag-remove" aria-label={`Remove the tag ${tag}`} onClick={onRemove}>
          <X />
        </button>
      )}
    </span>
  );
}

export function TagList({ tags, max = Infinity }: { tags: string[]; max?: number }) {
  const rest = tags.slice(max);
  return (
    <span className={`row tight ${max === Infinity ? 'wrap' : ''}`}>
      {tags.slice(0, max).map((tag) => (
        <Tag key={tag} tag={tag} />
      ))}
      {rest.length > 0 && (
        <span className="tab-count" title={rest.join('\n')}>
          +{rest.length}
        </span>
      )}
    </span>
  );
}

export const SENSITIVITIES = new Map<string, Tone>([
  ['public', 'ok'],
  ['internal', 'neutral'],
  ['confidential', 'warning'],
  ['restricted', 'danger'],
]);

export const Sensitivity = ({ value }: { value: string }) => (
  <Badge tone={SENSITIVITIES.get(value.toLowerCase())} title={`Sensitivity: ${value}`}>
    <span className="truncate sensitivity">{value}</span>
  </Badge>
);

const DELIVERIES = {
  published: ['ok', 'Published', 'On the governance topic.'],
  queued: ['warning', 'Queued', 'Saved here. It is sent when the broker answers.'],
  blocked: ['danger', 'Blocked', 'Saved here. The broker refused it: see Governance.'],
  local: ['neutral', 'Local', 'Saved here only: this connection sends no writes.'],
  missing: ['danger', 'Missing', 'The topic that held it is gone: see Governance.'],
} as const;

export function DeliveryStatus({ state }: Pick<Decision, 'state'>) {
  const [tone, label, title] = DELIVERIES[state];
  return (
    <Status tone={tone} title={title}>
      {label}
    </Status>
  );
}
