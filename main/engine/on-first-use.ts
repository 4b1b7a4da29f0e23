import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Loads a package without waiting for a promise. It must be Node's own or in `dependencies`, since it is not bundled. */
export function onFirstUse<Module>(name: string): () => Module {
  let module: Module | undefined;
  return () => (module ??= require(name) as Module);
}
