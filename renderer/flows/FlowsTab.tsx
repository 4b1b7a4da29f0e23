import { GitCompareArrows, Workflow } from 'lucide-react';
import type { Flow } from '../../shared/contract/flows.ts';
import { plural } from '../../shared/format.ts';
import { describeFieldFlow, labelOf } from '../../shared/wording/topology.ts';
import { Progress } from '../act/Progress.tsx';
import { api } from '../api/client.ts';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { GradeBadge } from '../evidence/labels.tsx';
import { report } from '../metadata/edit.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';

const STATES = ['feeds', 'possible', 'ruled-out'];

const endColumn = (end: 'from' | 'to', header: string): ArrayColumn<Flow> => ({
  id: end,
  header,
  width: 'minmax(150px, 1.2fr)',
  sortBy: (flow) => labelOf(flow[end]),
  cell: (flow) => <span title={flow[end]}>{labelOf(flow[end])}</span>,
});

function Decide({ cluster, flow: { from, to, decided } }: { cluster: string; flow: Flow }) {
  const button = (label: string, feeds: boolean | null) => (
    <TaskButton
      small
      variant="ghost"
      task={async () => report(await api.call('flows.set', { cluster, from, to, feeds }), 'Flow set')}
    >
      {label}
    </TaskButton>
  );
  return (
    <span className="row tight">
      {decided ? (
        button('Take back', null)
      ) : (
        <>
          {button('It does', true)}
          {button('It does not', false)}
        </>
      )}
    </span>
  );
}

const columnsFor = (cluster: string): ArrayColumn<Flow>[] => [
  endColumn('from', 'Input'),
  endColumn('to', 'Output'),
  {
    id: 'state',
    header: 'Link',
    width: '140px',
    sortBy: ({ state }) => STATES.indexOf(state),
    cell: ({ state, grade, evidence }) =>
      state === 'feeds' && grade ? (
        <span
          className="row"
          title={evidence
            .map(({ source, detail }) => [source, ...Object.values(detail ?? {})].join(', '))
            .join('\n')}
        >
          feeds <GradeBadge grade={grade} />
        </span>
      ) : (
        <span className="muted">{state.replace('-', ' ')}</span>
      ),
  },
  {
    id: 'fields',
    header: 'Fields',
    width: 'minmax(160px, 2fr)',
    cell: ({ fields }) => (
      <span className="soft" title={fields.map(describeFieldFlow).join('\n')}>
        {fields.map(describeFieldFlow).join(', ')}
      </span>
    ),
  },
  {
    id: 'decide',
    header: 'Does it feed it?',
    width: '170px',
    cell: (flow) => <Decide cluster={cluster} flow={flow} />,
  },
];

export function FlowsTab({ cluster, app }: { cluster: string; app: string }) {
  const { data, problem } = useQuery('flows.list', { cluster, app });
  const run = useRun<'flows.infer'>();
  if (!data) return <Pending problem={problem} />;
  if (data.flows.length === 0)
    return (
      <EmptyState icon={Workflow} title="Nothing flows through it">
        A flow needs both an input and an output.
      </EmptyState>
    );
  const { done = 0, total = 0, links = null, problems = [] } = run.latest ?? {};
  return (
    <>
      <Toolbar>
        <span className="soft grow">
          Which input feeds which output. A pair is only possible until something shows it.
        </span>
        {run.running ? (
          <>
            <Progress fraction={total ? done / total : null}>
              Sampled {done} of {plural(total, 'topic')}
            </Progress>
            <Button onClick={run.stop}>Stop</Button>
          </>
        ) : (
          <Button
            icon={GitCompareArrows}
            title="Reads recent records on both sides. No value is kept."
            onClick={() => void run.start('flows.infer', { cluster, app })}
          >
            Compare samples
          </Button>
        )}
      </Toolbar>
      {links !== null && (
        <Notice banner title={`The samples show ${plural(links, 'link')}.`}>
          A pair that they do not show may still exist.
        </Notice>
      )}
      {[...problems, ...(run.problem ? [run.problem] : [])].map((each) => (
        <ProblemNotice key={each.message} banner tone="warning" problem={each} />
      ))}
      <ArrayTable label="Flows" columns={columnsFor(cluster)} rows={data.flows} />
      {data.omitted > 0 && <p className="footnote">{plural(data.omitted, 'more pair')} left out.</p>}
    </>
  );
}
