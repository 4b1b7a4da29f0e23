import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../kafka/until.ts';
import { codeOf } from '../setup/boot/error.js';
import type { Extra } from './settings.ts';

export type Part = 'broker' | 'shop' | Extra;

const GRACE_MS = 20_000;

const pidFile = (dir: string, part: Part) => join(dir, `${part}.pid`);

/** An argument that only this part of this sandbox is started with. */
export function markerOf(dir: string, part: Part): string {
  if (part === 'shop') return `--shop-of=${dir}`;
  if (part === 'broker') return join(dir, 'node-1', 'server.properties');
  const home = join(dir, part);
  return join(
    existsSync(home) ? realpathSync(home) : home,
    part === 'connect' ? 'worker.properties' : 'data',
  );
}

/** Its command line holds this too, which that of an editor on the same file does not. */
const PROGRAMS: Record<Part, string> = {
  broker: 'kafka.Kafka',
  shop: 'main.ts',
  postgres: 'wal_level',
  opensearch: 'org.opensearch',
  connect: 'ConnectDistributed',
  s3: '-s3.port',
};

function commandLineOf(pid: number): string {
  if (process.platform === 'linux') return readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ');
  const options = { encoding: 'utf8', stdio: 'pipe', windowsHide: true } as const;
  if (process.platform !== 'win32')
    return execFileSync('ps', ['-ww', '-o', 'command=', '-p', `${pid}`], options);
  const query = `[Console]::OutputEncoding = [Text.Encoding]::UTF8; (Get-CimInstance Win32_Process -Filter 'ProcessId=${pid}').CommandLine`;
  return execFileSync('powershell', ['-NoProfile', '-Command', query], options);
}

export const recordPid = (dir: string, part: Part, pid: number) =>
  writeFileSync(pidFile(dir, part), `${pid}\n`);

/** After a reboot a recorded id may be anyone's, so the process must also have our command line. */
export function runningPid(dir: string, part: Part): number | undefined {
  try {
    const pid = Number(readFileSync(pidFile(dir, part), 'utf8'));
    if (!Number.isInteger(pid) || pid <= 0) return undefined;
    const commandLine = commandLineOf(pid).trim().replace(/"$/, '');
    const isOurs = commandLine.endsWith(markerOf(dir, part)) && commandLine.includes(PROGRAMS[part]);
    return isOurs ? pid : undefined;
  } catch {
    return undefined;
  }
}

/** Says whether there was anything to stop. */
export async function stopPart(dir: string, part: Part): Promise<boolean> {
  const wasRunning = runningPid(dir, part) !== undefined;
  const end = async (signal: NodeJS.Signals) => {
    const pid = runningPid(dir, part);
    try {
      if (pid) process.kill(pid, signal);
    } catch (error) {
      if (codeOf(error) !== 'ESRCH') throw error;
    }
    await until(`the ${part} to stop`, () => !runningPid(dir, part), { timeoutMs: GRACE_MS });
  };
  // At SIGTERM, PostgreSQL waits for its clients to leave.
  await end(part === 'postgres' ? 'SIGINT' : 'SIGTERM').catch(() => end('SIGKILL'));
  rmSync(pidFile(dir, part), { force: true });
  return wasRunning;
}
