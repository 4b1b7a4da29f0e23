import { spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findOnPath } from './boot/paths.js';
import { SetupError } from './error.ts';
import { ensureSystemPackages } from './system-packages.ts';

export interface Display {
  /** The whole environment for a program that opens a window. */
  env: Record<string, string>;
  stop(): Promise<void>;
}

const START_TIMEOUT_MS = 60_000;
const REMEDY = 'Run this in a desktop session, or install Xvfb (on Debian: sudo apt-get install xvfb).';

export function hasDisplay(env = process.env, platform = process.platform): boolean {
  return platform === 'darwin' || platform === 'win32' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

/** The user's display, or else a private Xvfb that lasts until `stop()` or the end of this process. */
export async function ensureDisplay(): Promise<Display> {
  const env = { ...process.env } as Record<string, string>;
  // Editors built on Electron leak this into their terminals, and with it Electron opens no window.
  delete env.ELECTRON_RUN_AS_NODE;
  if (hasDisplay()) return { env, stop: async () => {} };
  await ensureSystemPackages({
    what: 'Xvfb',
    debianPackages: ['xvfb', 'fonts-dejavu-core'],
    isPresent: () => findOnPath('Xvfb').length > 0,
    remedy: REMEDY,
  });

  const folder = mkdtempSync(join(tmpdir(), 'headwater-display-'));
  const authority = join(folder, 'Xauthority');
  writeFileSync(authority, authorityForAnyDisplay());
  // The shell waits on a pipe from this process, so the server is ended even if this process is killed.
  const script = `Xvfb -displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset -auth "$1" &
    exec >&- 2>&-; read _; kill $!; wait; rm -f "$1"; rmdir "$2"`;
  const keeper = spawn('sh', ['-c', script, 'sh', authority, folder], { detached: true });
  const ended = new Promise((resolve) => keeper.once('close', resolve));
  const stop = async () => {
    keeper.stdin.end();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };

  let log = '';
  keeper.stderr.on('data', (text) => (log += text));
  const number = await new Promise<string | undefined>((resolve) => {
    keeper.stdout.once('data', (text) => resolve(String(text).trim()));
    keeper.stderr.once('close', () => resolve(undefined));
    setTimeout(() => resolve(undefined), START_TIMEOUT_MS).unref();
  });
  if (number === undefined) {
    await stop();
    throw new SetupError(`Xvfb did not start.\n${log.trim()}`, REMEDY);
  }
  return { env: { ...env, DISPLAY: `:${number}`, XAUTHORITY: authority }, stop };
}

/** One Xauthority entry: any host family, then address, display, scheme and cookie, each after its length. */
function authorityForAnyDisplay(): Buffer {
  const fields = [Buffer.alloc(0), Buffer.alloc(0), Buffer.from('MIT-MAGIC-COOKIE-1'), randomBytes(16)];
  return Buffer.from([0xff, 0xff, ...fields.flatMap((field) => [0, field.length, ...field])]);
}
