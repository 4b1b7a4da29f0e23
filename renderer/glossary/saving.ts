import { useState } from 'react';
import type { EditResult } from '../../shared/contract/governance.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { report, undoDecisions } from '../metadata/edit.ts';

/** Says where an edit ended up, and offers to undo it. */
export const reportWithUndo = (cluster: string, reply: Reply<EditResult>, title: string): boolean =>
  report(reply, title, (events) => void undoDecisions(events, cluster));

/** For a dialog: a refusal stays in it, beside what was typed. */
export function useSaving(cluster: string, onSaved: () => void) {
  const [problem, setProblem] = useState<Problem | null>(null);
  async function save(title: string, saving: Promise<Reply<EditResult>>): Promise<void> {
    const reply = await saving;
    if (!reply.ok) return setProblem(reply.problem);
    reportWithUndo(cluster, reply, title);
    onSaved();
  }
  return { problem, save };
}

/** Only what was changed is sent, so that a teammate's edit to another field is not overwritten. */
export const changedIn = <Values extends object>(before: Values, after: Values): Partial<Values> =>
  Object.fromEntries(
    Object.entries(after).filter(([key, value]) => value !== before[key as keyof Values]),
  ) as Partial<Values>;
