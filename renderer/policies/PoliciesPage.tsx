import { Plus, Scale } from 'lucide-react';
import type { Policy } from '../../shared/contract/policies.ts';
import { ACTION_NAMES, specOf } from '../../shared/policies/actions.ts';
import { lastRunOf, statusWords, whereItRuns } from '../../shared/policies/wording.ts';
import { useQuery } from '../api/use-query.ts';
import { useOneCluster } from '../clusters/ClusterSelect.tsx';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { Tag } from '../metadata/labels.tsx';
import { navigate, type GovernRoute } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Page, Tabs } from '../ui/layout.tsx';
import { Age, None } from '../ui/values.tsx';
import { PolicyStatus } from './labels.tsx';
import { openEditor } from './open-editor.tsx';
import { PolicyLog } from './PolicyLog.tsx';

const COLUMNS: ArrayColumn<Policy>[] = [
  textColumn('name', 'Name', 'minmax(150px, 1.4fr)'),
  CLUSTER_COLUMN,
  {
    id: 'tag',
    header: 'When tagged',
    width: 'minmax(110px, 1fr)',
    sortBy: ({ tag }) => tag,
    cell: ({ tag }) => (tag ? <Tag tag={tag} /> : <None />),
  },
  {
    id: 'action',
    header: 'Does',
    width: 'minmax(150px, 1fr)',
    sortBy: ({ action }) => action,
    cell: ({ action, sentence }) =>
      action ? <span title={sentence ?? undefined}>{specOf(action).label}</span> : <None />,
  },
  {
    id: 'status',
    header: 'Here',
    width: '150px',
    sortBy: statusWords,
    cell: (policy) => <PolicyStatus policy={policy} />,
  },
  {
    id: 'runners',
    header: 'Runs on',
    width: 'minmax(130px, 1.4fr)',
    sortBy: whereItRuns,
    cell: (policy) => (
      <span
        className={policy.runners.length === 0 && !policy.service ? 'muted' : undefined}
        title={whereItRuns(policy)}
      >
        {whereItRuns(policy)}
      </span>
    ),
  },
  {
    id: 'lastRun',
    header: 'Last run',
    width: '100px',
    sortBy: lastRunOf,
    cell(policy) {
      const time = lastRunOf(policy);
      return time ? <Age time={time} /> : <None />;
    },
  },
  { ...figureColumn('tagged', 'Tagged', 80), optional: true },
];

function NoPolicies({ cluster }: { cluster: string }) {
  return (
    <NoEdits cluster={cluster}>
      <EmptyState
        icon={Scale}
        title="The team has no policy yet"
        action={
          <div className="policy-kinds">
            {ACTION_NAMES.map((action) => (
              <button key={action} type="button" onClick={() => openEditor({ cluster, action })}>
                <strong>{specOf(action).label}</strong>
                <span className="soft">{specOf(action).summary}</span>
              </button>
            ))}
          </div>
        }
      >
        A policy says: when something has this tag, do that. It runs only on the computers where it is
        approved.
      </EmptyState>
    </NoEdits>
  );
}

export function PoliciesPage({ tab }: GovernRoute) {
  const scope = useClusters((state) => state.scope);
  const cluster = useOneCluster() ?? '';
  const several = useHasSeveralClusters();
  const { data, problem } = useQuery('policies.list', { cluster: scope });
  const list = !data ? (
    <Pending problem={problem} />
  ) : data.length === 0 ? (
    <NoPolicies cluster={cluster} />
  ) : (
    <ArrayTable
      label="Policies"
      rows={data}
      columns={COLUMNS.filter(({ id }) => several || id !== 'cluster')}
      onOpen={(policy) => navigate({ page: 'policy', cluster: policy.cluster, name: policy.name })}
    />
  );
  return (
    <Page
      title="Policies"
      icon={Scale}
      actions={
        <>
          <ScopeSelect />
          <Button icon={Plus} onClick={() => openEditor({ cluster })}>
            Add a policy…
          </Button>
        </>
      }
    >
      <Tabs
        open={tab}
        tabs={[
          { id: 'policies', label: 'Policies', count: data?.length || null, content: list },
          { id: 'log', label: 'Log', content: <PolicyLog cluster={scope} /> },
        ]}
      />
    </Page>
  );
}
