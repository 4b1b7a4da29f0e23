import { inflateRawSync, inflateSync } from 'node:zlib';
import { malformed } from './cursor.ts';

const MAX_INFLATED_MIB = 16;

/** `spent` is what other parts of the same record have already expanded to. */
export function inflate(bytes: Buffer, kind: 'raw' | 'zlib', spent = 0): Buffer {
  const maxOutputLength = Math.max(1, MAX_INFLATED_MIB * 2 ** 20 - spent);
  try {
    return (kind === 'raw' ? inflateRawSync : inflateSync)(bytes, { maxOutputLength });
  } catch {
    malformed(`its compressed data is damaged, or expands past ${MAX_INFLATED_MIB} MiB`);
  }
}
