// Builds the Vite environments named in the arguments.
import { createBuilder } from 'vite';
import { messageOf, say } from './boot/error.js';

try {
  const builder = await createBuilder({ configFile: 'vite.config.ts', logLevel: 'warn' });
  for (const name of process.argv.slice(2)) {
    const environment = builder.environments[name];
    if (!environment) throw new Error(`vite.config.ts has no environment "${name}".`);
    await builder.build(environment);
  }
} catch (error) {
  say(messageOf(error));
  process.exitCode = 1;
}
