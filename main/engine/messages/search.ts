import type { z } from 'zod';
import {
  SearchQuery,
  type ReadStatus,
  type SearchedTopic,
  type SearchUpdate,
} from '../../../shared/contract/messages.ts';
import { sumOf } from '../../../shared/lists.ts';
import { attempt, type Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { planWhere } from '../sql/selection.ts';
import { unlessStopped } from '../timing/unless-stopped.ts';
import { Arrivals } from './arrivals.ts';
import { chooseTopics } from './choose-topics.ts';
import type { ScanUpdate } from './job.ts';
import { startPace } from './pace.ts';
import { scanTopic } from './scanner.ts';
import { MAX_THREADS, THREADS_FOR_A_SCAN } from './threads/thread.ts';

const PROGRESS_MS = 100;
/** These may be one broker's, or the whole cluster's. */
const CONNECTION_CODES = /^(timeout|unreachable|cluster-changed|login-|token-|tunnel-|tls-)/;

interface Searched {
  state: SearchedTopic;
  /** Its share of the work. */
  weight: number;
  status?: ReadStatus;
  updates?: AsyncGenerator<ScanUpdate>;
}

const isOver = ({ state }: SearchedTopic) => state !== 'waiting' && state !== 'reading';

const waitOf = ({ status }: Searched) => status?.waiting ?? status?.unavailable[0]?.problem;

function stateAfter(before: SearchedTopic, { status, gaps }: ScanUpdate): SearchedTopic {
  const { phase, matched, masked, undecoded, unavailable } = status;
  const problem = before.problem ?? gaps[0] ?? (phase === 'done' ? unavailable[0]?.problem : null) ?? null;
  const state = phase !== 'done' ? 'reading' : problem ? 'partial' : 'done';
  return { topic: before.topic, state, matched, masked, undecoded, problem };
}

/** Searches every topic that matches, a few at a time. One that cannot be read costs only itself. */
export async function* searchTopics(
  context: Context,
  input: z.input<typeof SearchQuery>,
  callerSignal: AbortSignal,
  purpose = 'search',
): AsyncGenerator<SearchUpdate> {
  const query = SearchQuery.parse(input);
  const { topics: patterns, tags, sinceMs, limit = Infinity, ...shared } = query;
  const pace = startPace();
  const connection = context.connections.choose(query.cluster);
  // A mistake in the condition is one error, and not one for each topic.
  if (query.where?.trim()) await planWhere(query.where);
  const chosen = await unlessStopped(chooseTopics(context, connection, query), callerSignal);
  const all = chosen.map(({ topic, offsets }): Searched => ({
    state: { topic, state: 'waiting', matched: 0, masked: [], undecoded: 0, problem: null },
    weight: 1 + offsets,
  }));
  const totalWeight = sumOf(all, ({ weight }) => weight);
  // The small ones come first, so that what they hold shows at once.
  const waiting = all.toSorted((a, b) => b.weight - a.weight);
  const running = new Set<Searched>();
  const changed = new Set(all);
  const arrivals = new Arrivals<Searched, ScanUpdate>();
  const ending = new AbortController();
  const signal = AbortSignal.any([callerSignal, ending.signal]);
  let matched = 0;
  let reportedAtMs = 0;

  function start(searched: Searched): void {
    const from =
      sinceMs === undefined ? { kind: 'earliest' as const } : { kind: 'time' as const, timeMs: sinceMs };
    const threads = Math.max(1, Math.round((THREADS_FOR_A_SCAN * searched.weight) / totalWeight));
    const read = { ...shared, topic: searched.state.topic, start: from, limit: query.limit };
    searched.updates = scanTopic(context, read, { ordered: false, purpose, threads }, signal);
    searched.state = { ...searched.state, state: 'reading' };
    running.add(searched);
    changed.add(searched);
    arrivals.pull(searched, searched.updates);
  }

  /** If no broker answers, each of the topics that are left would wait for its own time-out. */
  async function giveUpIfLost(problem: Problem | null): Promise<void> {
    if (waiting.length === 0 || !problem || !CONNECTION_CODES.test(problem.code)) return;
    const asking = attempt(() => context.connections.client(connection).metadata([]));
    const reply = await unlessStopped(asking, signal);
    if (reply.ok) return;
    for (const searched of waiting.splice(0)) {
      searched.state = { ...searched.state, state: 'failed', problem: reply.problem };
      changed.add(searched);
    }
  }

  function update(messages: SearchUpdate['messages']): SearchUpdate {
    const sum = (part: (searched: Searched) => number | undefined) => sumOf(all, (each) => part(each) ?? 0);
    const fraction =
      sum(({ state, status, weight }) => weight * (isOver(state) ? 1 : (status?.fraction ?? 0))) /
      totalWeight;
    const limited = matched >= limit;
    const done = limited || running.size + waiting.length === 0;
    const topics = [...changed].map(({ state }) => state);
    changed.clear();
    reportedAtMs = performance.now();
    return {
      messages,
      topics,
      status: {
        phase: done ? 'done' : 'reading',
        scannedRecords: sum(({ status }) => status?.scannedRecords),
        scannedBytes: sum(({ status }) => status?.scannedBytes),
        matched,
        fraction,
        limited,
        waiting: done ? null : ([...running].map(waitOf).find(Boolean) ?? null),
        ...pace(fraction, !done),
      },
    };
  }

  try {
    yield update([]);
    for (;;) {
      while (running.size < MAX_THREADS && waiting.length > 0) start(waiting.pop() as Searched);
      const { source: searched, next } = await arrivals.take();
      const reply = await attempt(async () => (await next).value as ScanUpdate);
      signal.throwIfAborted();
      const before = searched.state;
      let messages: SearchUpdate['messages'] = [];
      if (reply.ok) {
        const room = limit - matched;
        const fresh = Math.min(reply.value.status.matched - before.matched, room);
        messages = reply.value.messages
          .slice(0, room)
          .map((message) => ({ ...message, topic: before.topic }));
        matched += fresh;
        searched.status = reply.value.status;
        searched.state = { ...stateAfter(before, reply.value), matched: before.matched + fresh };
      } else {
        const state = searched.status?.scannedRecords ? 'partial' : 'failed';
        searched.state = { ...before, state, problem: reply.problem };
      }
      changed.add(searched);
      if (isOver(searched.state)) {
        running.delete(searched);
        await searched.updates?.return(undefined);
        await giveUpIfLost(searched.state.problem);
      } else if (searched.updates) arrivals.pull(searched, searched.updates);

      if (matched >= limit || running.size + waiting.length === 0) return yield update(messages);
      if (messages.length > 0 || performance.now() - reportedAtMs > PROGRESS_MS) yield update(messages);
    }
  } finally {
    ending.abort();
  }
}
