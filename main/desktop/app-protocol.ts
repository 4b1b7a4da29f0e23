import { protocol } from 'electron';
import { join, sep } from 'node:path';

export const APP_ORIGIN = 'app://headwater';

const BUNDLE = join(import.meta.dirname, '..', 'renderer');

const FILE_NOT_FOUND = -6;

// Radix and cytoscape insert style elements. No script may be inline, and the page may contact nothing.
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "connect-src 'none'",
  "object-src 'none'",
  "frame-src 'none'",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

export const isAppUrl = (url: string): boolean => url.startsWith(`${APP_ORIGIN}/`);

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'app', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

export function serveBundle(): void {
  // Its successor, `protocol.handle`, loads Node's fetch and passes each file through it: 120 ms of every start.
  protocol.registerFileProtocol('app', ({ url }, answer) => {
    const path = join(BUNDLE, new URL(url).pathname);
    if (!isAppUrl(url) || !path.startsWith(BUNDLE + sep)) return answer({ error: FILE_NOT_FOUND });
    answer({ path, headers: { 'content-security-policy': CONTENT_SECURITY_POLICY } });
  });
}
