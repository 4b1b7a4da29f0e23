// Runs the benchmarks that are named, or all. docs/performance.md has their methods.
import { SetupError } from '../setup/boot/error.js';

const BENCHMARKS: Record<string, () => Promise<unknown>> = {
  scan: () => import('../bench/scan-bench.ts'),
  attribution: () => import('../bench/attribution-bench.ts'),
  ingest: () => import('../bench/ingest-bench.ts'),
  pii: () => import('../bench/pii-bench.ts'),
  service: () => import('../bench/service-bench.ts'),
  topology: () => import('../bench/topology-bench.ts'),
  scale: () => import('../bench/scale-bench.ts'),
  window: () => import('../bench/window-bench.ts'),
};

const words = process.argv.slice(2);
const firstFlag = words.findIndex((word) => word.startsWith('-'));
const named = firstFlag < 0 ? words : words.slice(0, firstFlag);
const chosen = (named.length > 0 ? named : Object.keys(BENCHMARKS)).map((name) => {
  const benchmark = Object.hasOwn(BENCHMARKS, name) && BENCHMARKS[name];
  if (benchmark) return benchmark;
  throw new SetupError(
    `There is no benchmark ${name}.`,
    `Choose from ${Object.keys(BENCHMARKS).join(', ')}.`,
  );
});
for (const benchmark of chosen) await benchmark();
