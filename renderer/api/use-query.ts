import { useEffect, useState } from 'react';
import type { Input, MethodName, Output } from '../../shared/contract/index.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { api } from './client.ts';

export interface Query<Value> {
  /** Undefined while the first answer is on its way, or if it failed. */
  data: Value | undefined;
  problem: Problem | null;
}

/** Calls a method now and after every change in the engine, one call at a time. Returns how to stop. */
export function watch<Name extends MethodName>(
  name: Name,
  input: Input<Name>,
  onReply: (reply: Reply<Output<Name>>) => void,
): () => void {
  let stopped = false;
  let running = false;
  let outdated = false;
  async function load(): Promise<void> {
    outdated = true;
    if (running) return;
    running = true;
    while (outdated && !stopped) {
      outdated = false;
      const reply = await api.call(name, input);
      if (!stopped) onReply(reply);
    }
    running = false;
  }
  const unsubscribe = api.subscribe((event) => {
    if (event.type === 'changed') void load();
  });
  void load();
  return () => {
    stopped = true;
    unsubscribe();
  };
}

/**
 * The live result of a read method; a null input asks nothing. An answer to an earlier input is never
 * shown, unless `keepPrevious` asks for that to avoid flicker while typing; `answered` is then the input
 * that it belongs to.
 */
export function useQuery<Name extends MethodName>(
  name: Name,
  input: Input<Name> | null,
  { keepPrevious = false } = {},
): Query<Output<Name>> & { answered: Input<Name> | undefined } {
  const key = JSON.stringify([name, input]);
  const [latest, setLatest] = useState<{ key: string; input: Input<Name>; reply: Reply<Output<Name>> }>();
  useEffect(() => {
    const [name, input] = JSON.parse(key) as [Name, Input<Name> | null];
    if (input !== null) return watch(name, input, (reply) => setLatest({ key, input, reply }));
  }, [key]);
  const { reply, input: answered } =
    ((latest?.key === key || (keepPrevious && input !== null)) && latest) || {};
  return {
    data: reply?.ok ? reply.value : undefined,
    problem: reply?.ok === false ? reply.problem : null,
    answered,
  };
}
