import { fail } from '../../../shared/problem.ts';

const PARTS = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d):(\d\d)(?:[.,](\d{1,3})\d*)? ?(Z|UTC|[+-]\d\d:?\d\d)?$/;

export interface Moment {
  ms: number;
  zoneKnown: boolean;
}

function offsetFinder(timeZone: string | null): (ms: number) => number {
  // The first use of Intl is slow, and UTC needs none.
  if (timeZone === 'UTC') return () => 0;
  try {
    const format = new Intl.DateTimeFormat('en', {
      timeZone: timeZone ?? undefined,
      timeZoneName: 'longOffset',
    });
    return (ms) => {
      const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(format.format(ms)) ?? [];
      return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
    };
  } catch {
    fail('bad-input', `${timeZone} is not a time zone.`, 'Give one such as UTC, Europe/Berlin or +02:00.');
  }
}

/** Reads a log's times. Those with no zone are in `timeZone`, or else taken to be in this laptop's. */
export function logClock(timeZone: string | null): (stamp: string | number | null) => Moment | null {
  const offsetAt = offsetFinder(timeZone);
  const minutes = new Map<string, number>();

  function startOf(minute: string, zone: string | undefined): number {
    if (zone) return Date.parse(minute + zone.replace('UTC', 'Z').replace(/(\d\d)(\d\d)$/, '$1:$2'));
    const wall = Date.parse(`${minute}Z`);
    return Number.isNaN(wall) ? wall : wall - offsetAt(wall - offsetAt(wall));
  }

  return (stamp) => {
    if (typeof stamp === 'number')
      return stamp > 0 && stamp < 1e14 ? { ms: stamp < 1e11 ? stamp * 1000 : stamp, zoneKnown: true } : null;
    const [, day, minute, seconds, fraction = '', zone] = PARTS.exec(stamp ?? '') ?? [];
    if (!day) return null;
    const key = `${day}${minute}${zone}`;
    if (!minutes.has(key)) {
      if (minutes.size > 10_000) minutes.clear();
      minutes.set(key, startOf(`${day}T${minute}:00`, zone));
    }
    const ms = (minutes.get(key) ?? NaN) + Number(seconds) * 1000 + Number(fraction.padEnd(3, '0'));
    return Number.isNaN(ms) ? null : { ms, zoneKnown: zone !== undefined || timeZone !== null };
  };
}
