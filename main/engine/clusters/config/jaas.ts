import { fail } from '../../../../shared/problem.ts';

export interface Jaas {
  /** The login module's class, without its package. */
  module: string;
  /** By lower-cased name. */
  options: Map<string, string>;
  /** The options' names as written. */
  names: string[];
}

const TOKEN = /\s+|\/\*.*?\*\/|\/\/.*|"((?:\\.|[^"\\])*)"|'((?:\\.|[^'\\])*)'|([=;]|[^\s=;"']+)|(.)/gs;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** As Java's StreamTokenizer, which Kafka reads this value with. */
const unescape = (text: string) =>
  text.replace(/\\([0-3][0-7]{0,2}|[4-7][0-7]?|.)/gs, (_, code: string) =>
    /^[0-7]/.test(code) ? String.fromCharCode(parseInt(code, 8)) : (ESCAPES[code] ?? code),
  );

function malformed(why: string): never {
  fail(
    'bad-config',
    `sasl.jaas.config ${why}.`,
    'Write it as: MODULE required username="NAME" password="SECRET"; with straight quotes, and a backslash at the end of each line but the last.',
  );
}

export function parseJaas(text: string): Jaas {
  const tokens: { text: string; quoted: boolean }[] = [];
  for (const [, double, single, word, stray] of text.matchAll(TOKEN)) {
    if (stray) malformed('has a quote that is never closed');
    if (word && /^[“”„‘’]/.test(word)) malformed('has typographic quotes');
    const quoted = double ?? single;
    if (quoted !== undefined) tokens.push({ text: unescape(quoted), quoted: true });
    else if (word) tokens.push({ text: word, quoted: false });
  }
  const isMark = (index: number, mark: string) => tokens[index]?.text === mark && !tokens[index].quoted;
  const module = /(?:^|\.)(\w+LoginModule)$/i.exec(tokens[0]?.text ?? '')?.[1];
  if (!module) malformed('does not begin with a login module');
  const options = new Map<string, string>();
  const names: string[] = [];
  let index = isMark(2, '=') ? 1 : 2;
  for (; index < tokens.length && !isMark(index, ';'); index += 3) {
    const [name, , value] = tokens.slice(index, index + 3);
    if (!name || !value || !isMark(index + 1, '=') || isMark(index + 2, ';'))
      malformed('has an option that is not of the form name="value"');
    names.push(name.text);
    options.set(name.text.toLowerCase(), value.text);
  }
  return { module, options, names };
}
