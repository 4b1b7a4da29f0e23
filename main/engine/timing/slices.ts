// The engine has one thread. Work that grows with a cluster is a generator, which yields wherever it may be paused.
import { setImmediate as breathe } from 'node:timers/promises';

export type Sliced<Result> = Generator<void, Result>;

/** How long other calls may have to wait. */
export const SLICE_MS = 20;

export function atOnce<Result>(work: Sliced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}

/** Other calls are answered between the slices, so what the work has read may change meanwhile. */
export async function inSlices<Result>(work: Sliced<Result>, signal: AbortSignal): Promise<Result> {
  for (let untilMs = performance.now() + SLICE_MS; ;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < untilMs) continue;
    await breathe();
    signal.throwIfAborted();
    untilMs = performance.now() + SLICE_MS;
  }
}

export function* mapSliced<Item, Result>(
  items: Iterable<Item>,
  map: (item: Item) => Result,
): Sliced<Result[]> {
  const results: Result[] = [];
  for (const item of items) {
    results.push(map(item));
    yield;
  }
  return results;
}
