import type { z } from 'zod';
import type { ReadStatus } from '../../../shared/contract/messages.ts';
import { SqlQuery, type SqlStatus, type SqlUpdate } from '../../../shared/contract/sql.ts';
import { sumOf } from '../../../shared/lists.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { scanTopic } from '../messages/scanner.ts';
import { QueryThread } from './thread.ts';
import { cellsOf } from './values.ts';

/** Adds up the reads of one query, and tells each thing that they missed once. */
class Tally {
  readonly #startedAtMs = performance.now();
  readonly #reads: ReadStatus[] = [];
  readonly #told = new Set<string>();
  readonly #count: number;

  constructor(count: number) {
    this.#count = count;
  }

  note(
    index: number,
    topic: string,
    status: ReadStatus,
    gaps: Problem[],
  ): Pick<SqlUpdate, 'gaps' | 'warnings'> {
    this.#reads[index] = status;
    const lost = status.unavailable.map(({ partition, problem: cause }) => ({
      ...cause,
      message: `Partition ${partition} of ${topic} cannot be read. ${cause.message}`,
    }));
    const held = status.heldBack.map(({ partition, offset }) =>
      problem(
        'open-transaction',
        `An open transaction holds back partition ${partition} of ${topic} from offset ${offset} on.`,
        'Later records count once it has ended.',
      ),
    );
    const isNew = ({ message }: Problem) => !this.#told.has(message) && this.#told.add(message);
    // A partition that is out of reach for a while may still be read in the end.
    return {
      gaps: [...gaps, ...(status.phase === 'done' ? lost : [])].filter(isNew),
      warnings: held.filter(isNew),
    };
  }

  status(phase: SqlStatus['phase']): SqlStatus {
    const sum = (field: 'scannedRecords' | 'scannedBytes' | 'matched' | 'undecoded') =>
      sumOf(this.#reads, (read) => read[field]);
    const latest = this.#reads.at(-1);
    const reading = phase === 'reading';
    return {
      phase,
      scannedRecords: sum('scannedRecords'),
      scannedBytes: sum('scannedBytes'),
      matched: sum('matched'),
      undecoded: sum('undecoded'),
      masked: [...new Set(this.#reads.flatMap(({ masked }) => masked))],
      fraction: !reading ? 1 : latest ? (this.#reads.length - 1 + latest.fraction) / this.#count : 0,
      elapsedMs: Math.round(performance.now() - this.#startedAtMs),
      remainingMs: reading && this.#reads.length === this.#count ? (latest?.remainingMs ?? null) : null,
    };
  }
}

/** Runs a query on topics. Rows are made only as fast as they are taken. */
export async function* runSql(
  context: Context,
  input: z.input<typeof SqlQuery>,
  signal: AbortSignal,
  purpose = 'sql',
): AsyncGenerator<SqlUpdate> {
  const { query, cluster, reveal } = SqlQuery.parse(input);
  const { planQuery } = await import('./plan-query.ts');
  const { heading, scans, computation, skip } = await planQuery(query);
  signal.throwIfAborted();
  const tally = new Tally(scans.length);
  const update = (phase: SqlStatus['phase'], rows: string[][] = []): SqlUpdate => ({
    ...heading,
    rows,
    gaps: [],
    warnings: [],
    status: tally.status(phase),
  });
  const thread = computation && new QueryThread(computation);
  const close = () => thread?.close();
  signal.addEventListener('abort', close);
  try {
    for (const [index, { topic, selection, ordered, shrink, enough = Infinity }] of scans.entries()) {
      const limit = shrink || enough === Infinity ? undefined : Math.max(enough, 1);
      const read = { cluster, topic, reveal, limit, start: { kind: 'earliest' } } as const;
      const options = { product: 'rows', selection, ordered, purpose } as const;
      let seen = 0;
      for await (const { rows, gaps, status } of scanTopic(context, read, options, signal)) {
        const shown = thread ? [] : rows.slice(Math.max(0, skip - seen), Math.max(0, enough - seen));
        seen += rows.length;
        const full = rows.length > 0 && (await thread?.add(index, rows));
        const missed = tally.note(index, topic, status, gaps);
        yield { ...update('reading', shown.map(cellsOf)), ...missed };
        if (full) break;
      }
      signal.throwIfAborted();
    }
    if (thread) {
      yield update('computing');
      for (let rows; (rows = await thread.next()).length > 0;) yield update('computing', rows);
    }
    yield update('done');
  } finally {
    signal.removeEventListener('abort', close);
    close();
  }
}
