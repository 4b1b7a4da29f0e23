import type { Progress } from '../../shared/contract/messages.ts';
import { formatBytes, formatCompact, formatDuration, plural } from '../../shared/format.ts';
import { Status } from '../ui/Badge.tsx';
import { visible } from './lines.ts';

/** A rate over less time than this is mostly the time to connect. */
const STEADY_MS = 500;

interface ScanProgressProps {
  progress: Pick<Progress, 'scannedRecords' | 'scannedBytes' | 'elapsedMs' | 'remainingMs' | 'fraction'>;
  running: boolean;
  verb?: 'Searched' | 'Read';
}

/** How much a scan has read and how fast, for a status bar. */
export function ScanProgress({ progress, running, verb = 'Searched' }: ScanProgressProps) {
  const { scannedRecords, scannedBytes, elapsedMs, remainingMs, fraction } = progress;
  const parts = [
    `${verb} ${plural(scannedRecords, 'record')}, ${formatBytes(scannedBytes)}${running ? '' : ` in ${formatDuration(Math.round(elapsedMs))}`}`,
    running &&
      elapsedMs >= STEADY_MS &&
      `${formatCompact(Math.round((1000 * scannedRecords) / elapsedMs))} records/s`,
    running && remainingMs !== null && `${formatDuration(Math.ceil(remainingMs / 1000) * 1000)} left`,
  ];
  return (
    <>
      {running && <progress aria-label="Progress" value={fraction} />}
      <span className="truncate">{parts.filter(Boolean).join(' · ')}</span>
    </>
  );
}

/** What a search could not look into. */
export function Unsearched({ masked, undecoded }: { masked: string[]; undecoded: number }) {
  return (
    <>
      {masked.length > 0 && (
        <Status tone="neutral" title={masked.map(visible).join('\n')}>
          Not searched: {plural(masked.length, 'masked field')}
        </Status>
      )}
      {undecoded > 0 && (
        <Status
          tone="warning"
          title="Only their bytes were searched, and they have no fields for a condition."
        >
          {plural(undecoded, 'record')} could not be decoded
        </Status>
      )}
    </>
  );
}
