import { _electron } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ROOT } from '../../setup/boot/paths.js';
import type { Scene } from './scene.ts';

const LAUNCHER = join(import.meta.dirname, 'launcher.js');
const GIVE_UP_MS = 120_000;

/** With no debugger attached, which would cost time and memory. Without a data folder, an empty window. */
export async function launch({ dir, electron, env }: Scene, dataDir?: string, ...more: string[]) {
  const flags = dataDir
    ? [`--data-dir=${dataDir}`, ...more]
    : [`--data-dir=${join(dir, 'empty')}`, '--empty'];
  const startMs = performance.now();
  const child = spawn(electron.executablePath, [...electron.args, LAUNCHER, ...flags], { env });
  const exited = once(child, 'exit');
  const close = () => (child.kill(), exited);
  let log = '';
  child.stderr.on('data', (text) => (log += text));
  const timer = setTimeout(() => child.kill('SIGKILL'), GIVE_UP_MS);
  try {
    for await (const line of createInterface(child.stdout)) {
      const [, rows] = /^usable (\d+)$/.exec(line) ?? [];
      if (rows) return { ms: performance.now() - startMs, rows: Number(rows), pid: child.pid ?? 0, close };
    }
  } finally {
    clearTimeout(timer);
  }
  throw new Error(`The window did not become usable.\n${log}`);
}

/** The app under Playwright, for the parts that scroll and type. */
export async function drive({ electron, env }: Scene, dataDir: string) {
  const app = await _electron.launch({
    executablePath: electron.executablePath,
    args: [...electron.args, ROOT, `--data-dir=${dataDir}`],
    env,
  });
  return { app, page: await app.firstWindow() };
}
