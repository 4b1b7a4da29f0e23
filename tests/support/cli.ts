import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { scratchDir } from './scratch.ts';

export const CLI = fileURLToPath(new URL('../../dist/main/cli.js', import.meta.url));

export const jsonLines = (output: string): any[] =>
  output
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

/** The built CLI as a real process, on one data folder. */
export function openCli(dataDir = scratchDir(), env: NodeJS.ProcessEnv = {}) {
  function startWith(input: string, args: string[]) {
    const child = spawn(process.execPath, [CLI, '--data-dir', dataDir, ...args], {
      env: { ...process.env, ...env },
    });
    // A command may end without reading its input.
    child.stdin.on('error', () => {}).end(input);
    return child;
  }
  const start = (...args: string[]) => startWith('', args);
  const run = (...args: string[]) => pipe('', ...args);

  /** Runs a command with this on its standard input. */
  async function pipe(input: string, ...args: string[]) {
    const child = startWith(input, args);
    const [stdout, stderr, [code]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    return { code, stdout, stderr };
  }

  /** The lines that the command prints with --json. It must succeed. */
  async function json(...args: string[]): Promise<any[]> {
    const { code, stdout, stderr } = await run('--json', ...args);
    if (code !== 0) throw new Error(`headwater ${args.join(' ')} exited ${code}: ${stderr}`);
    return jsonLines(stdout);
  }

  return { dataDir, start, run, pipe, json };
}
