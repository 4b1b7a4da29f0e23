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
