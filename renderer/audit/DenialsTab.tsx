import { ShieldX } from 'lucide-react';
import type { Denial } from '../../shared/contract/audit.ts';
import { useQuery } from '../api/use-query.ts';
import { inWords } from '../catalog/kinds.ts';
import { PrincipalLink } from '../catalog/links.tsx';
import { openTab } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Age } from '../ui/values.tsx';

const timeColumn = (key: 'firstSeen' | 'lastSeen', header: string): ArrayColumn<Denial> => ({
  ...textColumn(key, header, '100px'),
  cell: (row) => <Age time={row[key]} />,
});

const COLUMNS: ArrayColumn<Denial>[] = [
  {
    ...textColumn('principal', 'Principal', 'minmax(150px, 1.5fr)'),
    cell: ({ cluster, principal }) => <PrincipalLink cluster={cluster} name={principal} />,
  },
  { ...textColumn('operation', 'Operation', '120px'), cell: ({ operation }) => inWords(operation) },
  {
    ...textColumn('resource', 'Resource', 'minmax(180px, 2fr)'),
    cell: ({ resourceType, resource }) => (
      <span title={resource}>
        <span className="muted">{inWords(resourceType)}</span> {resource}
      </span>
    ),
  },
  { ...figureColumn('count', 'Times', 80), hint: 'Checks that were refused, not records' },
  timeColumn('lastSeen', 'Last'),
  { ...timeColumn('firstSeen', 'First'), optional: true },
  { ...textColumn('host', 'Host', 'minmax(100px, 1fr)'), optional: true },
  { ...textColumn('clientId', 'Client id', 'minmax(110px, 1fr)'), optional: true },
];

const SEEN_BY: ArrayColumn<Denial> = {
  id: 'instance',
  header: 'Seen by',
  width: '104px',
  cell: ({ instance }) => <span title={instance}>{instance ? 'The service' : 'This laptop'}</span>,
};

export function DenialsTab({ cluster }: { cluster: string }) {
  const { data: rows, problem } = useQuery('denials.list', { cluster });
  if (!rows) return <Pending problem={problem} />;
  const columns = rows.some(({ instance }) => instance) ? [...COLUMNS, SEEN_BY] : COLUMNS;
  if (rows.length > 0) return <ArrayTable label="Denials" columns={columns} rows={rows} />;
  return (
    <EmptyState
      icon={ShieldX}
      title="No denial is known"
      action={<Button onClick={() => openTab('logs')}>Ingest a log</Button>}
    >
      Only logs tell of refused access. Ingest an authorizer log or Ranger’s audit to see it here.
    </EmptyState>
  );
}
