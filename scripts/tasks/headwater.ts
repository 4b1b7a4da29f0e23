import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';

await ensureBuild(['main']);

// npm moves to the project's root, but relative paths mean the folder where the command was typed.
if (process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);
const cli = join(ROOT, 'dist', 'main', 'cli.js');
process.argv[1] = cli;
await import(pathToFileURL(cli).href);
