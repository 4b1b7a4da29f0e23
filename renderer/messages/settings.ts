import type { ReadStart } from '../../shared/contract/messages.ts';
import { formatCount } from '../../shared/format.ts';
import { parseTime } from '../../shared/parse-time.ts';
import { fail } from '../../shared/problem.ts';
import { sqlString } from '../../shared/payloads/sql-paths.ts';
import { both } from './fields.ts';
import { MAX_ROWS, type TailQuery } from './tail.ts';

export type Mode = 'last' | 'all' | 'live' | 'offset' | 'time';

/** What the toolbar holds, as typed. */
export interface Settings {
  mode: Mode;
  last: string;
  offset: string;
  time: string;
  /** Empty for all. */
  partitions: number[];
  contains: string;
  anywhere: boolean;
  where: string;
  aborted: boolean;
  reveal: boolean;
}

/** With no changes, reads again. */
export type Change = (changes: Partial<Settings>) => void;

export const isSearch = ({ contains, where }: Settings) => contains !== '' || where.trim() !== '';

export const DEFAULT_SETTINGS: Settings = {
  mode: 'last',
  last: '100',
  offset: '',
  time: '15m',
  partitions: [],
  contains: '',
  aborted: false,
  anywhere: false,
  where: '',
  reveal: false,
};

export const ROW_PREVIEW_BYTES = 2048;
/** A live tail opens with a few records, so that a quiet topic does not look empty. */
const LIVE_CONTEXT = 50;

/** Numbers are often pasted with their grouping. */
const digitsOf = (typed: string) => typed.replace(/[\s,_]/g, '');

function startOf(settings: Settings): ReadStart {
  const { mode, last, offset, time } = settings;
  if (mode === 'all') return { kind: 'earliest' };
  // A search for earlier matches could read the whole topic before the tail went live.
  if (mode === 'live') return { kind: 'last', count: isSearch(settings) ? 0 : LIVE_CONTEXT };
  if (mode === 'time') return { kind: 'time', timeMs: parseTime(time, Date.now()) };
  if (mode === 'offset') {
    if (digitsOf(offset) === '') return { kind: 'earliest' };
    if (/^\d+$/.test(digitsOf(offset))) return { kind: 'offset', offset: digitsOf(offset) };
    fail(
      'bad-input',
      `"${offset}" is not an offset.`,
      'Type a whole number, or nothing to start at the earliest record.',
    );
  }
  const count = /^\d+$/.test(digitsOf(last)) ? Number(digitsOf(last)) : 0;
  if (count >= 1 && count <= MAX_ROWS) return { kind: 'last', count };
  fail(
    'bad-input',
    `The window shows the last 1 to ${formatCount(MAX_ROWS)} records.`,
    'For more, read from an offset or a time, or use headwater messages.',
  );
}

/** Throws a problem if something typed makes no sense. */
export function toQuery(cluster: string, topic: string, settings: Settings): TailQuery {
  const { mode, partitions, contains, anywhere, where, aborted, reveal } = settings;
  return {
    cluster,
    topic,
    start: startOf(settings),
    follow: mode === 'live',
    partitions: partitions.length > 0 ? partitions : undefined,
    contains,
    anywhere,
    where: where.trim() || undefined,
    early: isSearch(settings),
    aborted,
    reveal,
    previewBytes: ROW_PREVIEW_BYTES,
  };
}

/** A query for what the toolbar asks for. Throws like `toQuery`. */
export function toSql(topic: string, settings: Settings, paths: string[] = ['value']): string {
  const { mode, partitions, contains, anywhere, where } = settings;
  const start = startOf(settings);
  const searched = anywhere ? ['key', 'value', 'headers'] : ['value'];
  const holds = searched.map((column) => `instr(${column}, ${sqlString(contains)})`).join(' OR ');
  const conditions = [
    contains && (anywhere ? `(${holds})` : holds),
    partitions.length > 0 && `partition IN (${partitions.join(', ')})`,
    start.kind === 'offset' && `offset >= ${start.offset}`,
    start.kind === 'time' && `timestamp_ms >= ${start.timeMs}`,
  ].filter(Boolean);
  const condition = conditions.length > 0 ? both(where, conditions.join(' AND ')) : where.trim();
  return [
    `SELECT timestamp, partition, offset, key, ${paths.join(', ')}`,
    `FROM "${topic}"`,
    condition && `WHERE ${condition}`,
    (mode === 'last' || mode === 'live') && 'ORDER BY timestamp DESC',
    `LIMIT ${mode === 'last' && start.kind === 'last' ? start.count : 1000}`,
  ]
    .filter(Boolean)
    .join('\n');
}
