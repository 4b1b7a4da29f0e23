import type { Progress } from '../../../shared/contract/messages.ts';

/** An estimate from less than this would jump about. */
const SETTLED_AFTER_MS = 500;

/** Times a read. The pace is taken from its first progress on, since connecting says nothing about reading. */
export function startPace(): (
  fraction: number,
  foreseeable: boolean,
) => Pick<Progress, 'elapsedMs' | 'remainingMs'> {
  const startedAtMs = performance.now();
  let first: { atMs: number; fraction: number } | undefined;
  return (fraction, foreseeable) => {
    const now = performance.now();
    if (fraction > 0) first ??= { atMs: now, fraction };
    const remainingMs =
      foreseeable && first && now - first.atMs >= SETTLED_AFTER_MS && fraction > first.fraction
        ? Math.round(((now - first.atMs) * (1 - fraction)) / (fraction - first.fraction))
        : null;
    return { elapsedMs: Math.round(now - startedAtMs), remainingMs };
  };
}
