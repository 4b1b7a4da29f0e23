import { spawn } from 'node:child_process';
import { basename } from 'node:path';
import { isatty } from 'node:tty';
import { codeOf, Interrupted, say } from './error.js';
import { IS_WINDOWS } from './paths.js';

/** @typedef {{ code: number | null, signal: NodeJS.Signals | null, received?: NodeJS.Signals }} Ending */
/** @typedef {import('node:child_process').SpawnOptions} SpawnOptions */

/** @type {NodeJS.Signals[]} */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const TOOL_TIMEOUT_MS = 20 * 60_000;
const REASSURE_MS = 15_000;

/**
 * Waits for a child and passes signals on to it meanwhile. `received` is the last such signal.
 * @param {import('node:child_process').ChildProcess} child
 * @returns {Promise<Ending>}
 */
export function supervise(child) {
  /** @type {NodeJS.Signals | undefined} */
  let received;
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    received = signal;
    // A terminal sends Ctrl+C to the child too, and a second one would cut its clean-up short.
    if (signal !== 'SIGINT' || ![0, 1, 2].some(isatty)) child.kill(IS_WINDOWS ? 'SIGTERM' : signal);
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  return new Promise((resolve, reject) => {
    child.once('error', reject);
    child.once('close', (code, signal) => resolve({ code, signal, received }));
  }).finally(() => {
    for (const signal of SIGNALS) process.off(signal, forward);
  });
}

/**
 * Runs a program on this process's standard streams.
 * @type {(command: string, args: string[], options?: SpawnOptions) => Promise<Ending>}
 */
export const runAttached = (command, args, options) =>
  supervise(spawn(command, args, { stdio: 'inherit', ...options }));

/**
 * Ends this process the way a child ended.
 * @param {Ending} ending
 */
export function endLike({ code, signal }) {
  process.exitCode = code ?? 1;
  if (signal && !IS_WINDOWS) process.kill(process.pid, signal);
}

/**
 * Runs a set-up tool quietly and returns what it printed. A failure carries the end of its output.
 * @type {(command: string, args: string[], options?: SpawnOptions) => Promise<{ stdout: string, stderr: string }>}
 */
export async function runTool(command, args, options) {
  const name = basename(command);
  /** @type {SpawnOptions} */
  const settings = {
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TOOL_TIMEOUT_MS,
    windowsHide: true,
    ...options,
  };
  // Windows runs a batch file only through its shell.
  const child = /\.(cmd|bat)$/i.test(command)
    ? spawn([command, ...args].map((word) => `"${word}"`).join(' '), { ...settings, shell: true })
    : spawn(command, args, settings);
  const output = { stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  let waitedMs = 0;
  const ticker = setInterval(
    () => say(`  still working (${(waitedMs += REASSURE_MS) / 1000} s)`),
    REASSURE_MS,
  );
  const { code, signal, received } = await supervise(child)
    .catch((error) => {
      // Also clears the time-out, which would otherwise keep this process alive.
      child.emit('exit');
      throw codeOf(error) === 'ENOENT' ? new Error(`${name} is not installed.`) : error;
    })
    .finally(() => clearInterval(ticker));
  if (received) throw new Interrupted(received);
  if (code === 0) return output;
  const outcome = child.killed ? 'timed out' : `failed (${signal ?? `exit code ${code}`})`;
  const lines = `${output.stdout}\n${output.stderr}`.split(/\r?\n/);
  const tail = lines.filter((line) => line.trim() && !/^\s+at /.test(line)).slice(-20);
  throw new Error([`${name} ${outcome}.`, ...tail].join('\n'));
}
