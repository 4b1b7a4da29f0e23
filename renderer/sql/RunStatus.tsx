import { formatBytes, formatDuration, plural } from '../../shared/format.ts';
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

export function RunStatus({ run }: { run: Run }) {
  const { state, status, rows, heading } = run;
  const pushedDown = [...new Set(heading?.scans.flatMap((scan) => scan.pushedDown))].join(', ');
  const rate =
    status && formatBytes(Math.round((status.scannedBytes * 1000) / Math.max(status.elapsedMs, 1)));
  return (
    <footer className="sql-status figure" aria-label="Query status">
      {state === 'running' && <progress aria-label="Progress" value={status?.fraction ?? 0} />}
      <Outcome run={run} />
      {(rows.length > 0 || state === 'done') && <span>{plural(rows.length, 'row')}</span>}
      {status && (
        <span>
          Read {plural(status.scannedRecords, 'record')}, {formatBytes(status.scannedBytes)}{' '}
          {state === 'running' ? `at ${rate}/s` : `in ${formatDuration(status.elapsedMs)}`}
        </span>
      )}
      {state === 'running' && status?.remainingMs != null && (
        <span>About {formatDuration(Math.max(1000, Math.round(status.remainingMs / 1000) * 1000))} left</span>
      )}
      <span className="grow" />
      {pushedDown && (
        <span className="truncate" title={`The scan left out all records but those ${pushedDown}`}>
          Only records {pushedDown}
        </span>
      )}
    </footer>
  );
}
