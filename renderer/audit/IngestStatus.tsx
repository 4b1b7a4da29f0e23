import type { IngestProgress } from '../../shared/contract/audit.ts';
import { plural } from '../../shared/format.ts';
import { describeIngest } from '../../shared/wording/ingest.ts';
import { Progress } from '../act/Progress.tsx';
import type { Run } from '../api/use-run.ts';
import { Button } from '../ui/Button.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';

export function IngestStatus({
  run: { state, latest, problem, stop },
}: {
  run: Run<IngestProgress> & { stop: () => void };
}) {
  if (problem) return <ProblemNotice problem={problem} />;
  if (state === 'running')
    return (
      <div className="row">
        <div className="grow">
          <Progress fraction={latest?.share ?? null}>
            {plural(latest?.report.events ?? 0, 'event')} read
          </Progress>
        </div>
        <Button small onClick={stop}>
          Stop
        </Button>
      </div>
    );
  const goOn = 'Ingest it again to go on from here.';
  if (!latest) return state === 'stopped' && <Notice title="It was stopped.">{goOn}</Notice>;
  const [title, ...rest] = describeIngest(latest.report);
  return (
    <>
      <Notice tone={state === 'done' && latest.report.events > 0 ? 'ok' : 'neutral'} title={title}>
        {rest.join(' ')} {state === 'stopped' && `It was stopped. ${goOn}`}
      </Notice>
      {latest.report.warnings.map((warning) => (
        <ProblemNotice key={warning.message} tone="warning" problem={warning} />
      ))}
    </>
  );
}
