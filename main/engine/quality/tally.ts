// From what each record showed to a check's result.
import type { Position } from '../../../shared/contract/messages.ts';
import { MOST_SAMPLES, type Outcome } from '../../../shared/contract/quality.ts';
import { formatCount, formatSome, plural } from '../../../shared/format.ts';
import { formatPercent } from '../../../shared/wording/quality.ts';
import { outcome } from './outcome.ts';

/**
 * `absent` has nothing to judge. `hidden` and `unreadable` might have failed.
 * A failure's `why` is a fixed phrase, and takes nothing from the record.
 */
export type Mark = 'pass' | 'tombstone' | 'absent' | 'hidden' | 'unreadable' | { why: string };
export interface Marked extends Position {
  mark: Mark;
}

export interface Terms {
  tolerate: number;
  /** What an `absent` record lacks. */
  subject: string;
  /** Why some records could not be read at all. */
  loss: string | null;
}

function whys(failures: Marked[]): string {
  const groups = [...Map.groupBy(failures, ({ mark }) => (typeof mark === 'object' ? mark.why : mark))];
  groups.sort(([, a], [, b]) => b.length - a.length);
  return formatSome(
    groups.map(([why, { length }]) => (groups.length > 1 ? `${why} (${formatCount(length)})` : why)),
  );
}

/** `marked` is oldest first. The verdict holds whatever the records that could not be judged would have shown. */
export function tally(marked: Marked[], { tolerate, subject, loss }: Terms): Outcome {
  const count = (wanted: Mark) => marked.filter(({ mark }) => mark === wanted).length;
  const failures = marked.filter(({ mark }) => typeof mark === 'object');
  const [failing, hidden, unreadable] = [failures.length, count('hidden'), count('unreadable')];
  const [tombstones, absent] = [count('tombstone'), count('absent')];
  const examined = marked.length - tombstones - absent;
  const leftOut = [
    tombstones > 0 && plural(tombstones, 'tombstone'),
    absent > 0 && `${formatCount(absent)} without ${subject}`,
  ].filter(Boolean);
  const aside = leftOut.length > 0 ? ` Left out: ${leftOut.join(' and ')}.` : '';
  if (examined === 0) {
    const why =
      absent > 0
        ? `None of the newest ${plural(absent, 'record')} has ${subject}.`
        : `There is no record to examine.${aside}`;
    return outcome('unknown', loss ?? why, { examined });
  }

  const percent = (100 * failing) / examined;
  const counts = {
    figure: hidden + unreadable < examined ? percent : null,
    examined,
    failing,
    samples: failures
      .slice(-MOST_SAMPLES)
      .reverse()
      .map(({ partition, offset }) => ({ partition, offset })),
    masked: hidden > 0,
  };
  const of = (part: number) => `${formatCount(part)} of ${plural(examined, 'record')}`;
  const isTooMany = (part: number) => (100 * part) / examined > tolerate;
  const allowance = tolerate > 0 ? `; ${formatPercent(tolerate)} may` : '';
  const failed = `${of(failing)} failed (${formatPercent(percent)}${allowance}): ${whys(failures)}.${aside}`;
  if (isTooMany(failing)) return outcome('breach', failed, counts);
  if (isTooMany(failing + hidden + unreadable)) {
    const why =
      hidden > 0
        ? `Masks hide what it would judge in ${of(hidden)}. It reads masked fields only on a computer where it is approved.`
        : `${of(unreadable)} could not be judged: too large, or not decodable. See them under Messages.`;
    return outcome('unknown', why, counts);
  }
  if (loss) return outcome('unknown', `Not all of the topic could be read. ${loss}`, counts);
  return outcome(
    'ok',
    failing > 0 ? failed : `${of(examined - hidden - unreadable)} passed.${aside}`,
    counts,
  );
}
