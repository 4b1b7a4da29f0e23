// Stops a sandbox when standard input closes, which it also does when the parent is killed.
import { text } from 'node:stream/consumers';
import { sandboxDown } from '../sandbox/index.ts';

await text(process.stdin);
await sandboxDown({ dir: process.argv[2] });
