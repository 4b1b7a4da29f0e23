// The built CLI's `serve` as a real process. It needs neither vitest nor Playwright, so both can use it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import type { Role } from '../../shared/contract/tokens.ts';

const CLI = fileURLToPath(new URL('../../dist/main/cli.js', import.meta.url));

export interface ServiceOptions {
  /** Written to a file as JSON. Without it the service gets no --config. */
  config?: object;
  /** By default a new folder, which `close` removes. */
  dataDir?: string;
  port?: number;
  env?: NodeJS.ProcessEnv;
}

export interface Sent {
  token?: string;
  /** Sent as JSON, unless it is a string or bytes. */
  body?: unknown;
  headers?: Record<string, string>;
}

export type TestService = Awaited<ReturnType<typeof startService>>;

/** Resolves once it listens, which may be before it has reached Kafka. Call `close` at the end. */
export async function startService({ config, port = 0, ...options }: ServiceOptions = {}) {
  const scratch = mkdtempSync(join(tmpdir(), 'headwater-service-'));
  const dataDir = options.dataDir ?? join(scratch, 'data');
  const env = { ...process.env, HEADWATER_KEYCHAIN: 'off', ...options.env };
  const base = [CLI, '--data-dir', dataDir, '--json'];
  const configFile = join(scratch, 'headwater.json');
  const configArgs = config ? ['--config', configFile] : [];
  writeFileSync(configFile, JSON.stringify(config ?? {}));
  let output = '';

  async function launch(onPort: number) {
    const child = spawn(process.execPath, [...base, 'serve', '--port', String(onPort), ...configArgs], {
      env,
    });
    const ended = once(child, 'close').then(([code]) => code as number | null);
    const kill = () => child.kill('SIGKILL');
    process.once('exit', kill);
    void ended.then(() => process.off('exit', kill));
    child.stderr.on('data', (chunk) => (output += chunk));
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on('line', (line) => {
        output += `${line}\n`;
        if (line.startsWith('{"url":')) resolve(JSON.parse(line).url);
      });
      void ended.then((code) => reject(new Error(`serve exited ${code}: ${output}`)));
    });
    return { child, ended, url };
  }

  const removeScratch = () => rmSync(scratch, { recursive: true, force: true });
  let running = await launch(port).catch((error) => {
    removeScratch();
    throw error;
  });
  const { url } = running;
  const end = (signal: NodeJS.Signals) => {
    running.child.kill(signal);
    return running.ended;
  };

  /** The lines that a command prints with --json, on the service's data folder. It must succeed. */
  async function cli(...args: string[]): Promise<any[]> {
    const { stdout } = await promisify(execFile)(process.execPath, [...base, ...args], { env });
    return stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  }

  async function request(method: string, path: string, { token, body, headers }: Sent = {}) {
    const isRaw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      body: isRaw ? (body as string | undefined) : JSON.stringify(body),
      headers: {
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(token !== undefined && { authorization: `Bearer ${token}` }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = text !== '' && response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : null,
    };
  }

  return {
    url,
    dataDir,
    cli,
    request,
    /** Flags are those of `token create`, such as `'--cluster', 'b', '--bar', 'PII'`. */
    async token(name: string, role: Role = 'editor', ...flags: string[]): Promise<string> {
      const place = config && 'tokensFile' in config ? configArgs : [];
      return (await cli('token', 'create', name, '--role', role, ...place, ...flags))[0].token;
    },
    /** All that it has printed and logged. */
    output: () => output,
    pid: () => running.child.pid!,
    /** SIGTERM. Gives the exit code. */
    stop: () => end('SIGTERM'),
    /** kill -9. */
    kill: () => end('SIGKILL'),
    /** After `stop` or `kill`: the same folder, config and URL. */
    async restart() {
      running = await launch(Number(new URL(url).port));
    },
    async close() {
      await end('SIGKILL');
      removeScratch();
    },
  };
}
