// No more than this, so that the rest comes from the compile cache, if the host keeps one.
import module from 'node:module';
import { workerData } from 'node:worker_threads';
import type { ThreadData } from './protocol.ts';

const { compileCache } = workerData as ThreadData;
if (compileCache) module.enableCompileCache(compileCache);
await import('./serve.ts');
