// The search goes on, and its result stays, while the user looks at a record. It lives in memory only.
import { create } from 'zustand';
import type { Input } from '../../shared/contract/index.ts';
import type { SubjectUpdate } from '../../shared/contract/reports.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

interface Search {
  id: string;
  purpose: string;
  /** A tag; empty for the sensitive topics; or ALL_TOPICS. */
  where: string;
  running?: AbortController;
  latest?: SubjectUpdate;
  problem?: Problem;
}

/** A tag is trimmed, so none is spelled like this. */
export const ALL_TOPICS = ' all';

const BLANK: Search = { id: '', purpose: '', where: '' };

export const useSubjectSearch = create<Search>(() => BLANK);

export const stopSearch = () => useSubjectSearch.getState().running?.abort();

export function forgetSearch(): void {
  stopSearch();
  useSubjectSearch.setState(BLANK, true);
}

export async function startSearch(cluster: string): Promise<void> {
  stopSearch();
  const { id, purpose, where } = useSubjectSearch.getState();
  const scope = where === ALL_TOPICS ? { everywhere: true } : { tag: where || undefined };
  const query: Input<'reports.subject'> = { cluster, id, purpose, ...scope };
  const running = new AbortController();
  const update = (change: Partial<Search>) =>
    useSubjectSearch.getState().running === running && useSubjectSearch.setState(change);
  useSubjectSearch.setState({ running, latest: undefined, problem: undefined });
  try {
    for await (const latest of api.stream('reports.subject', query, running.signal)) update({ latest });
  } catch (error) {
    update({ problem: toProblem(error) });
  }
  update({ running: undefined });
}
