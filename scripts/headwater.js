#!/usr/bin/env node
// The `headwater` that npm puts on the PATH. A linked checkout sets itself up first; an installed package comes built.
import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { isSupportedNode } from './setup/boot/node-version.js';

const runner = fileURLToPath(new URL('run.js', import.meta.url));

if (existsSync(runner)) {
  process.argv.splice(1, 1, runner, 'headwater');
  await import('./run.js');
} else if (isSupportedNode(process.versions.node)) {
  await import(new URL('../dist/main/cli.js', import.meta.url).href);
} else {
  const { reportingFailure } = await import('./setup/boot/error.js');
  const { relaunchOnNewerNode } = await import('./setup/boot/node.js');
  await reportingFailure(relaunchOnNewerNode);
}
