import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

function onFirstUse<Module>(name: string): () => Module {
  let module: Module | undefined;
  return () => (module ??= require(name) as Module);
}

// Loaded late: most commands read no record, and most topics use one codec.
export const lz4 = onFirstUse<typeof import('lz4-napi')>('lz4-napi');
export const snappy = onFirstUse<typeof import('snappy')>('snappy');
export const checksums = onFirstUse<typeof import('@node-rs/crc32')>('@node-rs/crc32');
