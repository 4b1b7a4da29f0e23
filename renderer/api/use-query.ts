import { useEffect, useState } from 'react';
import type { Input, MethodName, Output } from '../../shared/contract/index.ts';
import type { Problem, Reply } from '../../shared/problem.ts';
import { api } from './client.ts';
import { createWatcher, type WatchOptions } from './watch.ts';

export interface Query<Value> {
  /** Undefined while the first answer is on its way, or if it failed. */
  data: Value | undefined;
  problem: Problem | null;
}

export const watch = createWatcher(api, document);

/**
 * The live result of a read method; a null input asks nothing. An answer to an earlier input is never
 * shown, unless `keepPrevious` asks for that to avoid flicker while typing; `answered` is then the input
 * that it belongs to.
 */
export function useQuery<Name extends MethodName>(
  name: Name,
  input: Input<Name> | null,
  { keepPrevious = false, costly }: { keepPrevious?: boolean } & WatchOptions = {},
): Query<Output<Name>> & { answered: Input<Name> | undefined } {
  const key = JSON.stringify([name, input]);
  const [latest, setLatest] = useState<{ key: string; input: Input<Name>; reply: Reply<Output<Name>> }>();
  useEffect(() => {
    const [name, input] = JSON.parse(key) as [Name, Input<Name> | null];
    if (input !== null) return watch(name, input, (reply) => setLatest({ key, input, reply }), { costly });
  }, [key, costly]);
  const { reply, input: answered } =
    ((latest?.key === key || (keepPrevious && input !== null)) && latest) || {};
  return {
    data: reply?.ok ? reply.value : undefined,
    problem: reply?.ok === false ? reply.problem : null,
    answered,
  };
}
