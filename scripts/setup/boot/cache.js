import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { firstThatWorks } from './error.js';
import { withLock } from './lock.js';
import { cacheDir } from './paths.js';

/**
 * Works in the empty folder `scratch` and returns the folder inside it that will be moved to `target`.
 * @typedef {(scratch: string, target: string) => Promise<string>} Source
 */

/** @param {string} name */
export const cacheEntry = (name, cache = cacheDir()) =>
  join(cache, `${name}-${process.platform}-${process.arch}`);

/** @param {string} path */
const remove = (path) => rmSync(path, { recursive: true, force: true, maxRetries: 3 });

/**
 * Returns what `find` sees in the cache entry, filling the entry first if it sees nothing.
 * An entry appears through one rename, so it is whole or absent.
 * @param {object} item
 * @param {string} item.name the entry's name
 * @param {string} item.what its name for people
 * @param {(folder: string) => string | undefined} item.find
 * @param {(found: string) => Promise<unknown>} [item.check] rejects a fresh install that does not work
 * @param {Record<string, Source>} item.sources
 * @param {string} item.remedy
 * @param {string} [item.cache] a folder in place of the usual cache
 * @returns {Promise<string>}
 */
export async function cached({ name, what, find, check, sources, remedy, cache }) {
  const target = cacheEntry(name, cache);
  const partials = `${target}.partial`;
  const lookUp = () => (existsSync(target) ? find(target) : undefined);

  /** @param {Source} source */
  const installFrom = (source) => async () => {
    remove(partials);
    mkdirSync(partials);
    try {
      // A folder of its own, in case a tool outlived the killed command that started it and still writes.
      const filled = await source(mkdtempSync(join(partials, 'try-')), target);
      const found = find(filled);
      if (!found) throw new Error(`The download does not hold ${what}.`);
      await check?.(found);
      remove(target);
      renameSync(filled, target);
      return target + found.slice(filled.length);
    } finally {
      remove(partials);
    }
  };
  const attempts = Object.fromEntries(Object.entries(sources).map(([from, run]) => [from, installFrom(run)]));
  return (
    lookUp() ??
    withLock(`${target}.lock`, what, async () => lookUp() ?? firstThatWorks(what, attempts, remedy))
  );
}

/**
 * The one folder that an archive unpacked to.
 * @param {string} parent
 */
export function onlyFolderIn(parent) {
  const [folder, ...others] = readdirSync(parent, { withFileTypes: true }).filter((e) => e.isDirectory());
  if (!folder || others.length) throw new Error('The archive does not hold exactly one folder.');
  return join(parent, folder.name);
}
