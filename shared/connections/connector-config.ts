import { parseLines } from 'dot-properties';
import { isObject, numbersAsText } from '../json-object.ts';
import { fail } from '../problem.ts';

/** Never quotes the text, which may hold a password. */
const refuse = (cause: string): never =>
  fail(
    'bad-input',
    `That is no connector config: ${cause}.`,
    'Give JSON as Connect takes it, or lines of name=value.',
  );

function fromJson(text: string): Record<string, string> {
  let json: unknown;
  try {
    json = JSON.parse(text, numbersAsText);
  } catch (error) {
    refuse(`it is not valid JSON${/ \(line \d+ column \d+\)$/.exec(String(error))?.[0] ?? ''}`);
  }
  const config = isObject(json) && isObject(json.config) ? json.config : json;
  if (!isObject(config)) return refuse('it is not one JSON object');
  return Object.fromEntries(
    Object.entries(config).flatMap(([name, value]) => {
      if (value === null) return [];
      return typeof value === 'string' || typeof value === 'boolean'
        ? [[name, String(value)]]
        : refuse(`the value of ${name} is a list or an object, and Connect takes only text`);
    }),
  );
}

/** JSON, with or without the `{name, config}` around it, or Java properties. */
export function parseConnectorConfig(given: string): Record<string, string> {
  const text = given.replace(/^\uFEFF/, '');
  if (/^\s*[{[]/.test(text)) return fromJson(text);
  const pairs = parseLines(text).flatMap((line) =>
    Array.isArray(line) ? [[line[0] ?? '', line[1] ?? ''] as const] : [],
  );
  if (pairs.some(([name]) => /^["{}]/.test(name))) refuse('it looks like JSON with other text before it');
  return pairs.length > 0 ? Object.fromEntries(pairs) : refuse('it holds no setting');
}
