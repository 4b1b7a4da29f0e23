import { Counter, Histogram, type Registry } from 'prom-client';
import type { App, Caller } from '../routes/routes.ts';
import { REQUEST_ID_HEADER } from './logs.ts';
import { PREFIX, QUICK_SECONDS } from './meters.ts';

/** Machines ask for these every few seconds. */
const POLLED = new Set(['/healthz', '/readyz', '/metrics']);

function levelOf(route: string, status: number) {
  if (POLLED.has(route) && (status === 200 || route === '/readyz')) return 'debug';
  return status >= 500 ? 'warn' : 'info';
}

/** Logs and counts each request by its route's template. Its path and query are the client's text, and may be secret. */
export function watchRequests(app: App, registry: Registry): void {
  const answers = new Counter({
    name: `${PREFIX}http_requests_total`,
    help: 'Requests answered',
    labelNames: ['method', 'route', 'status'],
    registers: [registry],
  });
  const durations = new Histogram({
    name: `${PREFIX}http_request_duration_seconds`,
    help: "From a request's headers to the end of its answer",
    labelNames: ['method', 'route'],
    buckets: QUICK_SECONDS,
    registers: [registry],
  });

  app.addHook('onSend', (request, reply, payload, done) => {
    reply.header(REQUEST_ID_HEADER, request.id);
    done(null, payload);
  });
  app.addHook(
    'onResponse',
    ({ method, routeOptions, caller, ip, log }, { statusCode, elapsedTime }, done) => {
      const route = routeOptions.url ?? '(unknown)';
      const labels = { method: routeOptions.url ? method : '(any)', route };
      answers.inc({ ...labels, status: statusCode });
      durations.observe(labels, elapsedTime / 1000);
      const { name: token, cluster: workspace } = (caller as Caller | undefined) ?? {};
      const ms = Math.round(elapsedTime * 10) / 10;
      log[levelOf(route, statusCode)](
        { method, route, status: statusCode, ms, ip, token, workspace },
        'Request',
      );
      done();
    },
  );
}
