import { Contact } from 'lucide-react';
import type { Team } from '../../shared/contract/apps.ts';
import { useQuery } from '../api/use-query.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { None } from '../ui/values.tsx';
import { CONTACTS, ContactText, TeamLink } from './labels.tsx';

const COLUMNS: ArrayColumn<Team>[] = [
  {
    ...textColumn('name', 'Team', 'minmax(130px, 1fr)'),
    cell: ({ cluster, name }) => <TeamLink cluster={cluster} name={name} />,
  },
  ...CONTACTS.map(({ field, label }) => ({
    ...textColumn(field, label, 'minmax(140px, 1.4fr)'),
    cell: ({ [field]: text }: Team) => (text ? <ContactText text={text} /> : <None />),
  })),
  figureColumn('apps', 'Apps', 72),
  figureColumn('topics', 'Topics', 72),
  figureColumn('groups', 'Groups', 76),
];

export function Teams({ cluster }: { cluster: string | undefined }) {
  const { data: rows, problem } = useQuery('teams.list', { cluster });
  if (!rows) return <Pending problem={problem} />;
  if (rows.length === 0)
    return (
      <NoEdits cluster={cluster}>
        <EmptyState icon={Contact} title="No teams yet">
          A team appears once it owns a topic, a group or an application.
        </EmptyState>
      </NoEdits>
    );
  return (
    <ArrayTable label="Teams" columns={COLUMNS} rows={rows} onOpen={(team) => navigate(routeOf(team))} />
  );
}
