import type { Group, TopicDetail } from '../../shared/contract/catalog.ts';
import { nameColumn, OWNER_COLUMN } from '../catalog/entity-columns.tsx';
import { iconOf } from '../catalog/kinds.ts';
import { Absence } from '../clusters/Absence.tsx';
import {
  LAG_COLUMN,
  MEMBERS_COLUMN,
  STATE_COLUMN,
  TIME_LAG_COLUMN,
  VERDICT_COLUMN,
} from '../group/columns.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';

const COLUMNS: ArrayColumn<Group>[] = [
  nameColumn('Group'),
  OWNER_COLUMN,
  { ...VERDICT_COLUMN, hint: 'Of the whole group', optional: true },
  { ...LAG_COLUMN, header: 'Lag here', hint: 'On this topic alone' },
  { ...TIME_LAG_COLUMN, optional: true },
  { ...STATE_COLUMN, optional: true },
  MEMBERS_COLUMN,
];

export function Consumers({
  detail: { topic, consumers },
  maxRows,
}: {
  detail: TopicDetail;
  maxRows?: number;
}) {
  if (consumers.length > 0)
    return (
      <ArrayTable
        label="Consumers"
        columns={COLUMNS}
        rows={consumers}
        maxRows={maxRows}
        onOpen={(group) => navigate(routeOf(group))}
      />
    );
  return (
    <Absence cluster={topic.cluster} part="groups">
      <EmptyState icon={iconOf('group')} title="No visible group reads this topic">
        A client that uses no group, or a group that this login may not describe, would not show here.
      </EmptyState>
    </Absence>
  );
}
