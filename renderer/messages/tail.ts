import { createStore } from 'zustand';
import type { Api, Input } from '../../shared/contract/index.ts';
import { charsOf, type Message, type ReadStatus, type ReadUpdate } from '../../shared/contract/messages.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';

export const MAX_ROWS = 5000;
const MAX_CHARS = 16 * 1024 * 1024;
/** A read from an offset or a time waits after about this many, until more are asked for. */
const PAGE_ROWS = 500;
const MAX_GAPS = 3;
/** The rest between two updates, which is what keeps the window responsive under a fast producer. */
const BUSY_REST_MS = 16;
const CALM_REST_MS = 100;
/** A tail that is behind draws no more often than this, and spends the time on catching up. */
const CATCH_UP_DRAW_MS = 150;

export type TailQuery = Input<'messages.read'>;

export interface TailState {
  /** Oldest first. */
  rows: Message[];
  /** The rows are what a search has found so far, and its result will replace them. */
  early: boolean;
  /** The rows that made way for newer ones. */
  dropped: number;
  status: ReadStatus | null;
  /** `waiting` is a full page; `paused` is the user's doing. Neither pulls from the engine. */
  activity: 'running' | 'paused' | 'waiting' | 'stopped' | 'ended';
  /** The latest few. */
  gaps: Problem[];
  gapCount: number;
  problem: Problem | null;
}

const STARTING: TailState = {
  rows: [],
  early: false,
  dropped: 0,
  status: null,
  activity: 'running',
  gaps: [],
  gapCount: 0,
  problem: null,
};

function settle(row: Message, settled: ReadUpdate['settled']): Message {
  const marker =
    row.transaction === 'open' &&
    settled.find(
      ({ partition, producerId, offset }) =>
        partition === row.partition && producerId === row.producerId && BigInt(row.offset) < BigInt(offset),
    );
  return marker ? { ...row, transaction: marker.outcome } : row;
}

function applyUpdate(state: TailState, { messages, early, gaps, settled, status }: ReadUpdate): TailState {
  let { rows, dropped } = state;
  if (early.length > 0) rows = early.toReversed().concat(rows);
  if (messages.length > 0) {
    let chars = 0;
    const all = state.early ? messages : rows.concat(messages);
    const lastDropped = all.findLastIndex(
      (row, index) => all.length - index > MAX_ROWS || (chars += charsOf(row)) > MAX_CHARS,
    );
    rows = all.slice(lastDropped + 1);
    dropped += lastDropped + 1;
  }
  if (settled.length > 0) rows = rows.map((row) => settle(row, settled));
  return {
    ...state,
    rows,
    early: messages.length === 0 && (state.early || early.length > 0),
    dropped,
    status,
    gaps: [...state.gaps, ...gaps].slice(-MAX_GAPS),
    gapCount: state.gapCount + gaps.length,
  };
}

/** One read, as the window holds it. If `makeQuery` throws, that is the read's problem. */
export function createTail(api: Pick<Api, 'stream'>, makeQuery: () => TailQuery) {
  const store = createStore<TailState>(() => STARTING);
  let stopping = new AbortController();
  let wake = () => {};

  const draw = (updates: ReadUpdate[]) =>
    store.setState(updates.splice(0).reduce(applyUpdate, store.getState()));

  async function run(signal: AbortSignal, undrawn: ReadUpdate[]): Promise<void> {
    const query = makeQuery();
    const paged = !query.follow && query.start.kind !== 'last';
    let pageRows = 0;
    let drawnAtMs = 0;
    for await (const update of api.stream('messages.read', query, signal)) {
      if (paged && pageRows >= PAGE_ROWS && update.status.phase !== 'done') {
        store.setState({ activity: 'waiting' });
        pageRows = 0;
      }
      while (store.getState().activity !== 'running' && !signal.aborted)
        await new Promise<void>((resolve) => (wake = resolve));
      if (signal.aborted) return;
      pageRows += update.messages.length;
      undrawn.push(update);
      const { phase, behind } = update.status;
      if (phase === 'live' && behind && performance.now() - drawnAtMs < CATCH_UP_DRAW_MS) continue;
      draw(undrawn);
      if (phase === 'done') return store.setState({ activity: 'ended' });
      await new Promise((resolve) =>
        setTimeout(resolve, phase === 'live' && !behind ? CALM_REST_MS : BUSY_REST_MS),
      );
      drawnAtMs = performance.now();
    }
  }

  const move = (from: TailState['activity'][], to: TailState['activity']) => {
    if (from.includes(store.getState().activity)) store.setState({ activity: to });
    wake();
  };

  return {
    store,
    start(): void {
      const { signal } = (stopping = new AbortController());
      store.setState(STARTING);
      const undrawn: ReadUpdate[] = [];
      run(signal, undrawn).catch((error: unknown) => {
        if (signal.aborted) return;
        draw(undrawn);
        store.setState({ activity: 'ended', problem: toProblem(error) });
      });
    },
    pause: () => move(['running'], 'paused'),
    resume: () => move(['paused', 'waiting'], 'running'),
    stop: (): void => {
      stopping.abort();
      move(['running', 'paused', 'waiting'], 'stopped');
    },
  };
}
