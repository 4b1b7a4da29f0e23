import { InvalidArgumentError } from 'commander';
import { resolve } from 'node:path';

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 1 to 65535, or 0 for any free port.');
}

// npm runs a script in the project's root, but a relative path means the folder that the user typed it in.
export function parseDir(text: string): string {
  if (text === '') throw new InvalidArgumentError('Give the path of a folder.');
  return resolve(process.env.INIT_CWD ?? '.', text);
}
