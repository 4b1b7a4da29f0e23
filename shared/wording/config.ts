import { formatBytes, formatDuration } from '../format.ts';

const LONG_MAX = '9223372036854775807';

/** Null for a value that says it all by itself. */
export function configInWords({ name, value }: { name: string; value: string | null }): string | null {
  const format = name.endsWith('.ms') ? formatDuration : name.endsWith('.bytes') ? formatBytes : null;
  if (!format || value === null) return null;
  if (value === LONG_MAX || (value === '-1' && name.includes('retention.'))) return 'no limit';
  return Number(value) >= 1000 ? format(Number(value)) : null;
}

/** As in "86400000 (1 d)". */
export function describeConfig(name: string, value: string): string {
  const words = configInWords({ name, value });
  return words ? `${value} (${words})` : value || '(empty)';
}
