export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Empty for a list or an object, which `String` may throw on. */
export const scalarText = (value: unknown): string =>
  isObject(value) || Array.isArray(value) ? '' : String(value);
