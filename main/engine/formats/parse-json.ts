import { MAX_JSON_DEPTH } from './cursor.ts';
import { isTooDeep } from './plain.ts';

/** The value, or a sentence on why there is none. Whatever walks a value of any depth could run out of stack. */
export function readJson(
  text: string,
  reviver?: (key: string, value: unknown) => unknown,
): { value?: unknown; broken?: string } {
  if (isTooDeep(text)) return { broken: `It is nested more than ${MAX_JSON_DEPTH} deep.` };
  try {
    return { value: JSON.parse(text, reviver) };
  } catch {
    return { broken: 'It is not valid JSON.' };
  }
}

/** Undefined if the text is not JSON, or is nested too deep. */
export const parseJson = (text: string): unknown => readJson(text).value;
