import { createStore } from 'zustand';
import type { Api, Input } from '../../shared/contract/index.ts';
import type { SearchedTopic, SearchUpdate, TopicMessage } from '../../shared/contract/messages.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { byTime } from '../messages/order.ts';
import { ROW_PREVIEW_BYTES } from '../messages/settings.ts';
import { toSearchQuery, type SearchForm } from './form.ts';

export const MAX_MATCHES = 2000;

export interface SearchState {
  /** Null if the form made no sense. */
  query: Input<'messages.search'> | null;
  /** By time. */
  rows: TopicMessage[];
  topics: SearchedTopic[];
  status: SearchUpdate['status'] | null;
  activity: 'running' | 'stopped' | 'ended';
  problem: Problem | null;
}

/** Starts one search, and holds what it has found. */
export function startSearch(api: Pick<Api, 'stream'>, form: SearchForm) {
  const store = createStore<SearchState>(() => ({
    query: null,
    rows: [],
    topics: [],
    status: null,
    activity: 'running',
    problem: null,
  }));
  const stopping = new AbortController();

  async function run(): Promise<void> {
    const query = toSearchQuery(form, Date.now());
    store.setState({ query });
    const topics = new Map<string, SearchedTopic>();
    const bounded = { ...query, limit: MAX_MATCHES, previewBytes: ROW_PREVIEW_BYTES };
    for await (const { messages, status, topics: changed } of api.stream(
      'messages.search',
      bounded,
      stopping.signal,
    )) {
      for (const each of changed) topics.set(each.topic, each);
      store.setState(({ rows }) => ({
        rows: messages.length > 0 ? rows.concat(messages).sort(byTime) : rows,
        topics: [...topics.values()],
        status,
        activity: status.phase === 'done' ? 'ended' : 'running',
      }));
    }
  }
  run().catch((error: unknown) => {
    if (!stopping.signal.aborted) store.setState({ activity: 'ended', problem: toProblem(error) });
  });

  function stop(): void {
    stopping.abort();
    if (store.getState().activity === 'running') store.setState({ activity: 'stopped' });
  }
  return { form, store, stop };
}

export type Search = ReturnType<typeof startSearch>;

export const maskedIn = (topics: SearchedTopic[]) =>
  topics.flatMap(({ topic, masked }) => masked.map((path) => `${topic}#${path}`));
