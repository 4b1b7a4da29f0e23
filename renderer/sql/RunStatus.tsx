import type { ReactNode } from 'react';
import { plural } from '../../shared/format.ts';
import { ScanProgress } from '../messages/ScanProgress.tsx';
import { Status } from '../ui/Badge.tsx';
import type { Run } from './store.ts';

function Outcome({ run: { state, status, gaps } }: { run: Run }) {
  const share = `${Math.floor((status?.fraction ?? 0) * 100)}%`;
  if (state === 'failed') return <Status tone="danger">Failed</Status>;
  if (state === 'stopped')
    return <Status tone="warning">Stopped{status?.phase === 'reading' && ` at ${share}`}</Status>;
  if (state === 'running')
    return <Status tone="accent">{status?.phase === 'computing' ? 'Computing' : `Reading ${share}`}</Status>;
  return state === 'full' || gaps.length > 0 ? (
    <Status tone="warning">Incomplete</Status>
  ) : (
    <Status tone="ok">Done</Status>
  );
}

export function RunStatus({ run, children }: { run: Run; children: ReactNode }) {
  const { state, status, rows, heading } = run;
  const pushedDown = [...new Set(heading?.scans.flatMap((scan) => scan.pushedDown))].join(', ');
  return (
    <footer className="status-bar figure" aria-label="Query status">
      <Outcome run={run} />
      {(rows.length > 0 || state === 'done') && <span>{plural(rows.length, 'row')}</span>}
      {status && <ScanProgress verb="Read" progress={status} running={state === 'running'} />}
      <span className="grow" />
      {pushedDown && (
        <span className="truncate" title={`The scan left out all records but those ${pushedDown}`}>
          Only records {pushedDown}
        </span>
      )}
      {children}
    </footer>
  );
}
