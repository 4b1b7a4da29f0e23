import { useEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import { api } from '../api/client.ts';
import { createTail, type TailQuery } from './tail.ts';

/** Reads for as long as the component is shown, and afresh for another `makeQuery`. */
export function useTail(makeQuery: () => TailQuery) {
  const tail = useMemo(() => createTail(api, makeQuery), [makeQuery]);
  const state = useStore(tail.store);
  useEffect(() => {
    tail.start();
    return tail.stop;
  }, [tail]);
  return { tail, state };
}
