import Database from 'better-sqlite3';
import type { RE2JS } from 're2js';
import { fail, problem, ProblemError, STOPPED } from '../../../shared/problem.ts';
import { loadUndisturbed } from '../threads.ts';
import { instantMs, sortableInstant } from './time.ts';
import { pathReader, toJson, roundedOff, type PathReader, type Reading, type SqlValue } from './values.ts';
import type { Step } from './syntax.ts';

const MAX_VALUE_CHARS = 32 * 1024 * 1024;
const MAX_GROWTH_BYTES = 512 * 1024 * 1024;
const MEMORY_CHECK_MS = 10;

export const TOO_MUCH = problem(
  'sql-too-large',
  'The query needs more memory than one query may use.',
  'Narrow it with WHERE, select fewer or smaller fields, group by fewer values, or give its ORDER BY a LIMIT.',
);

function checkLength(length: number): void {
  if (length > MAX_VALUE_CHARS)
    fail('sql-too-large', 'The query makes a value of more than 32 MB.', 'Shorten its parts with substr().');
}

/** Remembers the last few, since a pattern or a path is nearly always a constant. */
function remembering<Made>(make: (text: string) => Made): (text: string) => Made {
  const known = new Map<string, Made>();
  return (text) => {
    if (known.size > 200) known.clear();
    const made = known.get(text) ?? make(text);
    known.set(text, made);
    return made;
  };
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * An empty database in memory, which runs only SQL that the compiler wrote. This build of SQLite has no interrupt and
 * no heap limit, so that SQL calls `tick` in each loop and `bounded` on each value that can grow.
 */
export class Scratch {
  readonly db = loadUndisturbed(() => new Database(':memory:'));
  readonly #stop: Int32Array | undefined;
  #checkAtMs = 0;
  #baseBytes: number | null = null;

  /** A query ends with an error once `stop` holds 1. */
  constructor(stop?: Int32Array) {
    this.#stop = stop;
    // Else a large sort would spill payloads into a file.
    this.db.pragma('temp_store = MEMORY');
    this.db.pragma('journal_mode = OFF');
    this.db.defaultSafeIntegers();
    this.db.function('tick', { varargs: true }, () => this.tick());
    this.#define('bounded', (value: SqlValue) => {
      this.tick();
      if (typeof value === 'string' || Buffer.isBuffer(value)) checkLength(value.length);
      return value;
    });
    this.#define('bounded_replace', (text: string | null, old: string | null, by: string | null) => {
      this.tick();
      if (text === null || old === null || by === null) return null;
      if (old === '') return text;
      const pieces = text.split(old);
      checkLength(text.length + (pieces.length - 1) * (by.length - old.length));
      return pieces.join(by);
    });
    this.#define('rounded_off', roundedOff);
    this.#define('real', (digits: string) => Number(digits));
    this.#define('json_or_null', (value: SqlValue) =>
      typeof value === 'string' && !isJson(value) ? null : value,
    );
    this.#define('epoch_ms', (time: SqlValue) => {
      const ms = typeof time === 'string' ? instantMs(time) : time;
      return typeof ms === 'number' && Number.isSafeInteger(ms) ? BigInt(ms) : ms;
    });
    this.#define('sortable_instant', sortableInstant);
    const readerOf = remembering<PathReader>((path) =>
      pathReader(...(JSON.parse(path) as [Step[], Reading])),
    );
    this.#define('field', (value: SqlValue, written: string | null, path: string) => {
      const json = written ?? toJson(value);
      return readerOf(path)(JSON.parse(json), json, true);
    });
  }

  /** RE2 takes linear time, whatever the pattern. It is slow to load, so only a query that needs it does. */
  async addRegexp(): Promise<void> {
    const { RE2JS } = await import('re2js');
    const compiled = remembering<RE2JS>((pattern) => {
      try {
        return RE2JS.compile(pattern);
      } catch (error) {
        fail('bad-sql', `The pattern is not valid: ${(error as Error).message}.`, PATTERN_REMEDY);
      }
    });
    const find = (text: string, pattern: string) => {
      this.tick();
      const matcher = compiled(pattern).matcher(text);
      return matcher.find() ? matcher : null;
    };
    this.#define('regexp', (pattern: string | null, text: string | null) => {
      if (pattern === null || text === null) return null;
      this.tick();
      return compiled(pattern).test(text) ? 1n : 0n;
    });
    this.#define('regexp_extract', (text: string | null, pattern: string | null, group: SqlValue) => {
      const found = pattern === null || text === null ? null : find(text, pattern);
      const index = Number(group ?? Math.min(1, found?.groupCount() ?? 0));
      return found && index >= 0 && index <= found.groupCount() ? found.group(index) : null;
    });
  }

  /** Runs a piece of work with an allowance of memory of its own, and words SQLite's errors. */
  guarded<Result>(work: () => Result): Result {
    this.#baseBytes = null;
    this.#checkAtMs = Date.now() + MEMORY_CHECK_MS;
    return this.worded(work);
  }

  worded<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      if (!(error instanceof Database.SqliteError)) throw error;
      if (/^SQLITE_(?:FULL|NOMEM|TOOBIG)/.test(error.code)) throw new ProblemError(TOO_MUCH);
      if (error.message === 'integer overflow')
        fail(
          'sql-failed',
          'A result does not fit into 64 bits.',
          'Use total() for sum(), or CAST(… AS REAL).',
        );
      fail('bad-sql', `SQLite cannot run this: ${error.message}.`, 'Correct the query.');
    }
  }

  tick(): 1 {
    if (this.#stop && Atomics.load(this.#stop, 0) === 1) throw new ProblemError(STOPPED);
    const nowMs = Date.now();
    if (nowMs >= this.#checkAtMs) {
      this.#checkAtMs = nowMs + MEMORY_CHECK_MS;
      const bytes = process.memoryUsage.rss();
      this.#baseBytes ??= bytes;
      if (bytes - this.#baseBytes > MAX_GROWTH_BYTES) throw new ProblemError(TOO_MUCH);
    }
    return 1;
  }

  #define(name: string, body: (...args: never[]) => unknown): void {
    this.db.function(name, { deterministic: true }, body as (...args: unknown[]) => unknown);
  }
}

export const PATTERN_REMEDY = 'Patterns follow RE2, which has no lookaround and no back-references.';
