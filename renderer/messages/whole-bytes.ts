// As payload-bytes.ts, with Chromium's own hex codec, which Node lacks: a loop over megabytes would hold up the page.
import type { Payload } from '../../shared/contract/payload.ts';

export const wholeBytes = ({ format, text }: Payload): Uint8Array =>
  format === 'hex' ? Uint8Array.fromHex(text) : new TextEncoder().encode(text);

export const wholeText = (payload: Payload): string =>
  payload.format === 'hex'
    ? new TextDecoder('utf-8', { ignoreBOM: true }).decode(wholeBytes(payload))
    : payload.text;
