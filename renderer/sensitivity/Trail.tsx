import { ArrowRight, Ban, CornerDownRight, EyeOff, Filter, Hand, type LucideIcon } from 'lucide-react';
import type { CSSProperties } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Hop, Onward, StopKind } from '../../shared/contract/sensitivity.ts';
import { parseId } from '../../shared/ids.ts';
import { nameOf, STOP_LABELS } from '../../shared/wording/sensitivity.ts';
import { iconOf } from '../catalog/kinds.ts';
import { GradeBadge } from '../evidence/labels.tsx';
import { routeOf } from '../shell/navigation.ts';
import { Badge } from '../ui/Badge.tsx';
import { Link } from '../ui/Link.tsx';
import './sensitivity.css';

const STOP_ICONS: Record<StopKind, LucideIcon> = {
  masked: EyeOff,
  dropped: Ban,
  indirect: Filter,
  decided: Hand,
};

/** A dataset or a field opens on its Sensitivity tab, so that one can keep following. */
export function PlaceLink({ entity }: { entity: Entity }) {
  const Icon = iconOf(
    parseId(entity.id.replace(/#.*/s, ''))?.kind.replace(/^role$/, 'principal') ?? entity.kind,
  );
  const name = nameOf(entity.id);
  const at = entity.kind === 'field' ? name.indexOf('#') : name.length;
  return (
    <Link
      to={routeOf(entity, 'sensitivity')}
      title={`${name} (${entity.cluster})`}
      className="link place-link"
    >
      <Icon />
      <span>
        {name.slice(0, at)}
        <span className="place-field">{name.slice(at)}</span>
      </span>
    </Link>
  );
}

export const StopBadge = ({ stop }: { stop: StopKind }) => (
  <Badge tone="ok" icon={STOP_ICONS[stop]}>
    {STOP_LABELS[stop]}
  </Badge>
);

export const PossibleBadge = () => (
  <Badge title="A step on the way does not say which fields pass">possible</Badge>
);

const How = ({ hop: { via, grade, source } }: { hop: Hop }) => (
  <span className="trail-how" title={`Source: ${source}`}>
    {via && (
      <span className="muted">
        through <Link to={routeOf(via)}>{via.name}</Link>
      </span>
    )}
    <GradeBadge grade={grade} />
  </span>
);

/** From where a tag was put to where it is, a hop a line. */
export function Trail({ hops, label }: { hops: Hop[]; label: string }) {
  if (!hops[0]) return null;
  return (
    <ol className="trail" aria-label={label}>
      <li>
        <PlaceLink entity={hops[0].from} />
      </li>
      {hops.map((hop, at) => (
        <li key={at}>
          <ArrowRight />
          <PlaceLink entity={hop.to} />
          <How hop={hop} />
          {hop.doubt && <span className="trail-note">{hop.doubt}</span>}
        </li>
      ))}
    </ol>
  );
}

export const OnwardTree = ({ hops, label }: { hops: Onward[]; label: string }) => (
  <ol className="trail" aria-label={label}>
    {hops.map((hop, at) => (
      <li key={at} style={{ '--depth': Math.min(hop.depth, 12) } as CSSProperties}>
        <CornerDownRight />
        <PlaceLink entity={hop.to} />
        {hop.stop ? <StopBadge stop={hop.stop} /> : !hop.certain && <PossibleBadge />}
        {hop.leaks && <Badge tone={hop.certain ? 'danger' : 'warning'}>not cleared</Badge>}
        <How hop={hop} />
        {(hop.reason ?? hop.doubt) && <span className="trail-note">{hop.reason ?? hop.doubt}</span>}
      </li>
    ))}
  </ol>
);
