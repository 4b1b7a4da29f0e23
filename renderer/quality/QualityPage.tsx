import { HeartPulse } from 'lucide-react';
import { useState } from 'react';
import type { TopicQuality } from '../../shared/contract/quality.ts';
import { QUALITY_STATES } from '../../shared/contract/topology.ts';
import { formatCount } from '../../shared/format.ts';
import { STATE_LABELS } from '../../shared/wording/quality.ts';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { NoEdits } from '../metadata/absence.tsx';
import { useMineColumn } from '../personal/labels.tsx';
import { useMineFirst } from '../personal/store.ts';
import { navigate, openTab, type GovernRoute, type Route } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Segmented } from '../ui/inputs.tsx';
import { Page, Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { None } from '../ui/values.tsx';
import { RunButton, ScheduleSelect } from './controls.tsx';
import { Checked, StateBadge } from './labels.tsx';

const routeTo = ({ cluster, name }: TopicQuality): Route => ({
  page: 'topic',
  cluster,
  name,
  tab: 'quality',
});

const COLUMNS: ArrayColumn<TopicQuality>[] = [
  {
    id: 'state',
    header: 'State',
    width: '122px',
    sortBy: ({ state }) => QUALITY_STATES.indexOf(state),
    cell: ({ state }) => <StateBadge state={state} />,
  },
  {
    ...textColumn('name', 'Topic', 'minmax(140px, 1.2fr)'),
    cell: (row) => <Link to={routeTo(row)}>{row.name}</Link>,
  },
  { ...textColumn('owner', 'Owner', 'minmax(90px, 0.6fr)'), cell: ({ owner }) => owner ?? <None /> },
  {
    id: 'breaches',
    header: 'Failing',
    width: '80px',
    numeric: true,
    sortBy: ({ breaches }) => breaches,
    cell: ({ breaches, checks }) => (breaches > 0 ? `${breaches} of ${checks}` : <None />),
  },
  {
    id: 'reason',
    header: 'Result',
    width: 'minmax(200px, 3.4fr)',
    cell: ({ reason }) => (
      <span className="soft" title={reason}>
        {reason}
      </span>
    ),
  },
  {
    ...textColumn('checkedAt', 'Checked', 'minmax(110px, 0.8fr)'),
    cell: ({ checkedAt, by }) => (checkedAt === null ? <None /> : <Checked checkedAt={checkedAt} by={by} />),
  },
];

function Topics({ topics, chosen }: { topics: TopicQuality[]; chosen: string }) {
  const [query, setQuery] = useState('');
  const columns = [...useMineColumn(), ...COLUMNS, ...(useHasSeveralClusters() ? [CLUSTER_COLUMN] : [])];
  const byState = Map.groupBy(topics, ({ state }): string => state);
  const states = QUALITY_STATES.filter((state) => byState.has(state) || state === chosen).map((value) => ({
    value,
    label: `${STATE_LABELS[value]} ${formatCount(byState.get(value)?.length ?? 0)}`,
  }));
  const wanted = query.trim().toLowerCase();
  const rows = (chosen === 'all' ? topics : (byState.get(chosen) ?? [])).filter(({ name, owner, tags }) =>
    [name, owner, ...tags].some((text) => text?.toLowerCase().includes(wanted)),
  );
  return (
    <>
      <Toolbar>
        <Filter label="Filter by topic, owner or tag" value={query} onChange={setQuery} />
        <Segmented
          label="State"
          value={chosen}
          onChange={openTab}
          options={[{ value: 'all', label: `All ${formatCount(topics.length)}` }, ...states]}
        />
        <span className="grow" />
        <ScheduleSelect cluster={useClusters(({ scope }) => scope)} />
      </Toolbar>
      {rows.length > 0 ? (
        <ArrayTable
          label="Topics with checks"
          columns={columns}
          rows={rows}
          onOpen={(row) => navigate(routeTo(row))}
        />
      ) : (
        <NoMatch
          noun="topic"
          onClear={() => {
            setQuery('');
            openTab('all');
          }}
        />
      )}
    </>
  );
}

export function QualityPage({ tab = 'all' }: GovernRoute) {
  const cluster = useClusters(({ scope }) => scope);
  const { data, problem } = useQuery('quality.topics', { cluster });
  const topics = useMineFirst(data);
  const run = useRun<'quality.run'>();
  return (
    <Page
      title="Quality"
      icon={HeartPulse}
      actions={
        <>
          <ScopeSelect />
          {Boolean(topics?.length) && (
            <RunButton
              run={run}
              label="Check all now"
              onStart={() => void run.start('quality.run', { cluster })}
            />
          )}
        </>
      }
    >
      {run.problem && <ProblemNotice banner problem={run.problem} />}
      {!topics ? (
        <Pending problem={problem} />
      ) : topics.length > 0 ? (
        <Topics topics={topics} chosen={tab} />
      ) : (
        <NoEdits cluster={cluster}>
          <EmptyState
            icon={HeartPulse}
            title="No visible topic has a check"
            action={<Button onClick={() => navigate({ page: 'topics' })}>Choose a topic</Button>}
          >
            Add checks on a topic’s Quality tab, or give every topic with a tag the same ones with a High SLA
            policy.
          </EmptyState>
        </NoEdits>
      )}
    </Page>
  );
}
