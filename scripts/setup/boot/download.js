import { createHash } from 'node:crypto';
import { createWriteStream, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { onlyFolderIn } from './cache.js';
import { codeOf, messageOf, say } from './error.js';
import { runTool } from './exec.js';
import { IS_WINDOWS } from './paths.js';

const STALL_MS = 30_000;

/** @typedef {{ algorithm: 'sha256' | 'sha512', hex: string }} Checksum */

/**
 * The body of a URL. A slow line may take as long as it needs; a silent one is given up.
 * @param {string} url
 * @param {number} stallMs
 * @param {(doneBytes: number, totalBytes: number) => void} [onProgress]
 */
async function* body(url, stallMs, onProgress) {
  const abort = new AbortController();
  const stall = setTimeout(() => abort.abort(new Error(`silent for ${stallMs / 1000} s`)), stallMs);
  try {
    const response = await fetch(url, { signal: abort.signal });
    if (!response.ok || !response.body) throw new Error(`HTTP ${response.status}`);
    const totalBytes = Number(response.headers.get('content-length'));
    let doneBytes = 0;
    for await (const chunk of response.body) {
      stall.refresh();
      doneBytes += chunk.length;
      onProgress?.(doneBytes, totalBytes);
      yield chunk;
    }
  } catch (error) {
    const cause = (error instanceof Error && error.cause) || error;
    throw new Error(`Cannot download ${url}: ${messageOf(cause) || codeOf(cause)}`, { cause: error });
  } finally {
    clearTimeout(stall);
    abort.abort();
  }
}

/** @param {string} url */
export async function downloadText(url) {
  const chunks = [];
  for await (const chunk of body(url, STALL_MS)) chunks.push(chunk);
  return Buffer.concat(chunks).toString();
}

/** @type {(url: string, file: string, checksum: Checksum, stallMs?: number) => Promise<void>} */
export async function downloadFile(url, file, checksum, stallMs = STALL_MS) {
  const hash = createHash(checksum.algorithm);
  const live = process.stderr.isTTY;
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(0);
  let shownAtMs = Date.now();
  const chunks = body(url, stallMs, (doneBytes, totalBytes) => {
    if (Date.now() - shownAtMs < (live ? 200 : 5_000)) return;
    shownAtMs = Date.now();
    const line = `  ${megabytes(doneBytes)}${totalBytes ? ` of ${megabytes(totalBytes)}` : ''} MB`;
    if (live) process.stderr.write(`${line}\r`);
    else say(line);
  });
  async function* hashed() {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(hashed, createWriteStream(file));
  } finally {
    if (live) process.stderr.clearLine(0);
  }
  if (hash.digest('hex') !== checksum.hex.toLowerCase()) {
    throw new Error(`${url} does not match its published ${checksum.algorithm} checksum.`);
  }
}

/**
 * Downloads, verifies and unpacks an archive, and returns its top folder.
 * @type {(url: string, checksum: Checksum, scratch: string) => Promise<string>}
 */
export async function downloadArchive(url, checksum, scratch) {
  const unpacked = join(scratch, 'unpacked');
  mkdirSync(unpacked);
  await downloadFile(url, join(scratch, 'archive'), checksum);
  // Windows' own tar also reads zip; Git's, often first on the PATH, does not.
  const tar = IS_WINDOWS ? join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'tar.exe') : 'tar';
  await runTool(tar, ['-xf', '../archive', '--no-same-owner'], { cwd: unpacked });
  return onlyFolderIn(unpacked);
}

/**
 * The base URL in an environment variable, if it is set.
 * @param {string} variable
 */
export const mirror = (variable) => process.env[variable]?.replace(/\/+$/, '') || undefined;
