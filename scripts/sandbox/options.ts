import { InvalidArgumentError } from 'commander';
import { resolve } from 'node:path';
import { EXTRAS, type Extra } from './settings.ts';

export function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError('Give a number from 1 to 65535, or 0 for any free port.');
}

// npm runs a script in the project's root, but a relative path means the folder that the user typed it in.
export function parseDir(text: string): string {
  if (text === '') throw new InvalidArgumentError('Give the path of a folder.');
  return resolve(process.env.INIT_CWD ?? '.', text);
}

export const WITH_HELP = `more servers: any of ${EXTRAS.join(', ')}, with commas between; all; or none (default: as last time)`;

export function parseExtras(text: string): Extra[] {
  const words = text
    .toLowerCase()
    .split(',')
    .map((word) => word.trim());
  if (words.length === 1 && (words[0] === 'all' || words[0] === 'none'))
    return words[0] === 'all' ? [...EXTRAS] : [];
  if (words.every((word) => EXTRAS.some((extra) => extra === word)))
    return EXTRAS.filter((extra) => words.includes(extra));
  throw new InvalidArgumentError(`Give any of ${EXTRAS.join(', ')}, with commas between; all; or none.`);
}
