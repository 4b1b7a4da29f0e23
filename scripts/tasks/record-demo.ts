// Makes the demo's recording again, from a new sandbox.
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { record, RECORDING } from '../demo/recording.ts';
import { withSandbox } from '../demo/sandbox-lease.ts';
import { inScratch } from '../demo/scratch.ts';
import { prepareWorkspace } from '../demo/workspace.ts';
import { say } from '../setup/boot/error.js';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { lastOf, withEngine } from '../demo/engine.ts';
import { until } from '../kafka/until.ts';

/** The throttled producer shows only once it has used up its first burst. */
const surveyProducers = (dataDir: string) =>
  withEngine({ dataDir }, async (call, engine) => {
    const showsThrottling = async () => {
      await call('sync.run', {});
      await lastOf(engine.stream('writers.survey', {}, new AbortController().signal));
      return (await call('attention.list', {})).some(({ title }) => title.startsWith('At its quota'));
    };
    await until('the throttled producer', showsThrottling, { timeoutMs: 300_000, intervalMs: 30_000 });
  });

/** A recording has no records to examine later. */
const examineRecords = (dataDir: string) =>
  withEngine({ dataDir }, async (_call, engine) => {
    for (const name of ['pii.scan', 'quality.run'] as const)
      await lastOf(engine.stream(name, {}, new AbortController().signal));
  });

await ensureBuild(['main']);
await inScratch(async (dir) => {
  const dataDir = join(dir, 'demo');
  await withSandbox({ dir, port: 0 }, async (sandbox) => {
    await prepareWorkspace(dataDir, sandbox);
    await surveyProducers(dataDir);
    await examineRecords(dataDir);
  });
  writeFileSync(RECORDING, record(dataDir));
});
say(`Wrote ${relative(ROOT, RECORDING)}.`);
