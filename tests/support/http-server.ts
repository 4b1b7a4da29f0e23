import { onTestFinished } from 'vitest';
import { listenHttp } from './listen-http.ts';

/** A server that lasts for one test. */
export const serveHttp: typeof listenHttp = async (listener, tls) => {
  const server = await listenHttp(listener, tls);
  onTestFinished(server.stop);
  return server;
};
