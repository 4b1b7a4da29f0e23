import { onFirstUse } from '../../on-first-use.ts';

// Loaded late: most commands read no record, and most topics use one codec.
export const lz4 = onFirstUse<typeof import('lz4-napi')>('lz4-napi');
export const snappy = onFirstUse<typeof import('snappy')>('snappy');
export const checksums = onFirstUse<typeof import('@node-rs/crc32')>('@node-rs/crc32');
