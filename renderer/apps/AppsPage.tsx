import { AppWindow, FileUp, Plus } from 'lucide-react';
import { useState } from 'react';
import type { AppRow } from '../../shared/contract/apps.ts';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { nameColumn, TAGS_COLUMN } from '../catalog/entity-columns.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters } from '../clusters/store.ts';
import { GradeBadge } from '../evidence/labels.tsx';
import { Lag } from '../group/labels.tsx';
import { LagByOwner } from '../group/LagByOwner.tsx';
import { NoEdits } from '../metadata/absence.tsx';
import { useMineColumn } from '../personal/labels.tsx';
import { useMineFirst } from '../personal/store.ts';
import { navigate, routeOf, openTab } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Page, Tabs, Toolbar } from '../ui/layout.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { None } from '../ui/values.tsx';
import { Inbox } from './Inbox.tsx';
import { AppHealth, TeamLink } from './labels.tsx';
import { RegisterDialog, reportRegistered } from './RegisterDialog.tsx';
import { AllowedHosts } from './Runners.tsx';
import { Teams } from './Teams.tsx';

const countColumn = (key: 'inputs' | 'outputs', header: string): ArrayColumn<AppRow> => ({
  id: key,
  header,
  width: '76px',
  numeric: true,
  optional: true,
  sortBy: (row) => row[key].length,
  cell: (row) => <span title={row[key].join('\n')}>{row[key].length || <None />}</span>,
});

export const APP_COLUMNS: ArrayColumn<AppRow>[] = [
  nameColumn<AppRow>('Application', ({ registered, grade }) => !registered && <GradeBadge grade={grade} />),
  {
    ...textColumn('owner', 'Owner', 'minmax(110px, 1fr)'),
    cell: ({ cluster, owner }) => (owner === null ? <None /> : <TeamLink cluster={cluster} name={owner} />),
  },
  textColumn('environment', 'Environment', 'minmax(100px, 1fr)'),
  {
    ...textColumn('health', 'Health', '100px'),
    cell: (row) => <AppHealth state={row.health} reason={row.healthReason} />,
  },
  {
    ...figureColumn('lag', 'Lag', 112),
    cell: (row) => (row.groups.length === 0 ? <None /> : <Lag {...row} />),
  },
  countColumn('inputs', 'Inputs'),
  countColumn('outputs', 'Outputs'),
  { ...textColumn('type', 'Type', 'minmax(100px, 1fr)'), optional: true },
  { ...textColumn('version', 'Version', '80px'), optional: true },
  { ...TAGS_COLUMN, width: 'minmax(110px, 1.2fr)', optional: true },
];

function Apps({ cluster }: { cluster: string | undefined }) {
  const [query, setQuery] = useState('');
  const { data, problem } = useQuery('apps.list', { cluster, query }, { keepPrevious: true });
  const rows = useMineFirst(data);
  const marks = useMineColumn();
  return (
    <>
      <Toolbar>
        <Filter
          label="Filter applications"
          placeholder="Filter, or owner: env: tag: type: health:"
          value={query}
          onChange={setQuery}
        />
      </Toolbar>
      {!rows ? (
        <Pending problem={problem} />
      ) : rows.length > 0 ? (
        <ArrayTable
          label="Applications"
          columns={[...marks, ...APP_COLUMNS]}
          rows={rows}
          onOpen={(app) => navigate(routeOf(app))}
        />
      ) : query ? (
        <NoMatch noun="application" onClear={() => setQuery('')} />
      ) : (
        <NoEdits cluster={cluster}>
          <EmptyState
            icon={AppWindow}
            title="No application is known yet"
            action={<Button onClick={() => openTab('inbox')}>Open the inbox</Button>}
          >
            Kafka does not know what an application is. Register one, confirm a suggestion in the inbox, or
            add a source.
          </EmptyState>
        </NoEdits>
      )}
    </>
  );
}

async function registerFile(cluster: string): Promise<void> {
  const chosen = await window.desktop.chooseFile();
  if (chosen) reportRegistered(await api.call('apps.registerFile', { cluster, file: chosen.ticket }));
}

export function AppsPage({ tab }: { tab?: string }) {
  const scope = useClusters((state) => state.scope);
  const target = useClusters(
    ({ clusters }) => scope ?? (clusters?.length === 1 ? clusters[0]?.name : undefined),
  );
  const [registering, setRegistering] = useState(false);
  const inbox = useQuery('inbox.list', { cluster: scope });
  const needsCluster = { disabled: !target, title: target ? undefined : 'Choose a cluster first' };
  return (
    <Page
      title="Applications"
      icon={AppWindow}
      actions={
        <>
          <ScopeSelect />
          <TaskButton icon={FileUp} {...needsCluster} task={async () => target && registerFile(target)}>
            From a file…
          </TaskButton>
          <Button icon={Plus} variant="primary" {...needsCluster} onClick={() => setRegistering(true)}>
            Register…
          </Button>
        </>
      }
    >
      <Tabs
        open={tab}
        tabs={[
          { id: 'apps', label: 'Applications', content: <Apps cluster={scope} /> },
          {
            id: 'inbox',
            label: 'Inbox',
            count: inbox.data?.filter(({ dismissed }) => !dismissed).length || null,
            content: <Inbox cluster={scope} {...inbox} />,
          },
          { id: 'teams', label: 'Teams', content: <Teams cluster={scope} /> },
          {
            id: 'lag',
            label: 'Lag by team',
            content: target ? (
              <LagByOwner cluster={target} />
            ) : (
              <EmptyState icon={AppWindow} title="Choose a cluster" action={<ScopeSelect />}>
                Lag is added up for one cluster at a time.
              </EmptyState>
            ),
          },
          { id: 'hosts', label: 'Health checks', content: <AllowedHosts /> },
        ]}
      />
      {registering && target && <RegisterDialog cluster={target} onClose={() => setRegistering(false)} />}
    </Page>
  );
}
