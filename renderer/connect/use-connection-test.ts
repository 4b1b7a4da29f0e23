import { useEffect, useRef, useState } from 'react';
import type { ClusterSettings, TestStep, TestStepName } from '../../shared/contract/clusters.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from '../api/client.ts';

export interface TestRun {
  state: 'running' | 'stopped' | 'finished';
  tested: ClusterSettings;
  steps: Partial<Record<TestStepName, TestStep>>;
  /** Why the test could not run at all. */
  problem: Problem | null;
}

const relevant = ({ name, color, environment, ...settings }: ClusterSettings) => JSON.stringify(settings);

export const isOutdated = (run: TestRun, now: ClusterSettings | null): boolean =>
  now === null || relevant(now) !== relevant(run.tested);

/** One test at a time, of a new connection or of changes to a saved one. Leaving the page stops it. */
export function useConnectionTest(cluster: string | undefined) {
  const [run, setRun] = useState<TestRun | null>(null);
  const current = useRef<AbortController>(null);
  useEffect(() => () => current.current?.abort(), []);

  async function start(tested: ClusterSettings): Promise<Problem | null> {
    current.current?.abort();
    const { signal } = (current.current = new AbortController());
    setRun({ state: 'running', tested, steps: {}, problem: null });
    let problem: Problem | null = null;
    try {
      for await (const step of api.stream('clusters.test', { cluster, draft: tested }, signal))
        setRun((run) => run && { ...run, steps: { ...run.steps, [step.step]: step } });
    } catch (error) {
      problem = toProblem(error);
    }
    if (!signal.aborted) setRun((run) => run && { ...run, state: 'finished', problem });
    return problem;
  }

  function stop(): void {
    current.current?.abort();
    setRun((run) => run && { ...run, state: 'stopped' });
  }

  return { run, start, stop };
}
