import type { Quota } from '../contract/catalog.ts';
import type { EffectiveQuota } from '../contract/diagnosis.ts';
import { formatQuota } from '../format.ts';
import { fail } from '../problem.ts';

/** As in "user billing with any client id". */
export function describeRule({
  user,
  clientId,
  ip,
  defaults,
}: Pick<Quota, 'user' | 'clientId' | 'ip' | 'defaults'>): string {
  const parts = [
    defaults.includes('user') ? 'the default user' : user !== null && `user ${user}`,
    defaults.includes('clientId') ? 'the default client id' : clientId !== null && `client id ${clientId}`,
    defaults.includes('ip') ? 'the default address' : ip !== null && `address ${ip}`,
  ];
  return parts.filter(Boolean).join(' with ');
}

export function describeQuota({ key, value, rule, unless }: EffectiveQuota): string {
  const settled =
    value === null || !rule
      ? 'no limit'
      : `${formatQuota(key, value)} on each broker, by the rule for ${describeRule(rule)}`;
  const [other] = unless;
  if (!other) return settled;
  return `${settled}, unless ${unless.length > 1 ? `one of ${unless.length} other rules` : `the rule for ${describeRule(other)}`} applies`;
}

const BYTE_UNITS: Record<string, number> = {
  '': 1,
  k: 1e3,
  m: 1e6,
  g: 1e9,
  ki: 1024,
  mi: 1024 ** 2,
  gi: 1024 ** 3,
};

/** A limit as people type it: 1048576, 1 MiB or 500kB/s for a byte rate, and a plain number for the others. */
export function parseLimit(key: string, typed: string): number {
  const isBytes = key.endsWith('_byte_rate');
  const pattern = isBytes
    ? /^(\d+(?:\.\d+)?(?:e\d+)?) ?(?:([kKMG]i?)?B)?(?:\/s)?$/
    : /^(\d+(?:\.\d+)?(?:e\d+)?) ?(?:%|\/s)?$/;
  const [, amount, unit = ''] = pattern.exec(typed.trim().replace(/(?<=^\d[\d.]*)E/, 'e')) ?? [];
  const value = Number(amount) * (BYTE_UNITS[unit.toLowerCase()] ?? NaN);
  if (!(value > 0))
    fail(
      'bad-input',
      `“${typed}” is no limit for ${key}.`,
      isBytes ? 'Give bytes a second, above 0, such as 1048576 or 1MiB.' : 'Give a number above 0.',
    );
  return isBytes && unit ? Math.round(value) : value;
}

/** Exact, so that a form which is saved as it opened changes nothing. */
export function limitAsTyped(key: string, value: number): string {
  const [unit, size] =
    (
      [
        ['GiB', 1024 ** 3],
        ['MiB', 1024 ** 2],
        ['KiB', 1024],
      ] as const
    ).find(([, size]) => value % size === 0) ?? [];
  return key.endsWith('_byte_rate') && size ? `${value / size} ${unit}` : String(value);
}
