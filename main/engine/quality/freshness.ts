import type { Outcome } from '../../../shared/contract/quality.ts';
import { formatDuration } from '../../../shared/format.ts';
import type { Context } from '../context.ts';
import { fromJson } from '../store/store.ts';
import { outcome, type CheckedTopic } from './outcome.ts';
import { lastStamps, offsetFinder, type Tail } from './tail.ts';

/** Where timestamps cannot tell a topic's age, two looks at its last offsets can. */
export interface Watch {
  offsets: Record<number, string>;
  seenAtMs: number;
  /** No record has come since. */
  stillSinceMs: number;
  /** A record came after this. */
  movedAfterMs: number | null;
}

export function lookAgain(before: Watch | null, offsets: Watch['offsets'], nowMs: number): Watch {
  const fresh = { offsets, seenAtMs: nowMs, stillSinceMs: nowMs, movedAfterMs: null };
  if (!before) return fresh;
  const steps = Object.entries(offsets).map(
    ([partition, offset]) => BigInt(offset) - BigInt(before.offsets[Number(partition)] ?? -1),
  );
  // Offsets that went back are those of another topic of this name.
  if (steps.some((step) => step < 0n)) return fresh;
  return steps.some((step) => step > 0n)
    ? { ...fresh, movedAfterMs: before.seenAtMs }
    : { ...before, seenAtMs: nowMs };
}

/** Null if timestamps tell the age. It keeps what it saw, for the next look. */
export async function watchEnds(context: Context, topic: CheckedTopic, tail: Tail): Promise<Watch | null> {
  let last = lastStamps(tail);
  if (tail.loss || (last.length > 0 && last.every(({ timeMs }) => timeMs !== null))) return null;
  if (last.length === 0) {
    const find = await offsetFinder(context, topic);
    const starts = [...(await find('start'))].filter(([, start]) => start > 0n);
    if (starts.length === 0) return null;
    last = starts.map(([partition, start]) => ({ partition, offset: start - 1n, timeMs: null }));
  }
  const { store, now } = context;
  const place = { key: topic.connection.key, id: topic.id };
  const before = store.get<{ watch: string }>(
    'SELECT watch FROM quality_ends WHERE connection = @key AND subject = @id',
    place,
  );
  const offsets = Object.fromEntries(last.map(({ partition, offset }) => [partition, String(offset)]));
  const watch = lookAgain(fromJson(before?.watch ?? null), offsets, Date.parse(now()));
  store.run('INSERT OR REPLACE INTO quality_ends VALUES (@key, @id, @watch)', {
    ...place,
    watch: JSON.stringify(watch),
  });
  return watch;
}

export function judgeFreshness(limitMs: number, tail: Tail, watch: Watch | null, nowMs: number): Outcome {
  const { stamps, loss, heldBack } = tail;
  const newestMs = stamps.reduce((most, { timeMs }) => Math.max(most, timeMs ?? -Infinity), -Infinity);
  const ageMs = Math.max(0, nowMs - newestMs);
  const examined = stamps.length;
  const aged = () => `The newest committed record was ${formatDuration(ageMs)} old.`;
  const open = heldBack ? ' An open transaction holds later records back.' : '';
  if (ageMs <= limitMs) return outcome('ok', aged(), { figure: ageMs, examined });
  if (loss) return outcome('unknown', `Not all of the topic could be read. ${loss}`, { examined });
  if (!watch)
    return examined === 0
      ? outcome('breach', `It has never had a committed record.${open}`, { examined })
      : outcome('breach', aged() + open, { figure: ageMs, examined });

  const why =
    examined === 0
      ? 'Its records have all been deleted'
      : 'Its last records have no timestamp, or one in the future';
  const stillMs = nowMs - watch.stillSinceMs;
  if (stillMs > limitMs)
    return outcome('breach', `${why}, and none has come for at least ${formatDuration(stillMs)}.${open}`, {
      figure: stillMs,
      examined,
    });
  const movedMs = nowMs - (watch.movedAfterMs ?? -Infinity);
  // The offsets of an emptied topic also move with transaction markers.
  if (examined > 0 && movedMs <= limitMs)
    return outcome('ok', `${why}, but one came in the last ${formatDuration(movedMs)}.`, {
      figure: movedMs,
      examined,
    });
  return outcome('unknown', `${why}, so its age is not known. Later runs tell it from the offsets.`, {
    examined,
  });
}
