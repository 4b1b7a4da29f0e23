import type { Entity } from '../../shared/contract/common.ts';
import { nameInStore, readableName } from '../../shared/store-ids.ts';
import { routeOf } from '../shell/navigation.ts';
import { Link } from '../ui/Link.tsx';
import './catalog.css';
import { iconOfEntity } from './kinds.ts';

export function EntityLink({ entity, withIcon }: { entity: Entity; withIcon?: boolean }) {
  const Icon = iconOfEntity(entity);
  return (
    <Link to={routeOf(entity)} title={readableName(entity)} className="link entity-link">
      {withIcon && <Icon />}
      <span className="truncate">{(nameInStore(entity.id) ?? readableName(entity)) || '(empty name)'}</span>
    </Link>
  );
}

export const TopicLink = ({ cluster, name }: { cluster: string; name: string }) => (
  <Link to={{ page: 'topic', cluster, name }} title={name}>
    {name}
  </Link>
);

export function PrincipalLink({ cluster, name }: { cluster: string; name: string }) {
  const type = /^\w+:/.exec(name)?.[0] ?? '';
  return (
    <Link to={{ page: 'principal', cluster, name }} title={name}>
      <span className="muted">{type}</span>
      {name.slice(type.length)}
    </Link>
  );
}
