import { FileCode, Workflow } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { FlinkJob } from '../../shared/contract/flink.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { navigate } from '../shell/navigation.ts';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Switch } from '../ui/inputs.tsx';
import { Page, Scroll } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import { TaskButton } from '../ui/TaskButton.tsx';
import { draftOf, specOf } from './draft.ts';
import { JobForm } from './JobForm.tsx';
import { JobsCrumb, routeToJob } from './labels.tsx';
import { ScriptView } from './ScriptView.tsx';

/** A preview asks the brokers. */
const TYPING_PAUSE_MS = 400;

export function NewJobPage({
  cluster,
  query,
  earlier,
}: {
  cluster: string;
  query?: string;
  earlier?: FlinkJob;
}) {
  const [draft, setDraft] = useState(() => draftOf(query, earlier));
  const [settled, setSettled] = useState(draft);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);
  const spec = specOf(settled);
  const preview = useQuery('flink.preview', spec && { cluster, spec }, { keepPrevious: true });
  const script = preview.data;
  const isCurrent = JSON.stringify(preview.answered?.spec) === JSON.stringify(specOf(draft));
  const [confirmed, setConfirmed] = useState<string[]>([]);
  const isConfirmed = script?.unmasks.every((path) => confirmed.includes(path)) ?? false;

  async function create(): Promise<void> {
    if (spec && (await act('flink.create', { cluster, spec, replace: Boolean(earlier), unmask: confirmed })))
      navigate(routeToJob({ cluster, name: spec.name }), { replace: true });
  }

  return (
    <Page
      title={earlier ? `Make ${earlier.name} again` : 'New job'}
      icon={Workflow}
      crumbs={<JobsCrumb cluster={cluster} />}
      actions={
        <>
          <span className="muted">This starts nothing.</span>
          <TaskButton variant="primary" disabled={!isCurrent || !isConfirmed} task={create}>
            {earlier ? 'Replace in the catalog' : 'Add to the catalog'}
          </TaskButton>
        </>
      }
    >
      <div className="flink-split">
        <div className="flink-form" role="group" aria-label="The job">
          <JobForm cluster={cluster} draft={draft} onChange={setDraft} isAgain={Boolean(earlier)} />
        </div>
        {!spec ? (
          <EmptyState icon={FileCode} title="The script appears here">
            Give the job a name, and say what it reads{draft.kind !== 'detect' && ' and writes'}.
          </EmptyState>
        ) : !script ? (
          <Pending problem={preview.problem} />
        ) : (
          <Scroll>
            <div className="flink-stack">
              {script.unmasks.length > 0 && (
                <Notice
                  tone="danger"
                  title={`It lays open masked fields: ${script.unmasks.join(', ')}.`}
                  action={
                    <Switch checked={isConfirmed} onChange={(on) => setConfirmed(on ? script.unmasks : [])}>
                      Allow it
                    </Switch>
                  }
                >
                  Tag them in the target, and test none of them. Otherwise the activity log records that you
                  allowed it.
                </Notice>
              )}
              <ScriptView script={script} />
            </div>
          </Scroll>
        )}
      </div>
    </Page>
  );
}
