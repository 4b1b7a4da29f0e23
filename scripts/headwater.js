#!/usr/bin/env node
// The `headwater` that `npm link` puts on the PATH. Like `npm run headwater`, it sets the checkout up first.
import { fileURLToPath } from 'node:url';

process.argv.splice(1, 1, fileURLToPath(new URL('run.js', import.meta.url)), 'headwater');
await import('./run.js');
