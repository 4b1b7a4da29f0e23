import type { WriteStatus } from '../contract/produce.ts';
import { formatCount, plural } from '../format.ts';

/** How far a write got, in the same words for the window, the terminal and the activity log. */
export function describeWrite({ state, total, written, complete, unsure }: WriteStatus): string {
  if (state === 'done') return `Wrote ${plural(written, 'record')}.`;
  const which =
    written === complete
      ? 'They are the first of the input.'
      : `They are the first ${formatCount(complete)} of the input, and ${formatCount(written - complete)} after those.`;
  return [
    `Wrote ${formatCount(written)} of ${plural(total, 'record')}.`,
    written > 0 && which,
    unsure > 0 && `The broker did not confirm ${formatCount(unsure)} more, which may have been written.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function describeOffsets({ firstOffset, lastOffset }: WriteStatus['partitions'][number]): string {
  if (firstOffset === null) return '';
  return firstOffset === lastOffset ? firstOffset : `${firstOffset} to ${lastOffset}`;
}
