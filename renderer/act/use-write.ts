import { useEffect, useRef, useState } from 'react';
import type { Input } from '../../shared/contract/index.ts';
import type { WritePlan, WriteStatus } from '../../shared/contract/produce.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

export type WriteStep =
  | { step: 'form'; problem?: Problem }
  | { step: 'planning'; records: number }
  | { step: 'preview'; plan: WritePlan }
  | { step: 'writing'; plan: WritePlan; written: number }
  | { step: 'ended'; status: WriteStatus };

const UNKNOWN_OUTCOME =
  'Some records may have been written. Look at the topic and the activity log before you try again.';

/** The way from a request through its preview to an account of what was written. */
export function useWrite() {
  const [state, setState] = useState<WriteStep>({ step: 'form' });
  const release = useRef(() => {});
  useEffect(() => () => release.current(), []);

  async function preview(request: Input<'produce.plan'>): Promise<void> {
    release.current();
    const planning = new AbortController();
    release.current = () => planning.abort();
    setState({ step: 'planning', records: 0 });
    try {
      for await (const { records, plan } of api.stream('produce.plan', request, planning.signal)) {
        if (plan) release.current = () => void api.call('produce.stop', { plan: plan.id });
        setState(plan ? { step: 'preview', plan } : { step: 'planning', records });
      }
    } catch (error) {
      setState({ step: 'form', problem: toProblem(error) });
    }
  }

  async function write(plan: WritePlan): Promise<WriteStatus | null> {
    setState({ step: 'writing', plan, written: 0 });
    try {
      // Never aborted, since its last update says what was written.
      for await (const status of api.stream(
        'produce.apply',
        { cluster: plan.cluster, plan: plan.id },
        new AbortController().signal,
      )) {
        setState(
          status.state === 'writing'
            ? { step: 'writing', plan, written: status.written }
            : { step: 'ended', status },
        );
        if (status.state !== 'writing') return status;
      }
    } catch (error) {
      const problem = toProblem(error);
      setState({
        step: 'form',
        problem: problem.code === 'engine-restarted' ? { ...problem, remedy: UNKNOWN_OUTCOME } : problem,
      });
    }
    return null;
  }

  /** Stops a write, and takes any other step back to the form. */
  function back(): void {
    release.current();
    if (state.step !== 'writing') setState({ step: 'form' });
  }

  return { state, preview, write, back };
}
