import { createHash } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { firstThatWorks } from './error.js';
import { withLock } from './lock.js';
import { checkoutLock, ROOT } from './paths.js';

/** @typedef {{ version?: string, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }} Locked */

const LOCKFILE = 'package-lock.json';
/** npm writes this last, so an install that was cut short has none. */
const RECEIPT = 'node_modules/.package-lock.json';
const STAMP = join(ROOT, 'node_modules/.headwater-stamp');

export async function ensureDependencies() {
  if (isStamped()) return;
  await withLock(checkoutLock('dependencies'), 'the dependencies', async () => {
    if (!isStamped() && !isInstallComplete(ROOT)) {
      const { runNpm } = await import('./node.js');
      await firstThatWorks(
        'the dependencies',
        // Every native module comes built. The scripts would only compile ssh2's optional parts.
        { npm: () => runNpm(['ci', '--ignore-scripts', '--include=dev', '--include=optional'], ROOT) },
        'Check the network and "npm config get registry", then run the command again.',
      );
    }
    writeFileSync(STAMP, currentStamp());
  });
}

function currentStamp() {
  const lockfileHash = createHash('sha256')
    .update(readFileSync(join(ROOT, LOCKFILE)))
    .digest('hex');
  const installedAtMs = statSync(join(ROOT, RECEIPT), { throwIfNoEntry: false })?.mtimeMs;
  return `${lockfileHash} ${installedAtMs} ${process.platform} ${process.arch}`;
}

const isStamped = () => existsSync(STAMP) && readFileSync(STAMP, 'utf8') === currentStamp();

/**
 * Whether node_modules holds all that the lockfile asks for on this machine. That includes the optional
 * native packages, which npm silently leaves out when it runs on a Node that they do not support.
 * @param {string} root
 */
export function isInstallComplete(root) {
  /** @type {(file: string) => Record<string, Locked>} */
  const packagesIn = (file) => JSON.parse(readFileSync(join(root, file), 'utf8')).packages;
  try {
    const installed = packagesIn(RECEIPT);
    return Object.entries(packagesIn(LOCKFILE)).every(([path, wanted]) =>
      installed[path]
        ? installed[path].version === wanted.version && existsSync(join(root, path, 'package.json'))
        : path === '' || (wanted.optional && !isBuiltForThisMachine(wanted)),
    );
  } catch {
    return false;
  }
}

/** @param {Locked} locked */
function isBuiltForThisMachine({ os, cpu, libc }) {
  if (!os?.includes(process.platform) || (cpu && !cpu.includes(process.arch))) return false;
  if (!libc) return true;
  const report = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (process.report.getReport());
  return libc.includes(report.header.glibcVersionRuntime ? 'glibc' : 'musl');
}
