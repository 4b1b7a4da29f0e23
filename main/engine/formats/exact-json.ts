import { reasonOf } from './cursor.ts';

/** A JSON number as it was written. */
export class Digits {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

const keepDigits: Reviver = (_key, value, context) =>
  typeof value === 'number' && context?.source !== undefined && context.source !== String(value)
    ? new Digits(context.source)
    : value;

/** A number is a `number` where that prints as it was written, and else `Digits`. */
export const parseExact = (json: string): unknown => JSON.parse(json.replace(/^\ufeff/, ''), keepDigits);

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof Digits);

/** With `sorted`, two objects that differ only in the order of their members give one text. */
export function writeExact(value: unknown, sorted = false): string {
  if (value instanceof Digits) return value.text;
  if (Array.isArray(value)) return `[${value.map((item) => writeExact(item, sorted)).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  const names = sorted ? Object.keys(value).sort() : Object.keys(value);
  return `{${names.map((name) => `${JSON.stringify(name)}:${writeExact(value[name], sorted)}`).join(',')}}`;
}

/** V8 gives no position for an unexpected token, so this finds the first line that no JSON can go on from. */
export function faultyLine(text: string): number {
  const lines = text.split('\n');
  const failsBy = (count: number) => {
    const start = `${lines.slice(0, count).join('\n')}\n`;
    try {
      JSON.parse(start);
      return false;
    } catch (error) {
      const position = /at position (\d+)/.exec(reasonOf(error))?.[1];
      return position ? Number(position) < start.length : !reasonOf(error).startsWith('Unexpected end');
    }
  };
  let [low, high] = [1, lines.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (failsBy(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
