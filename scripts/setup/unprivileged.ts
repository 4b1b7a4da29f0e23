// PostgreSQL and OpenSearch refuse to run as root. When root starts them they run as `nobody`,
// who must be able to reach their programs and their data.
import {
  chownSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { cacheDir } from './boot/paths.js';
import { isRoot } from './system-packages.ts';

const NOBODY = 65_534;

/** Options for `spawn`. */
export const serverUser = (): { uid?: number; gid?: number } =>
  isRoot() ? { uid: NOBODY, gid: NOBODY } : {};

/** Whether the servers' user can get to this path, or to where it would be made. */
export function isReachable(path: string): boolean {
  if (!isRoot()) return true;
  if (!existsSync(path)) return isReachable(dirname(path));
  const real = realpathSync(path);
  return (statSync(real).mode & 0o001) !== 0 && (real === dirname(real) || isReachable(dirname(real)));
}

export const serverCache = () => (isReachable(cacheDir()) ? cacheDir() : '/var/cache/headwater');

export function giveToServerUser(path: string): void {
  if (isRoot()) chownSync(path, NOBODY, NOBODY);
}

/** Makes a folder that the servers' user owns, and returns where it is. Out of reach, `wanted` is a link to it. */
export function makeServerFolder(wanted: string): string {
  if (existsSync(wanted)) return realpathSync(wanted);
  // A link whose folder the system has cleared away.
  rmSync(wanted, { force: true });
  if (isReachable(dirname(wanted))) mkdirSync(wanted, { recursive: true, mode: 0o700 });
  else symlinkSync(mkdtempSync(join('/var/tmp', `headwater-${basename(wanted)}-`)), wanted);
  giveToServerUser(wanted);
  return realpathSync(wanted);
}

export function removeServerFolder(wanted: string): void {
  const isLink = existsSync(wanted) && lstatSync(wanted).isSymbolicLink();
  for (const path of isLink ? [realpathSync(wanted), wanted] : [wanted])
    rmSync(path, { recursive: true, force: true, maxRetries: 3 });
}
