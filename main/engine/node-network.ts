import { onFirstUse } from './on-first-use.ts';

// Node takes 20 ms to load these, and a start that shows the cache needs none.
export const nodeTls = onFirstUse<typeof import('node:tls')>('node:tls');
export const nodeHttp = onFirstUse<typeof import('node:http')>('node:http');
export const nodeHttps = onFirstUse<typeof import('node:https')>('node:https');
