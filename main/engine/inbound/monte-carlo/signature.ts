import { createHmac, timingSafeEqual } from 'node:crypto';
import { encodeName } from '../../../../shared/ids.ts';
import { repr, type PythonValue } from './python-json.ts';

const quotePlus = (text: string) => encodeName(text).replaceAll('%20', '+');

/** Python's `urlencode` of a parsed body, which is what Monte Carlo signs. Null where Python would raise. */
export function urlencode(body: PythonValue | undefined): string | null {
  if (!(body instanceof Map)) return null;
  const pairs = [...body].map(([key, value]) => [key, typeof value === 'string' ? value : repr(value)]);
  if (!pairs.flat().every((text) => text.isWellFormed())) return null;
  return pairs.map((pair) => pair.map(quotePlus).join('=')).join('&');
}

export const looksLikeSignature = (text: string): boolean => /^[0-9a-f]{128}$/i.test(text);

/** Whether it is the HMAC of any of the messages. The time taken tells nothing of how near it came. */
export function isSigned(signature: string, secret: string, messages: (string | Buffer)[]): boolean {
  if (!looksLikeSignature(signature) || secret === '') return false;
  const given = Buffer.from(signature, 'hex');
  return messages
    .map((message) => timingSafeEqual(createHmac('sha512', secret).update(message).digest(), given))
    .includes(true);
}
