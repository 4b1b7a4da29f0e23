import type { Payload } from '../contract/payload.ts';

type Shown = Pick<Payload, 'format' | 'text'>;

/** The bytes of hex, or of a format that is shown as it was written. */
export function bytesOf({ format, text }: Shown): Uint8Array {
  if (format !== 'hex') return new TextEncoder().encode(text);
  const digit = (at: number) => (text.charCodeAt(at) & 0xf) + (text.charCodeAt(at) > 0x39 ? 9 : 0);
  return new Uint8Array(text.length / 2).map((_, at) => digit(at * 2) * 16 + digit(at * 2 + 1));
}

export const hexOf = (bytes: Uint8Array, separator = ''): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(separator);

export const textOf = (payload: Shown): string =>
  payload.format === 'hex'
    ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytesOf(payload))
    : payload.text;

/** As Java writes a byte, short, int or long: signed and big-endian. Null for any other length. */
export function integerOf(payload: Payload): bigint | null {
  if (![1, 2, 4, 8].includes(payload.bytes)) return null;
  const bytes = bytesOf(payload);
  if (bytes.length !== payload.bytes) return null;
  return BigInt.asIntN(8 * bytes.length, BigInt(`0x${hexOf(bytes)}`));
}
