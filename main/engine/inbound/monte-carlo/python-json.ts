// JSON as Python reads it. JSON.parse would lose the order of keys such as "1", and the difference between 49 and 49.0.

/** An int is a bigint, and a float a number. */
export type PythonValue =
  null | boolean | bigint | number | string | PythonValue[] | Map<string, PythonValue>;

const MAX_DEPTH = 64;
const SPACE = /[ \t\n\r]*/y;
const SCALAR = /null|true|false|NaN|-?Infinity|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Python's own limit. */
const MAX_INT_DIGITS = 4300;
const WORDS = new Map([
  ['null', null],
  ['true', true],
  ['false', false],
]);

/** Undefined if `json.loads` would refuse the text, or if it is nested too deeply. */
export function loads(text: string): PythonValue | undefined {
  let at = 0;
  function match(pattern: RegExp): string {
    pattern.lastIndex = at;
    const [found = ''] = pattern.exec(text) ?? [];
    at += found.length;
    return found;
  }
  function take(mark: string): boolean {
    match(SPACE);
    if (text[at] !== mark) return false;
    at++;
    return true;
  }
  function expect(mark: string): void {
    if (!take(mark)) throw new SyntaxError();
  }
  function restOfString(): string {
    const start = at - 1;
    while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
    return JSON.parse(text.slice(start, ++at)) as string;
  }
  function until<Item>(end: string, readItem: () => Item): Item[] {
    const items: Item[] = [];
    while (!take(end)) {
      if (items.length > 0) expect(',');
      items.push(readItem());
    }
    return items;
  }
  function entry(depth: number): [string, PythonValue] {
    expect('"');
    const key = restOfString();
    expect(':');
    return [key, value(depth)];
  }
  function value(depth: number): PythonValue {
    if (depth > MAX_DEPTH) throw new SyntaxError();
    if (take('"')) return restOfString();
    if (take('[')) return until(']', () => value(depth + 1));
    // As in a dict, a repeated key keeps its first place and takes its last value.
    if (take('{')) return new Map(until('}', () => entry(depth + 1)));
    const scalar = match(SCALAR);
    const word = WORDS.get(scalar);
    if (word !== undefined) return word;
    if (/[.eEN]|Inf/.test(scalar)) return Number(scalar);
    if (scalar === '' || scalar.length > MAX_INT_DIGITS) throw new SyntaxError();
    return BigInt(scalar);
  }
  try {
    const whole = value(0);
    match(SPACE);
    return at === text.length ? whole : undefined;
  } catch {
    return undefined;
  }
}

function floatRepr(value: number): string {
  if (Number.isNaN(value)) return 'nan';
  if (value < 0 || Object.is(value, -0)) return `-${floatRepr(-value)}`;
  if (value === Infinity) return 'inf';
  if (value !== 0 && (value < 1e-4 || value >= 1e16))
    return value.toExponential().replace(/(?<=e[+-])\d$/, '0$&');
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

const ESCAPES: Record<string, string> = { '\\': '\\\\', '\n': '\\n', '\r': '\\r', '\t': '\\t', ' ': ' ' };

function stringRepr(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/[\\\p{C}\p{Z}]/gu, (char) => {
    const hex = (char.codePointAt(0) ?? 0).toString(16);
    const [letter, digits] = hex.length <= 2 ? ['x', 2] : hex.length <= 4 ? ['u', 4] : ['U', 8];
    return ESCAPES[char] ?? `\\${letter}${hex.padStart(digits, '0')}`;
  });
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

export function repr(value: PythonValue): string {
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (typeof value === 'bigint') return String(value);
  if (typeof value === 'number') return floatRepr(value);
  if (typeof value === 'string') return stringRepr(value);
  if (Array.isArray(value)) return `[${value.map(repr).join(', ')}]`;
  return `{${[...value].map(([key, each]) => `${stringRepr(key)}: ${repr(each)}`).join(', ')}}`;
}

export function toPlain(value: PythonValue): unknown {
  if (value instanceof Map) return Object.fromEntries([...value].map(([key, each]) => [key, toPlain(each)]));
  if (Array.isArray(value)) return value.map(toPlain);
  return typeof value === 'bigint' ? Number(value) : value;
}
