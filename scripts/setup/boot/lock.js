import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, messageOf, say, SetupError } from './error.js';

// A lock is a folder that holds one file, named after its owner. It is taken by renaming such a folder into
// place and broken by deleting that very file, so two waiters can never break each other's fresh lock.

const HEARTBEAT_MS = 5_000;
const SILENT_FOR_STALE_MS = 120_000;
const POLL_MS = 100;
const HOST = encodeURIComponent(hostname());

/**
 * Runs `work` while no other process holds the lock at `path`.
 * @template T
 * @param {string} path
 * @param {string} what the thing being set up, for the line shown while waiting
 * @param {() => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withLock(path, what, work) {
  const owner = `${process.pid}@${HOST}@${randomUUID()}`;
  for (let attempt = 0; !tryToTake(path, owner); attempt++) {
    if (attempt === 10) say(`Waiting for another command to set up ${what}…`);
    for (const holder of attemptTo(() => fs.readdirSync(path)) ?? []) {
      if (isStale(path, holder)) release(path, holder);
    }
    // Windows cannot rename over an empty folder.
    attemptTo(() => fs.rmdirSync(path));
    await sleep(POLL_MS);
  }
  const beat = () => attemptTo(() => fs.utimesSync(join(path, owner), new Date(), new Date()));
  const heartbeat = setInterval(beat, HEARTBEAT_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(heartbeat);
    release(path, owner);
  }
}

/** @type {(path: string, owner: string) => boolean} */
function tryToTake(path, owner) {
  const claim = `${path}.${randomUUID()}`;
  try {
    fs.mkdirSync(claim, { recursive: true });
    fs.writeFileSync(join(claim, owner), '');
  } catch (error) {
    throw new SetupError(
      `Cannot write ${path}: ${messageOf(error)}`,
      'Make that folder writable. HEADWATER_CACHE_DIR moves the download cache elsewhere.',
    );
  }
  try {
    fs.renameSync(claim, path);
    return true;
  } catch (error) {
    release(claim, owner);
    if (['ENOTEMPTY', 'EEXIST', 'EPERM'].includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** @type {(path: string, holder: string) => boolean} */
function isStale(path, holder) {
  const [pid, host] = holder.split('@');
  try {
    if (host === HOST) process.kill(Number(pid), 0);
  } catch (error) {
    if (codeOf(error) === 'ESRCH') return true;
  }
  // The id may have gone to another process since, or be another machine's.
  const beatMs = attemptTo(() => fs.statSync(join(path, holder)).mtimeMs);
  return beatMs !== undefined && Date.now() - beatMs > SILENT_FOR_STALE_MS;
}

/** @type {(path: string, owner: string) => void} */
function release(path, owner) {
  fs.rmSync(join(path, owner), { force: true });
  attemptTo(() => fs.rmdirSync(path));
}

/**
 * For steps that another process may have got to first.
 * @type {<T>(step: () => T) => T | undefined}
 */
function attemptTo(step) {
  try {
    return step();
  } catch {
    return undefined;
  }
}
