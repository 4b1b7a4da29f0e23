// Measures the service beside bare kafkajs, on a broker of its own. docs/performance.md has the method.
import { availableParallelism, cpus } from 'node:os';
import { inScratch } from '../demo/scratch.ts';
import { say } from '../setup/boot/error.js';
import { ensureBuild } from '../setup/build.ts';
import { chosenRounds, startBenchBroker } from './setting.ts';
import { bareKafkajs, service, type Contender } from './service/contenders.ts';
import { burst, trips } from './service/measure.ts';

const rounds = chosenRounds();
await ensureBuild(['main']);

const percentile = (sorted: number[], share: number) => sorted[Math.ceil(sorted.length * share) - 1] ?? NaN;

/** Warms both up, then lets them take turns. */
async function inTurns<Result>(
  both: Contender[],
  measure: (contender: Contender, at: number) => Promise<Result>,
) {
  const results = both.map(() => [] as Result[]);
  for (let round = 0; round <= rounds; round++) {
    say(round === 0 ? 'Warming up…' : `Round ${round} of ${rounds}…`);
    for (const [at, contender] of both.entries()) {
      const result = await measure(contender, at);
      if (round > 0) results[at]?.push(result);
    }
  }
  return results;
}

function row<Result>(
  label: string,
  results: Result[][],
  figure: (result: Result) => number,
  digits: number,
): string {
  const show = (value = NaN) =>
    value.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits });
  const [bare = [], ours = []] = results.map((each) => each.map(figure).sort((a, b) => a - b));
  const cells = [bare, ours].map(
    (each) => `${show(percentile(each, 0.5))} (${show(each[0])} to ${show(each.at(-1))})`,
  );
  return `| ${label} | ${cells.join(' | ')} | ${(percentile(ours, 0.5) / percentile(bare, 0.5)).toFixed(2)} |`;
}

await inScratch(async (dir) => {
  const { bootstrap, kill } = await startBenchBroker(dir);
  async function withBoth<Result>(name: string, work: (both: Contender[]) => Promise<Result>) {
    const both = [await bareKafkajs(bootstrap, `${name}-bare`), await service(bootstrap, name, dir)];
    return work(both).finally(() => Promise.all(both.map((each) => each.stop())));
  }
  try {
    const bursts = await withBoth('burst', (both) => inTurns(both, (contender) => burst(contender)));
    const times = await withBoth('trip', async (both) => {
      const listeners = await Promise.all(both.map((each) => each.listen()));
      const measure = (contender: Contender, at: number) =>
        trips(contender, listeners[at]?.arrivals as never);
      return inTurns(both, measure).finally(() => listeners.forEach((each) => each.stop()));
    });
    const lines = [
      `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}, ${rounds} rounds\n`,
      '| Median (range) | Bare kafkajs | The service | Ratio |',
      '| --- | --- | --- | --- |',
      row('Events acknowledged a second', bursts, ({ acknowledged }) => acknowledged, 0),
      row("Events a second, until the service's cache has them", bursts, ({ cached }) => cached, 0),
      row('Trip at p50, ms', times, (each) => percentile(each, 0.5), 1),
      row('Trip at p99, ms', times, (each) => percentile(each, 0.99), 1),
    ];
    process.stdout.write(`${lines.join('\n')}\n`);
  } finally {
    await kill();
  }
});
