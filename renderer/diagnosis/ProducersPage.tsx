import { Radar, Send } from 'lucide-react';
import { useState } from 'react';
import type { Writer } from '../../shared/contract/diagnosis.ts';
import { formatCount, formatDuration } from '../../shared/format.ts';
import { formatByteRate, formatChange } from '../../shared/wording/producer.ts';
import { Progress } from '../act/Progress.tsx';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { TopicLink } from '../catalog/links.tsx';
import { Absence } from '../clusters/Absence.tsx';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useClusters, useHasSeveralClusters } from '../clusters/store.ts';
import { APP_COLUMN, OWNER_COLUMN, PRODUCER_COLUMN, producerRoute } from '../producers/columns.tsx';
import { navigate, openTab } from '../shell/navigation.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter, Segmented } from '../ui/inputs.tsx';
import { Page, Toolbar } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Age } from '../ui/values.tsx';
import { FindingBadges } from './labels.tsx';
import { WatchStatus } from './WatchStatus.tsx';

const RANKINGS = [
  { value: 'currentBytesPerSecond', label: 'Rate' },
  { value: 'change', label: 'Change' },
  { value: 'silentMs', label: 'Silence' },
];

const COLUMNS: ArrayColumn<Writer>[] = [
  {
    ...textColumn('topic', 'Topic', 'minmax(160px, 1.6fr)'),
    cell: ({ cluster, topic }) => <TopicLink cluster={cluster} name={topic} />,
  },
  { ...PRODUCER_COLUMN, width: '80px' },
  APP_COLUMN,
  { ...OWNER_COLUMN, optional: true },
  figureColumn('currentBytesPerSecond', 'Rate', 92, formatByteRate),
  {
    ...figureColumn('change', 'Change', 84, formatChange),
    hint: 'Against its own usual rate. Unknown until it has some history.',
    // A fall to a tenth ranks with a rise to ten times.
    sortBy: ({ change }) => (change === null ? null : Math.abs(Math.log(Math.max(change, 1e-6)))),
  },
  figureColumn('silentMs', 'Silent for', 92, formatDuration),
  {
    id: 'findings',
    header: 'Findings',
    width: 'minmax(130px, 1.3fr)',
    sortBy: ({ findings }) => -findings.length,
    cell: FindingBadges,
  },
  {
    id: 'surveyedAt',
    header: 'Read',
    width: '84px',
    optional: true,
    cell: ({ surveyedAt }) => (
      <span className="muted">
        <Age time={surveyedAt} />
      </span>
    ),
  },
];

export function ProducersPage({ tab = 'currentBytesPerSecond' }: { tab?: string }) {
  const cluster = useClusters((state) => state.scope);
  const showsClusters = useHasSeveralClusters() && !cluster;
  const [text, setText] = useState('');
  const { data, problem } = useQuery('writers.list', { cluster });
  const survey = useRun<'writers.survey'>();
  const rows = data?.filter(({ topic, app, owner, clientId }) =>
    [topic, app, owner, clientId].some((each) => each?.toLowerCase().includes(text.toLowerCase())),
  );
  const { done = 0, total = 0 } = survey.latest ?? {};
  return (
    <Page
      title="Producers"
      icon={Send}
      actions={
        <>
          <ScopeSelect />
          {survey.running ? (
            <Button onClick={survey.stop}>Stop</Button>
          ) : (
            <Button icon={Radar} onClick={() => void survey.start('writers.survey', { cluster })}>
              Survey all topics
            </Button>
          )}
        </>
      }
    >
      <Toolbar>
        <Filter
          label="Filter producers"
          placeholder="Filter by topic, application or owner"
          value={text}
          onChange={setText}
        />
        <span className="muted">Rank by</span>
        <Segmented label="Rank by" value={tab} options={RANKINGS} onChange={openTab} />
        <span className="grow" />
        {survey.running && (
          <Progress fraction={total ? done / total : null}>
            {formatCount(done)} of {formatCount(total)} topics
          </Progress>
        )}
      </Toolbar>
      {survey.problem && <ProblemNotice banner problem={survey.problem} />}
      {data?.length && data.every(({ app }) => app === null) ? (
        <Notice
          banner
          tone="accent"
          title="No producer has a name yet."
          action={
            <Button small onClick={() => navigate({ page: 'apps', tab: 'inbox' })}>
              Name them
            </Button>
          }
        >
          Kafka does not record who writes. Say once which application has a login, and the whole team sees
          it.
        </Notice>
      ) : null}
      {!rows ? (
        <Pending problem={problem} />
      ) : rows.length > 0 ? (
        <ArrayTable
          key={tab}
          label="Producers"
          columns={showsClusters ? [CLUSTER_COLUMN, ...COLUMNS] : COLUMNS}
          rows={rows}
          initialSort={{ by: tab, descending: true }}
          onOpen={(row) => navigate(producerRoute(row))}
        />
      ) : text ? (
        <NoMatch noun="producer" onClear={() => setText('')} />
      ) : (
        <Absence cluster={cluster} part="topics">
          <EmptyState icon={Send} title="No producer has been seen yet">
            A survey reads the latest batches of each topic that is being written.
          </EmptyState>
        </Absence>
      )}
      <WatchStatus cluster={cluster} />
    </Page>
  );
}
