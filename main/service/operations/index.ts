import type { FastifyServerOptions } from 'fastify';
import { destination, pino, type Logger } from 'pino';
import type { ServiceConfig } from '../../../shared/service/config.ts';
import type { Measure } from '../../../shared/service/meters.ts';
import type { Routes } from '../routes/routes.ts';

export interface Operations {
  logger: Logger;
  measure: Measure;
  serverOptions: FastifyServerOptions;
  /** Added before the others, so that its hooks see every route. */
  routes: Routes;
  /** Awaited after a signal, while the listener is still open. */
  drain(): Promise<void>;
}

export function startOperations(_config: ServiceConfig, instance: string): Operations {
  return {
    logger: pino({ base: { instance } }, destination(2)),
    measure: () => {},
    serverOptions: {},
    routes: () => {},
    drain: async () => {},
  };
}
