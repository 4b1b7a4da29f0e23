import { fail } from '../../../shared/problem.ts';

/** Flink compiles a literal into a Java constant, which holds 64 KiB. */
const MAX_LITERAL_CHARS = 60_000;
const COMMENT_WIDTH = 110;

/** Survives any editor, terminal or encoding. It has no semicolon, so that no client can split a script inside it. */
export const asciiJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[^ -:<-~]/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;

export function jsonLiteral(value: unknown): string {
  const json = asciiJson(value);
  if (json.length > MAX_LITERAL_CHARS)
    fail(
      'too-large',
      'The job has more fields or values than Flink takes in one literal.',
      'Split it into jobs with fewer topics, or shorten the query.',
    );
  return literal(json);
}

/** Names and queries are users' text: nothing in them may end the comment, or look like the end of a statement. */
export function comment(text: string): string {
  const words = text.replaceAll(';', ',').split(/[\s\p{C}]+/u);
  const lines = [''];
  for (const word of words) {
    if (`${lines.at(-1)}${word}`.length > COMMENT_WIDTH) lines.push('  ');
    lines[lines.length - 1] += ` ${word}`;
  }
  return lines.map((line) => `--${line}`).join('\n');
}

export const setting = (name: string, value: string): string => `SET ${literal(name)} = ${literal(value)}`;

export const functionOf = (name: string): string =>
  `CREATE TEMPORARY FUNCTION hw_${name.toLowerCase()} AS 'headwater.HeadwaterFunctions$${name}'`;

export function tableOf(name: string, columns: string[], options: Record<string, string>): string {
  const pairs = Object.entries(options).map(([key, value]) => `${literal(key)} = ${literal(value)}`);
  return `CREATE TEMPORARY TABLE ${name} (\n  ${columns.join(',\n  ')}\n) WITH (\n  ${pairs.join(',\n  ')}\n)`;
}
