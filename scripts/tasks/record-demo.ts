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

await ensureBuild(['main']);
await inScratch(async (dir) => {
  const dataDir = join(dir, 'demo');
  await withSandbox({ dir, port: 0 }, (sandbox) => prepareWorkspace(dataDir, sandbox));
  writeFileSync(RECORDING, record(dataDir));
});
say(`Wrote ${relative(ROOT, RECORDING)}.`);
