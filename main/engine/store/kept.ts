// Memories for values that are costly to read. Each value is kept until a table that its reading asked is written.
import { inSlices, type Sliced } from '../timing/slices.ts';
import type { Mark, Store, Watcher } from './store.ts';
import { wordsOf } from './write-log.ts';

/** What one value rests on. */
class Reading implements Watcher {
  readonly #store: Store;
  /** Taken first, so that what is written during the reading is not missed. */
  readonly #start: Mark;
  readonly #statements = new Set<string>();
  readonly #words = new Set<string>();
  /** Those of the kept values that it used. */
  readonly #inner = new Set<Reading>();
  readonly #ignored: string[];

  constructor(store: Store, ignored: string[]) {
    this.#store = store;
    this.#ignored = ignored;
    this.#start = store.mark();
  }

  /** What the work reads counts as part of this reading, also after the value was made. */
  include<T>(work: () => T): T {
    return this.#store.watch(this, work);
  }

  saw(sql: string): void {
    if (this.#statements.has(sql)) return;
    this.#statements.add(sql);
    for (const word of wordsOf(sql)) this.#words.add(word);
  }

  restOn(inner: Reading): void {
    this.#inner.add(inner);
  }

  holds(ignoredByOuter: string[] = []): boolean {
    const ignored = [...this.#ignored, ...ignoredByOuter];
    const written = this.#store.writtenSince(this.#start, ignored);
    return (
      written !== null &&
      written.isDisjointFrom(this.#words) &&
      [...this.#inner].every((inner) => inner.holds(ignored))
    );
  }
}

export type { Reading };

type Key = string | number;

/**
 * A `read` that pauses goes through `readInSlices`. What it takes from elsewhere than the store belongs in `also`,
 * such as a connection, of which long work holds an old copy. So does a sign of the writes that matter to the
 * tables in `ignoring`. Callers share a value, and must not alter it.
 */
export function keptUntilWritten<Value>(ignoring: string[] = []) {
  type Memory = Map<Key, { reading: Reading; stamp: string; value: Value }>;
  const memories = new WeakMap<Store, Memory>();
  return (store: Store, key: Key, read: (reading: Reading) => Value, also: unknown = null): Value => {
    const [memory, stamp] = [memories.get(store) ?? (new Map() as Memory), JSON.stringify(also)];
    const known = memory.get(key);
    const isKept = known?.stamp === stamp && known.reading.holds();
    const reading = isKept ? known.reading : new Reading(store, ignoring);
    if (store.watcher instanceof Reading) store.watcher.restOn(reading);
    if (isKept) return known.value;
    const value = reading.include(() => read(reading));
    memories.set(store, memory.set(key, { reading, stamp, value }));
    // A failure may be passing.
    if (value instanceof Promise) value.catch(() => memory.delete(key));
    return value;
  };
}

/** For a kept value that is read in slices. What other calls read between them does not count. */
export function readInSlices<Value>(
  reading: Reading,
  work: Sliced<Value>,
  signal: AbortSignal,
): Promise<Value> {
  function* watched(): Sliced<Value> {
    for (const next = () => work.next(); ; yield) {
      const step = reading.include(next);
      if (step.done) return step.value;
    }
  }
  return inSlices(watched(), signal);
}
