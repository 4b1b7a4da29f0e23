import type { ReactNode } from 'react';
import { plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { ScanProgress, Unsearched } from '../messages/ScanProgress.tsx';
import { Status } from '../ui/Badge.tsx';
import { maskedIn, type SearchState } from './run.ts';

export function SearchStatus({ state, children }: { state: SearchState; children: ReactNode }) {
  const { rows, topics, status, activity } = state;
  const running = activity === 'running';
  const share = `${Math.floor((status?.fraction ?? 0) * 100)}%`;
  return (
    <footer className="status-bar figure" aria-label="Search status">
      {running && <Status tone="accent">Reading {share}</Status>}
      {activity === 'stopped' && <Status tone="warning">Stopped at {share}</Status>}
      {status && <span>{plural(rows.length, 'match', 'matches')}</span>}
      {status && <ScanProgress progress={status} running={running} />}
      <span className="grow" />
      <Unsearched masked={maskedIn(topics)} undecoded={sumOf(topics, (each) => each.undecoded)} />
      {children}
    </footer>
  );
}
