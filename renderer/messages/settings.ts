import type { ReadStart } from '../../shared/contract/messages.ts';
import type { FormatChoice } from '../../shared/contract/payload.ts';
import { formatCount } from '../../shared/format.ts';
import { parseTime } from '../../shared/parse-time.ts';
import { fail } from '../../shared/problem.ts';
import { MAX_ROWS, type TailQuery } from './tail.ts';

export type Mode = 'last' | 'live' | 'offset' | 'time';

/** What the toolbar holds, as typed. */
export interface Settings {
  mode: Mode;
  last: string;
  offset: string;
  time: string;
  /** Empty for all. */
  partitions: number[];
  contains: string;
  aborted: boolean;
  keyFormat: FormatChoice;
  valueFormat: FormatChoice;
}

export const DEFAULT_SETTINGS: Settings = {
  mode: 'last',
  last: '100',
  offset: '',
  time: '15m',
  partitions: [],
  contains: '',
  aborted: false,
  keyFormat: 'auto',
  valueFormat: 'auto',
};

const ROW_PREVIEW_BYTES = 2048;
/** A live tail opens with a few records, so that a quiet topic does not look empty. */
const LIVE_CONTEXT = 50;

/** Numbers are often pasted with their grouping. */
const digitsOf = (typed: string) => typed.replace(/[\s,_]/g, '');

function startOf({ mode, last, offset, time, contains }: Settings): ReadStart {
  // A search for earlier matches could read the whole topic before the tail went live.
  if (mode === 'live') return { kind: 'last', count: contains ? 0 : LIVE_CONTEXT };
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
  const { mode, partitions, contains, aborted, keyFormat, valueFormat } = settings;
  return {
    cluster,
    topic,
    start: startOf(settings),
    follow: mode === 'live',
    partitions: partitions.length > 0 ? partitions : undefined,
    contains,
    early: contains !== '',
    aborted,
    keyFormat,
    valueFormat,
    previewBytes: ROW_PREVIEW_BYTES,
  };
}
