// Runs a page's shell blocks as a reader would: in order, in one shell, in a checkout whose demo is open.
import { copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { run } from '../../scripts/kafka/java.ts';
import { freePorts } from '../../scripts/kafka/ports.ts';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { ensureKcat } from '../../scripts/setup/kcat.ts';
import { shellWord } from '../../shared/format.ts';
import { readPage } from './manual.ts';
import { scratchDir } from './scratch.ts';

/** These are the tests themselves, or have tests of their own. */
const OPENS_OR_TESTS_THE_APP = /^npm (test|start|run demo)\b/;

const failUnlessExpected = (command: string) =>
  `code=$?; [ $code = ${/# .*\bexits (\d)/.exec(command)?.[1] ?? 0} ] || { echo "Exit $code:" ${shellWord(command)} >&2; exit 1; }`;

/** A folder that looks like a checkout, with `headwater` in its `bin`. */
function checkoutWith(sandboxDir: string): string {
  const folder = scratchDir();
  for (const name of ['package.json', 'scripts']) symlinkSync(join(ROOT, name), join(folder, name));
  symlinkSync(sandboxDir, join(folder, '.sandbox'));
  copyFileSync(join(sandboxDir, 'client.properties'), join(folder, 'client.properties'));
  mkdirSync(join(folder, 'bin'));
  const cli = [process.execPath, join(ROOT, 'dist', 'main', 'cli.js')].map(shellWord).join(' ');
  writeFileSync(join(folder, 'bin', 'headwater'), `#!/bin/sh\nexec ${cli} "$@"\n`, { mode: 0o755 });
  return folder;
}

/** Gives what the commands printed. Each must exit 0, unless its comment says "exits N". */
export async function runPage(path: string, sandboxDir: string): Promise<string> {
  const { commands } = await readPage(path);
  const { port } = await freePorts('port');
  const cwd = checkoutWith(sandboxDir);
  const script = [
    `cd ${shellWord(cwd)}`,
    'set -o pipefail',
    `trap 'kill $(jobs -p) 2>/dev/null; wait' EXIT`,
    ...commands
      .filter((command) => !OPENS_OR_TESTS_THE_APP.test(command))
      // The service's usual port may be taken.
      .map((command) => command.replace('headwater serve', `$& --port ${port}`).replace(':8420', `:${port}`))
      .flatMap((command) => [command, failUnlessExpected(command)]),
  ].join('\n');
  const env = {
    ...process.env,
    PATH: [join(cwd, 'bin'), dirname(await ensureKcat()), process.env.PATH].join(delimiter),
    HEADWATER_DATA_DIR: join(cwd, 'data'),
    HEADWATER_KEYCHAIN: 'off',
  };
  return (await run('bash', ['-c', script], { env, timeoutMs: 240_000 })).stdout;
}
