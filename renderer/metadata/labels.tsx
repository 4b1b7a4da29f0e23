import { X } from 'lucide-react';
import { useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import type { Decision } from '../../shared/contract/governance.ts';
import { useTagLook } from '../glossary/tag-looks.ts';
import { Badge, Status, type Tone } from '../ui/Badge.tsx';
import { onFirstClick } from '../ui/first-click.ts';
import { useWidth } from '../ui/use-width.ts';
import './metadata.css';

export const TagDot = ({ tag }: { tag: string }) => (
  <span className="tag-dot" style={{ background: `var(--${useTagLook(tag).color})` }} />
);

interface TagProps {
  tag: string;
  onOpen?: () => void;
  onRemove?: () => void;
}

export function Tag({ tag, onOpen, onRemove }: TagProps) {
  const { color, isChosen, description } = useTagLook(tag);
  return (
    <span
      className="tag"
      title={description ? `${tag}: ${description}` : tag}
      data-tinted={isChosen || undefined}
      style={isChosen ? { color: `var(--${color})` } : undefined}
    >
      <TagDot tag={tag} />
      {onOpen ? (
        <button type="button" className="link truncate" onClick={onOpen}>
          {tag}
        </button>
      ) : (
        <span className="truncate">{tag}</span>
      )}
      {onRemove && (
        <button
          type="button"
          className="tag-remove"
          aria-label={`Remove the tag ${tag}`}
          onClick={onFirstClick(onRemove)}
        >
          <X />
        </button>
      )}
    </span>
  );
}

export const TagList = ({ tags }: { tags: string[] }) => (
  <span className="row tight wrap">
    {tags.map((tag) => (
      <Tag key={tag} tag={tag} />
    ))}
  </span>
);

/** As many whole tags as fit on one line, and a count of the rest. `children` go before them. */
export function TagLine({ tags, children }: { tags: string[]; children?: ReactNode }) {
  const line = useRef<HTMLSpanElement>(null);
  const width = useWidth(line);
  const [hidden, setHidden] = useState(0);
  useLayoutEffect(() => {
    const chips = line.current?.querySelectorAll<HTMLElement>('.tag') ?? [];
    setHidden([...chips].filter(({ offsetTop, offsetHeight }) => offsetTop >= offsetHeight).length);
  }, [width, tags, children]);
  return (
    <span ref={line} className="tag-line">
      {children}
      {tags.map((tag) => (
        <Tag key={tag} tag={tag} />
      ))}
      {hidden > 0 && (
        <span className="tab-count" title={tags.slice(-hidden).join('\n')}>
          +{hidden}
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
