import { spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { until } from '../kafka/until.ts';

const START_TIMEOUT_MS = 240_000;
const STOP_TIMEOUT_MS = 20_000;

export interface LaunchOptions {
  /** The server outlives this process. */
  detached?: boolean;
  /** Hears the process id long before the server is ready. */
  onSpawn?: (pid: number) => void;
}

interface Server extends Pick<SpawnOptions, 'cwd' | 'env' | 'uid' | 'gid'> {
  what: string;
  command: string;
  args: string[];
  logFile: string;
  /** May throw until the server answers. */
  isReady: () => Promise<boolean>;
  /** Ends it at once, with any processes of its own. */
  killSignal?: NodeJS.Signals;
}

const killers = new Set<() => void>();
process.on('exit', () => killers.forEach((kill) => kill()));

/** Resolves once the server is ready, with a function that ends it abruptly. */
export async function launch(server: Server, { detached = false, onSpawn }: LaunchOptions = {}) {
  const { what, command, args, logFile, isReady, killSignal = 'SIGKILL', ...options } = server;
  const log = openSync(logFile, 'w');
  const child = spawn(command, args, {
    ...options,
    stdio: ['ignore', log, log],
    detached,
    windowsHide: true,
  });
  closeSync(log);
  await once(child, 'spawn');
  if (child.pid !== undefined) onSpawn?.(child.pid);
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  const kill = () => void child.kill(killSignal);
  if (detached) child.unref();
  else killers.add(kill);

  async function stop(): Promise<void> {
    killers.delete(kill);
    kill();
    await until(`${what} to stop`, hasEnded, { timeoutMs: STOP_TIMEOUT_MS, intervalMs: 20 });
  }
  const isSettled = async () => hasEnded() || (await isReady());
  await until(what, isSettled, { timeoutMs: START_TIMEOUT_MS, intervalMs: 200 }).catch(stop);
  if (!hasEnded()) return stop;
  const lines = readFileSync(logFile, 'utf8').split('\n');
  const causes = lines.filter((line) => line && !/^\s/.test(line)).slice(-8);
  throw new Error(`${what} did not start; its log is ${logFile}.\n${causes.join('\n')}`);
}

/** Sends JSON to a server's REST API, and throws its refusals. */
export const jsonApi =
  (what: string, url: string) =>
  async <Answer>(method: string, path: string, body?: object): Promise<Answer> => {
    const response = await fetch(url + path, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${what} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  };
