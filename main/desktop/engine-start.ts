// The engine's entry point holds no more than this, so that the rest comes from the compile cache.
import module from 'node:module';
import { join } from 'node:path';

module.enableCompileCache(join(process.argv[2] ?? '', 'window', 'engine-code'));
await import('./engine-process.ts');
