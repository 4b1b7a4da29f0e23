// The engine and the command line on huge clusters, beside their baselines. docs/performance.md has the method.
import './engine-source.ts';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { inScratch } from '../demo/scratch.ts';
import { ensureBuild } from '../setup/build.ts';
import { tableOf, type Row } from './rows.ts';
import { cachesIn } from './scale/generated-cache.ts';
import { chosenRounds } from './setting.ts';

const rounds = chosenRounds();
const { values: flags } = parseArgs({ strict: false });
await ensureBuild(['main']);

await inScratch(async (dir) => {
  const cache = cachesIn(dir);
  // Imported late, since some of them run the engine's source.
  const parts: Record<string, () => Promise<Row[]>> = {
    sync: async () => (await import('./scale/sync.ts')).measureSync(join(dir, 'sync'), rounds),
    growth: async () => (await import('./scale/growth.ts')).measureGrowth(join(dir, 'growth'), rounds),
    search: async () => (await import('./scale/search.ts')).measureSearch(cache, rounds),
    cli: async () => (await import('./scale/cli.ts')).measureCli(cache, rounds),
    // Last, since it writes to the generated cache.
    calls: async () => (await import('./scale/calls.ts')).measureCalls(cache),
  };
  const named = Object.entries(parts).filter(([name]) => name in flags);
  const rows: Row[] = [];
  for (const [, measure] of named.length > 0 ? named : Object.entries(parts)) rows.push(...(await measure()));
  const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}`;
  process.stdout.write(`${machine}, ${rounds} rounds\n\n${tableOf(rows, 'Baseline')}\n`);
});
