import { join } from 'node:path';
import { Interrupted, messageOf, say, SetupError } from './boot/error.js';
import { runTool } from './boot/exec.js';
import { withLock } from './boot/lock.js';
import { cacheDir, findOnPath } from './boot/paths.js';

export const isRoot = () => process.getuid?.() === 0;

interface SystemNeed {
  what: string;
  debianPackages: string[];
  isPresent: () => boolean | Promise<boolean>;
  remedy: string;
}

/** Installs Debian packages where that takes no password. Anywhere else it says what to install. */
export async function ensureSystemPackages({ what, debianPackages, isPresent, remedy }: SystemNeed) {
  if (await isPresent()) return;
  if (!findOnPath('apt-get').length) throw new SetupError(`This machine lacks ${what}.`, remedy);
  await withLock(join(cacheDir(), 'apt.lock'), what, async () => {
    if (await isPresent()) return;
    say(`Getting ${what} from apt-get…`);
    try {
      // One unreachable repository fails the update, though the others may hold all that is needed.
      await aptGet('update').catch(rethrowInterruption);
      await aptGet('install', '-y', '--no-install-recommends', ...(await localNames(debianPackages)));
    } catch (error) {
      rethrowInterruption(error);
      throw new SetupError(`Cannot install ${what}: ${messageOf(error)}`, remedy);
    }
    if (!(await isPresent())) throw new SetupError(`This machine still lacks ${what}.`, remedy);
  });
}

function rethrowInterruption(error: unknown) {
  if (error instanceof Interrupted) throw error;
}

export function aptGet(...args: string[]) {
  const command = [
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-q',
    '-o',
    'DPkg::Lock::Timeout=300',
    ...args,
  ];
  return isRoot() ? runTool('env', command) : runTool('sudo', ['-n', 'env', ...command]);
}

/** Debian 13 and Ubuntu 24.04 added "t64" to the names of many libraries. */
async function localNames(packages: string[]) {
  const known = new Set((await runTool('apt-cache', ['pkgnames', 'lib'])).stdout.split('\n'));
  return packages.map((name) => (known.has(`${name}t64`) ? `${name}t64` : name));
}
