import { useRef, useState } from 'react';
import type { ChangeInput, ChangeRecord, Plan } from '../../shared/contract/changes.ts';
import { attempt, unwrap, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

/** A change, or the id of one to undo. A function may throw a problem with what was typed. */
export type Wanted = { change: ChangeInput | (() => ChangeInput) } | { undo: string };

export type ChangeState =
  | { step: 'form'; problem?: Problem }
  | { step: 'planning' }
  | { step: 'plan' | 'applying'; plan: Plan }
  | { step: 'ended'; record: ChangeRecord };

export function useChange(cluster: string) {
  const [state, setState] = useState<ChangeState>({ step: 'form' });
  const latest = useRef(0);

  async function preview(wanted: Wanted, overwrite = false): Promise<void> {
    const ticket = ++latest.current;
    setState({ step: 'planning' });
    const reply = await attempt(async () =>
      unwrap(
        'undo' in wanted
          ? await api.call('changes.planUndo', { cluster, id: wanted.undo, overwrite })
          : await api.call('changes.plan', {
              cluster,
              change: typeof wanted.change === 'function' ? wanted.change() : wanted.change,
            }),
      ),
    );
    if (ticket === latest.current)
      setState(reply.ok ? { step: 'plan', plan: reply.value } : { step: 'form', problem: reply.problem });
  }

  /** The dialog has checked the typed name. Null if it was refused. */
  async function apply(plan: Plan): Promise<ChangeRecord | null> {
    setState({ step: 'applying', plan });
    const reply = await api.call('changes.apply', {
      cluster: plan.cluster,
      plan: plan.id,
      typed: plan.confirm ?? undefined,
    });
    setState(reply.ok ? { step: 'ended', record: reply.value } : { step: 'form', problem: reply.problem });
    return reply.ok ? reply.value : null;
  }

  function back(): void {
    latest.current++;
    setState({ step: 'form' });
  }
  return { state, preview, apply, back };
}
