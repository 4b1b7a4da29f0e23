// Made on first use: the first one takes long, and most commands need none.
let integer: Intl.NumberFormat | undefined;
let compact: Intl.NumberFormat | undefined;

export const formatCount = (count: number | bigint): string =>
  (integer ??= new Intl.NumberFormat('en-US')).format(count);

export const formatCompact = (count: number): string =>
  (compact ??= new Intl.NumberFormat('en-US', { notation: 'compact', maximumFractionDigits: 1 })).format(
    count,
  );

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`;

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB', 'PiB', 'EiB'];
  let step = 0;
  while (bytes >= 1024 ** (step + 1) && step < units.length - 1) step++;
  const value = bytes / 1024 ** step;
  return `${Number(value.toFixed(value < 100 ? 1 : 0))} ${units[step]}`;
}

const DURATION_UNITS = [
  ['d', 86_400_000],
  ['h', 3_600_000],
  ['min', 60_000],
  ['s', 1000],
] as const;

export function formatDuration(ms: number): string {
  const [unit, size] = DURATION_UNITS.find(([, size]) => ms >= size) ?? ['ms', 1];
  return `${formatCount(Number((ms / size).toFixed(1)))} ${unit}`;
}

export function formatAge(time: string, now = Date.now()): string {
  const ms = now - Date.parse(time);
  if (Math.abs(ms) < 10_000) return 'just now';
  const [unit, size] = DURATION_UNITS.find(([, size]) => Math.abs(ms) >= size) ?? ['s', 1000];
  const amount = `${formatCount(Math.floor(Math.abs(ms) / size))} ${unit}`;
  // Another laptop's clock may run ahead of this one.
  return ms < 0 ? `in ${amount}` : `${amount} ago`;
}

/** Kafka uses -1 for "keep forever". */
export const formatRetention = (ms: number): string => (ms < 0 ? 'forever' : formatDuration(ms));

export function formatLag({ lag, lagAtLeast }: { lag: number | null; lagAtLeast: number }): string {
  if (lag !== null) return formatCount(lag);
  return lagAtLeast > 0 ? `at least ${formatCount(lagAtLeast)}` : 'unknown';
}

export const formatQuota = (key: string, value: number): string =>
  key.endsWith('_byte_rate')
    ? `${formatBytes(value)}/s`
    : `${formatCount(value)}${key === 'request_percentage' ? '%' : '/s'}`;

/** A metadata value as text. Other programs may publish any JSON. */
export const formatValue = (value: unknown): string =>
  typeof value === 'string' ? value : JSON.stringify(value);

export const shellWord = (word: string): string =>
  /^[\w.,:=@/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** As in "a, b, c and 4 more". */
export function formatSome(items: string[], most = 3): string {
  const shown =
    items.length > most + 1 ? [...items.slice(0, most), `${formatCount(items.length - most)} more`] : items;
  return shown.length > 1 ? `${shown.slice(0, -1).join(', ')} and ${shown.at(-1)}` : shown.join('');
}
