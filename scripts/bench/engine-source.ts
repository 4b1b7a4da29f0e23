// Once this is imported, `import()` can load the engine's source: it does what the build would.
import { readFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { alias } from '../../vite.config.ts';

registerHooks({
  resolve: (specifier, context, next) =>
    next(specifier.replace('@kafka-codecs', alias['@kafka-codecs']), context),
  load: (url, context, next) =>
    url.endsWith('?raw')
      ? {
          format: 'module',
          shortCircuit: true,
          source: `export default ${JSON.stringify(readFileSync(new URL(url), 'utf8'))}`,
        }
      : next(url, context),
});
