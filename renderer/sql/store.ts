import { create } from 'zustand';
import type { SqlHeading, SqlStatus } from '../../shared/contract/sql.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

/** The window holds no more of an answer. An export has it all. */
const MAX_ROWS = 100_000;
const MAX_CHARS = 64 * 1024 * 1024;
const MAX_PROBLEMS = 20;

export interface Run {
  id: number;
  input: { cluster: string; query: string; reveal: boolean };
  /** `full` when the window has all the rows that it can hold. */
  state: 'running' | 'done' | 'stopped' | 'full' | 'failed';
  heading: SqlHeading | null;
  status: SqlStatus | null;
  rows: string[][];
  gaps: Problem[];
  warnings: Problem[];
  problem: Problem | null;
}

interface SqlState {
  cluster: string | undefined;
  text: string;
  /** The saved query that the text came from. */
  savedAs: string | null;
  run: Run | null;
}

/** In memory only: it outlasts a visit to a record, and a query's text may hold personal data. */
export const useSql = create<SqlState>(() => ({ cluster: undefined, text: '', savedAs: null, run: null }));

let running: AbortController | undefined;
let lastId = 0;

export const stopQuery = () => running?.abort();

export function openQuery(text: string, savedAs: string | null = null): void {
  stopQuery();
  useSql.setState({ text, savedAs, run: null });
}

export async function runQuery(input: Run['input']): Promise<void> {
  stopQuery();
  const { signal } = (running = new AbortController());
  const id = ++lastId;
  const change = (changes: (run: Run) => Partial<Run>) =>
    useSql.setState(({ run }) => (run?.id === id ? { run: { ...run, ...changes(run) } } : {}));
  const before = useSql.getState().run;
  // Running it again keeps the toolbar, and with it a reveal.
  const heading = before?.input.query === input.query ? before.heading : null;
  useSql.setState({
    run: {
      id,
      input,
      state: 'running',
      heading,
      status: null,
      rows: [],
      gaps: [],
      warnings: [],
      problem: null,
    },
  });
  let state: Run['state'] = 'stopped';
  let [count, chars] = [0, 0];
  try {
    for await (const { rows, gaps, warnings, status, ...heading } of api.stream('sql.run', input, signal)) {
      change((run) => ({
        heading,
        status,
        rows: rows.length > 0 ? run.rows.concat(rows.slice(0, MAX_ROWS - count)) : run.rows,
        gaps: [...run.gaps, ...gaps].slice(0, MAX_PROBLEMS),
        warnings: [...run.warnings, ...warnings].slice(0, MAX_PROBLEMS),
      }));
      count += rows.length;
      for (const row of rows) for (const cell of row) chars += cell.length;
      if (count > MAX_ROWS || chars > MAX_CHARS) state = 'full';
      else if (status.phase === 'done') state = 'done';
      if (state === 'full') break;
    }
    change(() => ({ state }));
  } catch (error) {
    change(() => ({ state: 'failed', problem: toProblem(error) }));
  }
}

/** Runs a revealed query again, masked. It waits a moment: if the page is closing, the answer is dropped instead. */
export function hideRevealed(): void {
  queueMicrotask(() => {
    const input = useSql.getState().run?.input;
    if (input?.reveal) void runQuery({ ...input, reveal: false });
  });
}
