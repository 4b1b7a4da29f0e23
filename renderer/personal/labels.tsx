import { Star, UserRound } from 'lucide-react';
import type { Entity } from '../../shared/contract/common.ts';
import { hasChoices, type Ownable } from '../../shared/metadata/personal.ts';
import { act } from '../api/act.ts';
import { IconButton } from '../ui/Button.tsx';
import type { Column } from '../ui/column.ts';
import './personal.css';
import { useCloseness, usePersonal } from './store.ts';

const WHY = { favourite: 'A favourite', team: 'Owned by one of your teams', tag: 'Has one of your tags' };

export function MineMark({ entity }: { entity: Ownable }) {
  const why = useCloseness()(entity);
  const Icon = why === 'favourite' ? Star : UserRound;
  return (
    why && (
      <span className="mine-mark" data-why={why} role="img" aria-label={WHY[why]} title={WHY[why]}>
        <Icon />
      </span>
    )
  );
}

const MINE_COLUMN = {
  id: 'mine',
  header: <span className="visually-hidden">Yours</span>,
  width: '26px',
  cell: (row: Ownable) => <MineMark entity={row} />,
} satisfies Column<Ownable>;

/** A column of marks, once the user has chosen anything. */
export const useMineColumn = () => (usePersonal(hasChoices) ? [MINE_COLUMN] : []);

export function StarButton({ entity: { id, cluster } }: { entity: Entity }) {
  const starred = usePersonal(({ favourites }) => favourites.includes(id));
  return (
    <span className="star">
      <IconButton
        small
        icon={Star}
        label="Favourite"
        aria-pressed={starred}
        onClick={() => void act('personal.star', { cluster, entity: id, starred: !starred })}
      />
    </span>
  );
}
