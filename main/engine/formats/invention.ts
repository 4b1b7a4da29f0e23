import type { Vocabulary } from './codec.ts';

const KEYWORDS = ['null', 'true', 'false', 'NaN', '-Infinity'];
/** Also what a record shows when it fails to decode. */
const HEX = /^[0-9a-f]*$/i;
const NUMBER_OR_TIME = /^[-+.\deTZs]*$/;
const BASE64 = /^[A-Za-z0-9+/=]*$/;
const UUID = /^[-0-9a-f]*$/;
/** It stands for bad bytes, and half of a surrogate pair has no bytes of its own. */
const NO_BYTES = /[\ufffd\p{Surrogate}]/u;

/** Whether a schema's JSON can hold `piece` other than as a copy of a string's bytes. */
export function canSpell({ words, base64, uuids }: Vocabulary, piece: string): boolean {
  if (HEX.test(piece) || NUMBER_OR_TIME.test(piece) || NO_BYTES.test(piece)) return true;
  if ((base64 && BASE64.test(piece)) || (uuids && UUID.test(piece))) return true;
  return [...KEYWORDS, ...words].some((word) => word.includes(piece));
}
