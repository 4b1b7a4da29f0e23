import type { Schedule } from '../wire.ts';
import { allOf, anyOf, type Truth } from './truth.ts';
import { DAY_MS } from '../../../../shared/time.ts';

const LOCAL_TIME = /^(\d{4})\/(\d\d?)\/(\d\d?) (\d\d?):(\d\d?):(\d\d?)/;

function offsetMs(timeZone: string, at: number): number {
  const name = new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' }).format(at);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(name) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

const known = new Map<string, number[]>();

/** Ranger's reading of a time near a change of the clocks depends on the broker's zone, so there may be two. */
function instantsOf(time: string, timeZone: string): number[] {
  const parts = LOCAL_TIME.exec(time)?.slice(1).map(Number);
  if (!parts) return [];
  const [year = 0, month = 1, ...rest] = parts;
  const local = Date.UTC(year, month - 1, ...rest);
  const zone = timeZone.trim().replace(/^GMT(?=[+-])/, '') || 'UTC';
  try {
    return [local - DAY_MS, local + DAY_MS].map((near) => local - offsetMs(zone, near));
  } catch {
    return [];
  }
}

function bound(time: string, timeZone: string, holds: (instant: number) => boolean, what: string): Truth {
  if (time === '') return true;
  const key = `${time} ${timeZone}`;
  const instants = known.get(key) ?? instantsOf(time, timeZone);
  known.set(key, instants);
  const [only, other] = new Set(instants.map(holds));
  return only !== undefined && other === undefined
    ? only
    : [`Headwater cannot tell when ${`${time} ${timeZone}`.trim()} is, in the schedule of ${what}.`];
}

/** With no schedule, always. */
export const isInForce = (schedules: Schedule[], nowMs: number, what: string): Truth =>
  schedules.length === 0 ||
  anyOf(
    schedules.map(({ startTime, endTime, timeZone, recurrences }) =>
      allOf([
        bound(startTime, timeZone, (start) => nowMs >= start, what),
        bound(endTime, timeZone, (end) => nowMs <= end, what),
        recurrences.length === 0 || [`The schedule of ${what} recurs by the broker's own clock and zone.`],
      ]),
    ),
  );
