import { once } from 'node:events';
import type { Progress } from '../../../shared/contract/messages.ts';
import { formatBytes, formatDuration, plural } from '../../../shared/format.ts';
import { problem } from '../../../shared/problem.ts';
import type { Output } from '../output.ts';

/** What a shell reports for a program that Ctrl+C ended. */
export const EXIT_INTERRUPTED = 130;

/** Waiting here is what stops the engine from reading ahead of a slow pipe. */
export async function writeLines(lines: string[], signal: AbortSignal): Promise<void> {
  if (lines.length === 0 || process.stdout.write(`${lines.join('\n')}\n`)) return;
  await once(process.stdout, 'drain', { signal }).catch(() => {});
}

/** Runs work that Ctrl+C stops, and clears the progress line after it. */
export async function untilInterrupted<T>(
  out: Output,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const stopping = new AbortController();
  const stop = () => stopping.abort();
  process.once('SIGINT', stop).once('SIGTERM', stop);
  try {
    return await work(stopping.signal);
  } finally {
    out.progress(null);
    process.off('SIGINT', stop).off('SIGTERM', stop);
  }
}

export function describeProgress({
  fraction,
  scannedRecords,
  scannedBytes,
  elapsedMs,
  remainingMs,
}: Progress): string {
  const rate = `${formatBytes(Math.round((scannedBytes * 1000) / Math.max(elapsedMs, 1)))}/s`;
  const left = remainingMs === null ? '' : `, about ${formatDuration(Math.max(remainingMs, 1000))} left`;
  return `${Math.floor(fraction * 100)}%: read ${plural(scannedRecords, 'record')}, ${formatBytes(scannedBytes)} at ${rate}${left}`;
}

/** What a search could not look into, without which "no match" would mislead. */
export function warnOfUnsearched(
  out: Output,
  { masked, undecoded }: { masked: string[]; undecoded: number },
): void {
  if (masked.length > 0)
    out.note(`Masked, and so not searched: ${masked.join(', ')}. Add --reveal to include them.`);
  if (undecoded === 0) return;
  const message = `${plural(undecoded, 'record')} could not be decoded, so SQL finds no fields there, and a text search only bytes.`;
  out.problem(problem('undecoded', message, 'Read one with --last 1 to see why.'), 'warning');
}
