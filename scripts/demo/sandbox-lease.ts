import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { sandboxStatus, sandboxUp, type Sandbox, type UpOptions } from '../sandbox/index.ts';
import { say } from '../setup/boot/error.js';

/** Runs work with the sandbox up. One that this started is stopped afterwards, however this process ends. */
export async function withSandbox<T>(
  options: UpOptions & { dir: string },
  work: (sandbox: Sandbox) => Promise<T>,
): Promise<T> {
  const { state } = await sandboxStatus(options);
  if (state === 'up' || state === 'starting') return work(await sandboxUp(options));

  const keeper = spawn(process.execPath, [join(import.meta.dirname, 'sandbox-keeper.ts'), options.dir], {
    stdio: ['pipe', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  const ended = once(keeper, 'exit');
  try {
    return await work(await sandboxUp(options));
  } finally {
    say('Stopping the sandbox…');
    keeper.stdin.end();
    const [code] = await ended;
    if (code !== 0) say(`It may still run. To stop it: npm run -s sandbox -- down --dir "${options.dir}"`);
  }
}
