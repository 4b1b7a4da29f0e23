import type { Group } from '../../shared/contract/catalog.ts';
import { figureColumn, textColumn, type SortableColumn } from '../ui/columns.tsx';
import { GroupState, Lag } from './labels.tsx';

export const STATE_COLUMN: SortableColumn<Group> = {
  ...textColumn('state', 'State', '112px'),
  cell: ({ state }) => <GroupState state={state} />,
};

export const MEMBERS_COLUMN = { ...figureColumn('members', 'Members', 88), optional: true };

export const LAG_COLUMN: SortableColumn<Group> = {
  ...figureColumn('lag', 'Lag', 0),
  width: 'minmax(112px, 0.9fr)',
  hint: 'End offsets minus committed offsets',
  sortBy: ({ lag, lagAtLeast }) => lag ?? (lagAtLeast || null),
  cell: (group) => <Lag {...group} />,
};
