import { isTooDeep } from './plain.ts';

/** Undefined if the text is not JSON, or is nested so deep that whatever walks it could run out of stack. */
export function parseJson(text: string): unknown {
  try {
    return isTooDeep(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}
