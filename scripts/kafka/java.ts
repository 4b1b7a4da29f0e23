import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { ensureKafka } from '../setup/kafka.ts';

/** These JVMs are small and short-lived: starting fast matters more than peak speed. */
export const QUICK_START_FLAGS = ['-XX:TieredStopAtLevel=1', '-XX:+UseSerialGC', '-XX:-UsePerfData'];

export const TOOL_LOGGING = `-Dlog4j2.configurationFile=${join(import.meta.dirname, 'tool-log4j2.properties')}`;

export interface RunOptions {
  /** Of the Kafka whose tool is run. */
  version?: string;
  stdin?: string | Buffer;
  env?: NodeJS.ProcessEnv;
  /** The program is killed after this long. Two minutes unless given. */
  timeoutMs?: number;
  /** Resolve whatever the exit code is. By default a failure rejects, with the program's output. */
  allowFailure?: boolean;
  /** Kills the program, which then counts as a success. For clients that run until they are stopped. */
  signal?: AbortSignal;
}

export interface RunResult {
  /** Null when the program was killed. */
  code: number | null;
  stdout: string;
  stdoutBytes: Buffer;
  stderr: string;
}

export function run(program: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  const { stdin, env, timeoutMs = 120_000, allowFailure, signal } = options;
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { env, timeout: timeoutMs, killSignal: 'SIGKILL', signal });
    const out: Buffer[] = [];
    const err: Buffer[] = [];
    child.stdout.on('data', (chunk: Buffer) => out.push(chunk));
    child.stderr.on('data', (chunk: Buffer) => err.push(chunk));
    // A program may exit without reading its input; its exit code says whether that is a failure.
    child.stdin.on('error', () => {}).end(stdin);
    child.on('error', (error) => signal?.aborted || reject(error));
    child.on('close', (code) => {
      const stdoutBytes = Buffer.concat(out);
      const stdout = stdoutBytes.toString();
      const stderr = Buffer.concat(err).toString();
      if (code === 0 || allowFailure || signal?.aborted)
        return resolve({ code, stdout, stdoutBytes, stderr });
      const ending = code === null ? 'was killed or timed out' : `exited with ${code}`;
      reject(new Error(`${program} ${ending}:\n${stderr.slice(-4000)}${stdout.slice(-4000)}`));
    });
  });
}

/** Runs a class on Kafka's class path, such as `kafka.admin.ConfigCommand`. Logs go to standard error. */
export async function kafkaTool(className: string, args: string[], options?: RunOptions) {
  const { java, classPath } = await ensureKafka(options?.version);
  return run(
    java,
    [...QUICK_START_FLAGS, '-Xmx512m', TOOL_LOGGING, '-cp', classPath, className, ...args],
    options,
  );
}

/** Compiles and runs a single-file Java program against Kafka's own client. */
export function runJava(file: string, args: string[] = [], options?: RunOptions) {
  return kafkaTool(file, args, options);
}
