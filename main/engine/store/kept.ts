import type { Store } from './store.ts';

/**
 * Makes a memory for values that are costly to read. Each is kept until one of `tables` is written, or `also` differs.
 * Name the parent of a table that a deletion cascades into, too. What `read` takes from elsewhere belongs in `also`,
 * such as a connection, of which long work holds an old copy. Callers share a value, and must not alter it.
 */
export function keptUntilWritten<Value>(tables: string[]) {
  const memories = new WeakMap<Store, Map<string, { stamp: string; value: Value }>>();
  return (store: Store, key: string | number, read: () => Value, also: unknown = null): Value => {
    const memory = memories.get(store) ?? new Map<string, { stamp: string; value: Value }>();
    // Taken first, so that what is written during the reading is not missed.
    const stamp = JSON.stringify([store.versionOf(tables), also]);
    const known = memory.get(String(key));
    if (known?.stamp === stamp) return known.value;
    const value = read();
    memories.set(store, memory.set(String(key), { stamp, value }));
    // A failure may be passing.
    if (value instanceof Promise) value.catch(() => memory.delete(String(key)));
    return value;
  };
}
