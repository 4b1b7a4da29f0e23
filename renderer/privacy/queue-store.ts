import { create } from 'zustand';
import type { PiiFinding, ReviewState } from '../../shared/contract/pii.ts';
import { plural } from '../../shared/format.ts';
import type { PiiKind } from '../../shared/metadata/pii.ts';
import { api } from '../api/client.ts';
import { report, undoDecisions } from '../metadata/edit.ts';

/** It outlives the page, so that Back from a field returns to the same place in the queue. */
interface Queue {
  state: ReviewState;
  kind: PiiKind | '';
  text: string;
  cursor: number;
  /** Verdicts that the list does not show yet. Without them, a quick second key would meet the same row. */
  given: Map<string, ReviewState>;
}

export const useQueue = create<Queue>(() => ({
  state: 'open',
  kind: '',
  text: '',
  cursor: 0,
  given: new Map(),
}));

export const keyOf = ({ cluster, id, kind }: PiiFinding): string => `${id} ${kind} ${cluster}`;

export const VERBS: Record<ReviewState, string> = {
  accepted: 'Accepted',
  rejected: 'Rejected',
  open: 'Reopened',
};

export function forgetGiven(findings: PiiFinding[]): void {
  const given = new Map(useQueue.getState().given);
  if (findings.filter((each) => given.delete(keyOf(each))).length > 0) useQueue.setState({ given });
}

export async function review(findings: PiiFinding[], state: ReviewState, tag?: string): Promise<void> {
  useQueue.setState(({ given }) => ({
    given: new Map([...given, ...findings.map((each) => [keyOf(each), state] as const)]),
  }));
  for (const [cluster, own] of Map.groupBy(findings, (each) => each.cluster)) {
    const reply = await api.call('pii.review', {
      cluster,
      findings: own.map(({ id, kind }) => ({ id, kind })),
      state,
      tag,
    });
    const [only] = own;
    const what = only && own.length === 1 ? only.field : plural(own.length, 'finding');
    const undo = (events: string[]) => {
      forgetGiven(own);
      void undoDecisions(events, cluster);
    };
    if (!report(reply, `${VERBS[state]} ${what}`, undo)) forgetGiven(own);
  }
}
