import type { Connector } from '../../shared/contract/connect.ts';
import { useQuery } from '../api/use-query.ts';
import { AppLink } from '../apps/labels.tsx';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Status, type Tone } from '../ui/Badge.tsx';
import { actionsColumn, textColumn } from '../ui/columns.tsx';
import { StaleNotice } from '../ui/Notice.tsx';
import { ConnectorActions } from '../changes/connector-dialogs.tsx';

const TONES: Record<string, Tone> = {
  RUNNING: 'ok',
  FAILED: 'danger',
  UNASSIGNED: 'warning',
  RESTARTING: 'warning',
};

const STATE_COLUMN: ArrayColumn<{ state: string; error: string | null }> = {
  ...textColumn('state', 'State', '110px'),
  cell: ({ state, error }) => (
    <Status tone={TONES[state] ?? 'neutral'} title={error ?? undefined}>
      {state.toLowerCase()}
    </Status>
  ),
};

const COLUMNS: ArrayColumn<Connector>[] = [
  {
    ...textColumn('name', 'Connector', 'minmax(160px, 2fr)'),
    cell: ({ cluster, name }) => <AppLink cluster={cluster} name={name} />,
  },
  textColumn('type', 'Type', '80px'),
  STATE_COLUMN,
  {
    id: 'tasks',
    header: 'Tasks running',
    width: '110px',
    numeric: true,
    cell: ({ tasks }) => `${tasks.filter(({ state }) => state === 'RUNNING').length} of ${tasks.length}`,
  },
  {
    ...textColumn('plugin', 'Plugin', 'minmax(160px, 2fr)'),
    cell: ({ plugin }) => <span title={plugin ?? undefined}>{plugin?.split('.').at(-1)}</span>,
  },
  { ...textColumn('endpoint', 'On', 'minmax(90px, 1fr)'), optional: true },
  actionsColumn(100, (connector) => <ConnectorActions connector={connector} />),
];

const TASK_COLUMNS = [
  textColumn('name', 'Task', '110px'),
  STATE_COLUMN,
  textColumn('worker', 'Worker', 'minmax(130px, 1fr)'),
  textColumn('error', 'Failed with', 'minmax(160px, 2fr)'),
];

export const Connectors = ({ connectors }: { connectors: Connector[] }) => (
  <ArrayTable label="Connectors" columns={COLUMNS} rows={connectors} maxRows={16} />
);

export function ConnectNotice({ connector: { cluster, endpoint, checkedAt } }: { connector: Connector }) {
  const problem = useQuery('endpoints.list', { cluster }).data?.find(
    ({ name }) => name === endpoint,
  )?.problem;
  return problem && <StaleNotice problem={problem} readAt={checkedAt} />;
}

export const ConnectorTasks = ({ connector }: { connector: Connector }) => (
  <ArrayTable
    label="Tasks"
    columns={TASK_COLUMNS}
    rows={[
      { ...connector, name: 'Connector' },
      ...connector.tasks.map((task) => ({ ...task, name: `Task ${task.id}` })),
    ]}
    maxRows={8}
  />
);
