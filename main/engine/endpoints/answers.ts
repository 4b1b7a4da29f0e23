// What the readers of other products' REST answers share.
import { z } from 'zod';
import { isObject } from '../../../shared/json-object.ts';
import { fail } from '../../../shared/problem.ts';
import { parseJson } from '../formats/parse-json.ts';

export const MAX_PAGES = 5000;

/** An escaped backslash, a surrogate pair, or in the group, half of a pair. */
const ESCAPE = /\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f][\da-f]{2})/gi;

/** Half of a surrogate pair is replaced as a bad byte is, since a name that holds one fits in no URL or id. */
export const parseAnswer = (text: string): unknown =>
  parseJson(/\\ud/i.test(text) ? text.replace(ESCAPE, (found, half) => (half ? '\ufffd' : found)) : text);

/**
 * For a server that leaves out whatever is empty. Any object would fit, and a gateway's message would be read as
 * "there is nothing". So one that has members must have one of the shape's, or of the `others` that the server sends.
 */
export function sparse<Shape extends z.ZodRawShape>(shape: Shape, others: string[]) {
  const known = [...Object.keys(shape), ...others];
  const isOwn = (value: unknown) =>
    isObject(value) && (Object.keys(value).length === 0 || known.some((name) => name in value));
  return z.unknown().refine(isOwn).pipe(z.object(shape));
}

export const refuseEndlessList = (party: string): never =>
  fail(
    'endpoint-too-large',
    `A list of ${party}'s does not end within ${MAX_PAGES.toLocaleString('en')} pages.`,
    'Check that nothing on the way drops or changes the query of a request.',
  );
