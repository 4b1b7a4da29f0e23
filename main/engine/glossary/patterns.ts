import { RE2JS } from 're2js';
import { fail } from '../../../shared/problem.ts';

const MAX_PATTERN_LENGTH = 500;
const WILDCARDS = new Map([
  ['*', '.*'],
  ['?', '.'],
]);

const fromGlobs = (pattern: string) =>
  pattern
    .split(',')
    .map((glob) => glob.trim().replace(/[*?]|[^*?]+/g, (part) => WILDCARDS.get(part) ?? RE2JS.quote(part)))
    .filter(Boolean)
    .join('|');

/**
 * Globs with `*` and `?`, separated by commas, or one `/regular expression/`. Either must match a whole name, in any
 * letter case. Answers are remembered, since the same field is in many topics.
 */
export function compilePattern(pattern: string): (name: string) => boolean {
  const regex = /^\/(.+)\/i?$/s.exec(pattern)?.[1];
  const source = regex ?? fromGlobs(pattern);
  if (source === '' || pattern.length > MAX_PATTERN_LENGTH)
    fail('bad-input', `A pattern has 1 to ${MAX_PATTERN_LENGTH} characters.`, 'Write one such as orders.*');
  if (regex === undefined && /^\^|\$$|\\[.dw]|\|/.test(pattern))
    fail('bad-input', `${pattern} looks like a regular expression.`, `Put it between slashes: /${pattern}/`);
  let compiled: RE2JS;
  try {
    compiled = RE2JS.compile(source, RE2JS.CASE_INSENSITIVE | RE2JS.DOTALL);
  } catch (error) {
    fail(
      'bad-input',
      `${pattern} is not a regular expression that can be used: ${(error as Error).message.replace(/^error parsing regexp: /, '')}.`,
      'Use RE2 syntax, which has no lookaround or backreference, or a glob such as orders.*',
    );
  }
  const answers = new Map<string, boolean>();
  return (name) => answers.get(name) ?? (answers.set(name, compiled.matches(name)).get(name) as boolean);
}
