import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = resolve(fileURLToPath(import.meta.url), '../../../..');
export const IS_WINDOWS = process.platform === 'win32';
export const EXE = IS_WINDOWS ? '.exe' : '';

/** Where downloads are kept, shared by every checkout. */
export function cacheDir(env = process.env, platform = process.platform, home = homedir()) {
  if (env.HEADWATER_CACHE_DIR) return resolve(env.HEADWATER_CACHE_DIR);
  if (platform === 'darwin') return join(home, 'Library', 'Caches', 'headwater');
  if (platform === 'win32')
    return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'headwater', 'Cache');
  return join(env.XDG_CACHE_HOME || join(home, '.cache'), 'headwater');
}

/** @param {string} name a lock on something inside this checkout */
export const checkoutLock = (name) => join(ROOT, '.locks', name);

/** @param {string} path */
export function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * Every program of that name on the PATH, in order.
 * @param {string} name
 */
export function findOnPath(name) {
  const files = IS_WINDOWS ? ['.exe', '.cmd', '.bat'].map((ending) => name + ending) : [name];
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.flatMap((folder) => files.map((file) => resolve(folder, file))).filter(isExecutable);
}
