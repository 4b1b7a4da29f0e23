import { Download, Upload } from 'lucide-react';
import { useState } from 'react';
import { describeAtlasProgress } from '../../shared/wording/atlas.ts';
import type { AtlasReport } from '../../shared/contract/atlas.ts';
import type { Endpoint } from '../../shared/contract/endpoints.ts';
import { Progress } from '../act/Progress.tsx';
import { useRun } from '../api/use-run.ts';
import { Button } from '../ui/Button.tsx';
import { Section } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Outcome } from './Outcome.tsx';

/** An import or a push, each previewed first. */
export function Transfer({ endpoint: { cluster, name, atlas } }: { endpoint: Endpoint }) {
  const { state, running, latest, problem, start, stop } = useRun<'atlas.import' | 'atlas.push'>();
  const [writesToAtlas, setWritesToAtlas] = useState(false);
  function begin(direction: AtlasReport['direction'], dryRun: boolean): void {
    setWritesToAtlas(direction === 'push' && !dryRun);
    void start(`atlas.${direction}`, { cluster, name, dryRun });
  }
  const report = latest?.report;
  const stays = writesToAtlas ? 'What Atlas took stays there. Push again to finish.' : 'Nothing was changed.';
  return (
    <Section
      title={`Import from ${name}, or push to it`}
      aside={
        <span className="row">
          <Button small icon={Download} disabled={running} onClick={() => begin('import', true)}>
            Preview an import
          </Button>
          <Button small icon={Upload} disabled={running} onClick={() => begin('push', true)}>
            Preview a push
          </Button>
        </span>
      }
    >
      <div className="stack">
        {state === 'idle' && (
          <p className="soft">
            In the namespace {atlas?.namespace ?? 'primary'}, an import takes in Atlas’s tags, descriptions,
            owners, terms and lineage; a person’s decision outranks them. A push writes this catalog to Atlas,
            and leaves what others made there.
          </p>
        )}
        {running && !report && (
          <div className="row">
            <div className="grow">
              <Progress fraction={latest?.total ? latest.done / latest.total : null}>
                {latest ? describeAtlasProgress(latest) : 'Connecting…'}
              </Progress>
            </div>
            <Button small onClick={stop}>
              Stop
            </Button>
          </div>
        )}
        {problem && (
          <ProblemNotice
            problem={{ ...problem, remedy: `${problem.remedy} ${writesToAtlas ? '' : stays}` }}
          />
        )}
        {state === 'stopped' && !report && <Notice title="It was stopped.">{stays}</Notice>}
        {report && (
          <Outcome
            report={report}
            action={
              report.dryRun &&
              report.changes.length > 0 && (
                <Button small variant="primary" onClick={() => begin(report.direction, false)}>
                  {report.direction === 'push' ? 'Push to Atlas' : 'Import'}
                </Button>
              )
            }
          />
        )}
      </div>
    </Section>
  );
}
