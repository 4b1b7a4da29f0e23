import { HeartPulse, Plus } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import { HISTORY_SPANS, type CheckStatus, type HistorySpan } from '../../shared/contract/quality.ts';
import { describeSpan } from '../../shared/wording/quality.ts';
import { useQuery } from '../api/use-query.ts';
import { useRun } from '../api/use-run.ts';
import { useKnowsEdits } from '../clusters/store.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Card, Scroll, Section, Toolbar } from '../ui/layout.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { CheckDialog } from './CheckDialog.tsx';
import { CheckRow } from './CheckRow.tsx';
import { RunButton, ScheduleSelect } from './controls.tsx';
import { Downstream } from './Downstream.tsx';
import { StripLegend } from './Strip.tsx';

const SPANS = HISTORY_SPANS.map((value) => ({ value, label: describeSpan(value) }));

export function QualityTab({ entity: { cluster, id, name: topic } }: { entity: Entity }) {
  const [span, setSpan] = useState<HistorySpan>('24h');
  const [dialog, setDialog] = useState<{ editing?: CheckStatus }>();
  const { data: checks, problem } = useQuery('quality.checks', { cluster, topic: id });
  const { data: history } = useQuery('quality.history', { cluster, topic: id, span }, { keepPrevious: true });
  const knowsEdits = useKnowsEdits(cluster);
  const run = useRun<'quality.run'>();
  const start = () => void run.start('quality.run', { cluster, topics: [id] });
  if (!checks) return <Pending problem={problem} />;

  const add = (
    <Button icon={Plus} variant={checks.length === 0 ? 'primary' : 'default'} onClick={() => setDialog({})}>
      Add a check…
    </Button>
  );
  return (
    <>
      {checks.length === 0 ? (
        <EmptyState
          icon={HeartPulse}
          title={knowsEdits ? 'This topic has no check' : 'No check is known here'}
          action={add}
        >
          {knowsEdits
            ? 'Say how fresh it must be, how many records it should get, that they fit its schema, or what a field may hold.'
            : 'The governance topic has not been read, so the team may have some.'}
        </EmptyState>
      ) : (
        <>
          <Toolbar>
            <RunButton run={run} label="Check now" onStart={start} />
            <ScheduleSelect cluster={cluster} topic={id} />
            <span className="grow" />
            {add}
          </Toolbar>
          {run.problem && <ProblemNotice banner problem={run.problem} />}
          <Scroll>
            <Section
              title="Checks"
              aside={<Segmented label="History" value={span} onChange={setSpan} options={SPANS} />}
            >
              <Card>
                <ul className="card-list quality-checks" aria-label="Checks">
                  {checks
                    .toSorted((a, b) => Number(b.state === 'breach') - Number(a.state === 'breach'))
                    .map((status) => (
                      <CheckRow
                        key={status.name}
                        status={status}
                        periods={history?.find(({ name }) => name === status.name)?.periods ?? []}
                        onEdit={() => setDialog({ editing: status })}
                        onApproved={start}
                      />
                    ))}
                </ul>
              </Card>
              <StripLegend />
            </Section>
            {checks.some(({ result }) => result?.state === 'breach') && (
              <Downstream cluster={cluster} id={id} />
            )}
          </Scroll>
        </>
      )}
      {dialog && (
        <CheckDialog
          cluster={cluster}
          topic={topic}
          checks={checks}
          editing={dialog.editing}
          onSaved={start}
          onClose={() => setDialog(undefined)}
        />
      )}
    </>
  );
}
