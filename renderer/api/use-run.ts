import { useEffect, useRef, useState } from 'react';
import type { Input, Output, StreamName } from '../../shared/contract/index.ts';
import { toProblem, type Problem } from '../../shared/problem.ts';
import { api } from './client.ts';

export interface Run<Item> {
  state: 'idle' | 'running' | 'done' | 'stopped' | 'failed';
  latest?: Item;
  problem?: Problem;
}

/** Long work that reports its progress. Leaving the screen stops it. */
export function useRun<Name extends StreamName>() {
  const [run, setRun] = useState<Run<Output<Name>>>({ state: 'idle' });
  const current = useRef<AbortController>(null);
  useEffect(() => () => current.current?.abort(), []);

  async function start<Started extends Name>(name: Started, input: Input<Started>): Promise<void> {
    current.current?.abort();
    const own = (current.current = new AbortController());
    const update = (change: Run<Output<Name>>) =>
      current.current === own && setRun((before) => ({ ...before, ...change }));
    setRun({ state: 'running' });
    try {
      for await (const latest of api.stream(name, input, own.signal)) update({ state: 'running', latest });
      update({ state: own.signal.aborted ? 'stopped' : 'done' });
    } catch (error) {
      update({ state: 'failed', problem: toProblem(error) });
    }
  }

  return { ...run, running: run.state === 'running', start, stop: () => current.current?.abort() };
}
