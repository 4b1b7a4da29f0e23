export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Empty for a list or an object, which `String` may throw on. */
export const scalarText = (value: unknown): string =>
  isObject(value) || Array.isArray(value) ? '' : String(value);

/** A reviver for `JSON.parse` that gives each number as it was written. */
export const numbersAsText = (_key: string, value: unknown, { source }: { source?: string } = {}): unknown =>
  typeof value === 'number' ? source : value;
