import { formatCount } from '../../../shared/format.ts';
import { median } from '../rows.ts';

export const formatMs = (ms: number): string => `${ms < 10 ? ms.toFixed(1) : formatCount(Math.round(ms))} ms`;

export async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

/** The median time of each. They take turns, after a round that only warms the machine up. */
export async function alternate<Name extends string>(
  rounds: number,
  contenders: Record<Name, () => Promise<unknown>>,
): Promise<Record<Name, number>> {
  const runs = Object.entries<() => Promise<unknown>>(contenders).map(([name, work]) => ({
    name,
    work,
    times: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++)
    for (const { work, times } of runs) times.push(await timeOf(work));
  return Object.fromEntries(runs.map(({ name, times }) => [name, median(times.slice(1))])) as Record<
    Name,
    number
  >;
}

/** How long the work takes, and the longest that another call would have waited meanwhile. */
export async function timeAndWait(work: () => Promise<unknown>): Promise<{ ms: number; waitMs: number }> {
  let [lastMs, waitMs] = [performance.now(), 0];
  function tick(): void {
    waitMs = Math.max(waitMs, performance.now() - lastMs);
    lastMs = performance.now();
  }
  const timer = setInterval(tick, 1);
  const ms = await timeOf(work).finally(() => clearInterval(timer));
  tick();
  return { ms, waitMs };
}
