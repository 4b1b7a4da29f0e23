// A million log events, against one transaction an event. docs/performance.md has the method.
import { execFileSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { formatCount } from '../../shared/format.ts';
import { inScratch } from '../demo/scratch.ts';
import { ensureBuild } from '../setup/build.ts';
import { LOGS, writeLog } from './ingest/logs.ts';

const RUNS = 3;
const BASELINE_EVENTS = 20_000;
const SIZES = [1_000_000, 4_000_000];

await ensureBuild(['main']);
await inScratch(async (dir) => {
  /** The run with the median time. */
  async function measure(mode: string, lineAt: (index: number) => string, events: number) {
    const log = join(dir, 'events.log');
    await writeLog(log, lineAt, events);
    const runs = Array.from({ length: RUNS }, () => {
      const args = [
        join(import.meta.dirname, 'ingest', 'contender.ts'),
        mode,
        mkdtempSync(join(dir, 'laptop-')),
        log,
      ];
      return JSON.parse(execFileSync(process.execPath, args, { encoding: 'utf8' })) as {
        events: number;
        ms: number;
        peakMiB: number;
      };
    });
    const median = runs.sort((a, b) => a.ms - b.ms)[RUNS >> 1];
    if (median?.events !== events) throw new Error(`${median?.events} of ${events} events were read.`);
    return { rate: Math.round((1000 * events) / median.ms), peakMiB: Math.round(median.peakMiB) };
  }

  console.log('| Log | Events | Events a second | One transaction an event | Times as fast | Peak memory |');
  console.log('|---|---|---|---|---|---|');
  for (const [name, lineAt] of Object.entries(LOGS)) {
    const baseline = await measure('one-by-one', lineAt, BASELINE_EVENTS);
    for (const events of SIZES) {
      const { rate, peakMiB } = await measure('batches', lineAt, events);
      const cells = [
        name,
        ...[events, rate, baseline.rate].map(formatCount),
        (rate / baseline.rate).toFixed(0),
        `${peakMiB} MiB`,
      ];
      console.log(`| ${cells.join(' | ')} |`);
    }
  }
});
