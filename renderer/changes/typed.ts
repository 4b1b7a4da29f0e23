// What people type into the forms of changes. Each throws a problem that names the field.
import { fail } from '../../shared/problem.ts';

export const digitsIn = (label: string, typed: string): string =>
  /^[+-]?(\d+|\d{1,3}(,\d{3})+)$/.test(typed.trim())
    ? typed.trim().replaceAll(',', '')
    : fail('bad-input', `${label} is not a whole number.`, 'Give digits alone.');

export const numberIn = (label: string, typed: string): number => Number(digitsIn(label, typed));

export const listIn = (typed: string): string[] => typed.split(/[,\n]/).flatMap((each) => each.trim() || []);

/** Undefined for all. */
export const partitionsIn = (typed: string): number[] | undefined =>
  typed.trim() ? listIn(typed).map((each) => numberIn('A partition', each)) : undefined;

export const TIME_HINT = '2026-03-01 09:30 in local time, or how long ago: 15m, 2h, 7d.';

export function settingsIn(typed: string): Record<string, string> {
  const lines = typed.split('\n').filter((line) => line.trim());
  return Object.fromEntries(
    lines.map((line) => {
      const [, name, value = ''] = /^\s*([^=]+?)\s*=\s*(.*?)\s*$/.exec(line) ?? [];
      return name
        ? [name, value]
        : fail('bad-input', `“${line.trim()}” is no setting.`, 'Write one name=value on each line.');
    }),
  );
}
