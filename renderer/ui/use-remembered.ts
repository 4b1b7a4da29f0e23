import { useMemo, useSyncExternalStore } from 'react';
import type { ZodType } from 'zod';

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function parse<Value>(stored: string | null, shape: ZodType<Value>): Value | undefined {
  try {
    return stored === null ? undefined : shape.parse(JSON.parse(stored));
  } catch {
    return undefined;
  }
}

/** Undefined forgets it. */
export function remember(key: string, value: unknown): void {
  if (value === undefined) localStorage.removeItem(key);
  else localStorage.setItem(key, JSON.stringify(value));
  listeners.forEach((listener) => listener());
}

export const recall = <Value>(key: string, shape: ZodType<Value>) => parse(localStorage.getItem(key), shape);

/**
 * How someone arranged the window, kept on this laptop over a restart. It is undefined until they do,
 * and when what was kept has another shape.
 */
export function useRemembered<Value>(key: string, shape: ZodType<Value>) {
  const stored = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  const value = useMemo(() => parse(stored, shape), [stored, shape]);
  return [value, (next: Value | undefined) => remember(key, next)] as const;
}
