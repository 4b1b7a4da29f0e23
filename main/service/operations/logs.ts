import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { destination, pino, stdTimeFunctions, type Logger } from 'pino';
import type { ServiceConfig } from '../../../shared/service/config.ts';
import { traceOf } from '../../engine/log.ts';

export const REQUEST_ID_HEADER = 'x-request-id';
/** A reader that has stalled costs lines, and neither requests nor all the memory. */
const MAX_UNREAD_BYTES = 16 * 1024 * 1024;
/** A write for each request would cost a twentieth of its time. */
const GATHERED = { minLength: 4096, periodicFlush: 50 };

/** One JSON object a line, on standard error. */
export const openLog = ({ logLevel }: ServiceConfig, instance: string): Logger =>
  pino(
    {
      level: logLevel,
      base: { instance },
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      // Fastify logs these by itself when an answer fails, with the error's message and the whole URL.
      serializers: { err: traceOf, req: () => undefined, res: () => undefined },
    },
    destination({ dest: process.stderr.fd, sync: false, maxLength: MAX_UNREAD_BYTES, ...GATHERED }),
  );

/** A proxy's id is kept, so that its log and this one can be joined. */
export function requestIdOf({ headers }: IncomingMessage): string {
  const given = headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && /^[\w.:=-]{1,100}$/.test(given) ? given : randomUUID();
}
