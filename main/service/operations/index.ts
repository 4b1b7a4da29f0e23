import type { FastifyServerOptions } from 'fastify';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from 'pino';
import { Registry } from 'prom-client';
import type { ServiceConfig } from '../../../shared/service/config.ts';
import type { Measure } from '../../../shared/service/meters.ts';
import type { Routes } from '../routes/routes.ts';
import { healthRoutes } from './health.ts';
import { openLog, requestIdOf } from './logs.ts';
import { engineMeters } from './meters.ts';
import { metricsRoute } from './metrics.ts';
import { Readiness } from './readiness.ts';
import { watchRequests } from './requests.ts';

export interface Operations {
  logger: Logger;
  measure: Measure;
  serverOptions: FastifyServerOptions;
  /** Added before the others, so that its hooks see every route. */
  routes: Routes;
  /** Awaited after a signal, while the listener is still open. */
  drain(): Promise<void>;
}

export function startOperations(config: ServiceConfig, instance: string): Operations {
  const [logger, registry] = [openLog(config, instance), new Registry()];
  const measure = engineMeters(registry);
  return {
    logger,
    measure,
    serverOptions: { genReqId: requestIdOf },
    routes(app, served) {
      const readiness = new Readiness(served, logger);
      app.addHook('onListen', async () => void readiness.watch());
      watchRequests(app, registry);
      healthRoutes(app, served, readiness);
      metricsRoute(app, served, { registry, measure, readiness });
    },
    drain: () => sleep(config.drainSeconds * 1000),
  };
}
