import { Verdict, type Group } from '../../shared/contract/catalog.ts';
import { figureColumn, textColumn, type SortableColumn } from '../ui/columns.tsx';
import { GroupState, GroupVerdict, Lag, TimeLag } from './labels.tsx';

export const STATE_COLUMN: SortableColumn<Group> = {
  ...textColumn('state', 'State', '112px'),
  cell: ({ state }) => <GroupState state={state} />,
};

export const MEMBERS_COLUMN = { ...figureColumn('members', 'Members', 88), optional: true };

export const LAG_COLUMN: SortableColumn<Group> = {
  ...figureColumn('lag', 'Lag', 0),
  width: 'minmax(112px, 0.9fr)',
  hint: 'Unread records, or offsets where it says so',
  sortBy: ({ lag, lagAtLeast }) => lag ?? (lagAtLeast || null),
  cell: (group) => <Lag {...group} />,
};

export const TIME_LAG_COLUMN: SortableColumn<Group> = {
  ...figureColumn('lagMs', 'Time lag', 92),
  hint: 'The age of the oldest unread record',
  sortBy: ({ lagMs, lagMsAtLeast }) => lagMs ?? (lagMsAtLeast || null),
  cell: (group) => <TimeLag {...group} />,
};

export const VERDICT_COLUMN: SortableColumn<Group> = {
  ...textColumn('verdict', 'Verdict', '144px'),
  sortBy: ({ verdict }) => Verdict.options.indexOf(verdict),
  cell: (group) => <GroupVerdict group={group} />,
};
