import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve, win32 } from 'node:path';
import { formatBytes } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';

const MAX_FILE_BYTES = 4 * 1024 * 1024;

const REASONS: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'there is no such file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
};

/** Reads a config, a certificate or a key that the user named. */
export function readUserFile(path: string, what: string, maxBytes = MAX_FILE_BYTES): Buffer {
  let reason: string;
  try {
    const stats = statSync(path);
    // Reading a pipe or a device could wait for ever.
    if (stats.isFile() && stats.size <= maxBytes) return readFileSync(path);
    reason = stats.isFile()
      ? `it is larger than ${formatBytes(maxBytes)}, far too large to be one`
      : 'it is not a regular file';
  } catch (error) {
    const { code = 'unreadable' } = error as NodeJS.ErrnoException;
    reason = REASONS[code] ?? code;
  }
  fail(
    'file-unreadable',
    `Cannot read the ${what} ${path}: ${reason}.`,
    'Correct the path, or put the file back there.',
  );
}

/** Reads to the end of a pipe, which may have none. */
export async function readPiped(
  what: string,
  maxBytes = MAX_FILE_BYTES,
  pipe: AsyncIterable<Buffer> = process.stdin,
): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of pipe) {
    if ((bytes += chunk.length) > maxBytes)
      fail(
        'bad-file',
        `The ${what} that was piped in is larger than ${formatBytes(maxBytes)}.`,
        'Check what is piped in, or give it in parts.',
      );
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** A null path is standard input. */
export const readUserInput = async (path: string | null, what: string, maxBytes?: number): Promise<Buffer> =>
  path === null ? readPiped(what, maxBytes) : readUserFile(path, what, maxBytes);

/** UTF-16 by its byte order mark, else UTF-8, else Latin-1, which is what Java itself reads, or what Excel writes. */
export function decodeText(bytes: Buffer, fallback: 'latin1' | 'windows-1252' = 'latin1'): string {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  try {
    return new TextDecoder(marked ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    return fallback === 'latin1' ? bytes.toString(fallback) : new TextDecoder(fallback).decode(bytes);
  }
}

/** Expands `~`. A Windows path stays as written on any system, so that an error can show it. */
export function absolutePath(path: string, baseDir = process.cwd()): string {
  if (/^~[\\/]/.test(path)) return join(homedir(), path.slice(2));
  if (win32.isAbsolute(path) && !path.startsWith('/')) return path;
  return resolve(baseDir, path);
}

/** Text that was copied from a page or a chat has a code fence around it. Lines keep their numbers. */
export const withoutFence = (text: string): string => text.replace(/^```\w*(\n[^]*\n)```\s*$/, '$1');
