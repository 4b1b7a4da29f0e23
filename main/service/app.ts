import fastify, {
  LogController,
  type FastifyReply,
  type FastifyRequest,
  type FastifyServerOptions,
} from 'fastify';
import { serializerCompiler, type ZodTypeProvider } from 'fastify-type-provider-zod';
import type { SecureContextOptions } from 'node:tls';
import type { z } from 'zod';
import { ProblemError } from '../../shared/problem.ts';
import { traceOf } from '../engine/log.ts';
import { bodyReader } from './body.ts';
import { answer, answerUnparsed, badField, refuse, toRefusal } from './errors.ts';
import { guard } from './guard.ts';
import { firstIssue } from './issues.ts';
import { describeRoutes } from './openapi.ts';
import type { Operations } from './operations/index.ts';
import { ROUTES } from './routes/index.ts';
import type { App, Served } from './routes/routes.ts';

const REQUEST_TIMEOUT_MS = 60_000;

const causeOf = (error: unknown) =>
  error instanceof ProblemError
    ? { problem: error.problem.code, ...(error.problem.code !== 'internal' && { detail: error.message }) }
    : { error: traceOf(error) };

function refuseUnrouted(app: App, { method, url }: FastifyRequest, reply: FastifyReply): never {
  const path = url.split('?', 1)[0] ?? url;
  const allowed = app.supportedMethods.filter((each) => app.findRoute({ method: each, url: path }));
  if (allowed.length === 0) {
    const hint = path.includes('://') ? 'Percent-encode the whole id, with its slashes. ' : '';
    refuse(404, 'no-route', 'There is no such route.', `${hint}See /openapi.json.`);
  }
  reply.header('allow', allowed.join(', '));
  refuse(405, 'no-route', `This route does not take ${method}.`, `Use ${allowed.join(' or ')}.`);
}

export async function buildApp(
  served: Served,
  operations: Operations,
  tls?: SecureContextOptions,
): Promise<App> {
  const { limits, trustedProxies } = served.config;
  const options: FastifyServerOptions = {
    ...operations.serverOptions,
    loggerInstance: operations.logger,
    ...(tls && { https: tls }),
    // Fastify's own lines hold the URL, where a client may have put a token.
    logController: new LogController({ disableRequestLogging: true }),
    trustProxy: trustedProxies.length > 0 && trustedProxies,
    requestTimeout: REQUEST_TIMEOUT_MS,
    return503OnClosing: false,
    routerOptions: { maxParamLength: 2048, ignoreTrailingSlash: true },
    clientErrorHandler: answerUnparsed,
    frameworkErrors: (error, _request, reply) => void answer(reply, toRefusal(error)),
  };
  const app: App = fastify(options).withTypeProvider<ZodTypeProvider>();

  app.decorateRequest('caller');
  app.decorateRequest('rawBody', null);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', bodyReader(limits));
  app.addHook('onRequest', (request, _reply, done) => {
    // No route needs it, and Fastify refuses one that it cannot parse.
    delete request.raw.headers['content-type'];
    done();
  });
  app.setSerializerCompiler(serializerCompiler);
  app.setValidatorCompiler<z.ZodType>(({ schema, httpPart }) => (data) => {
    const { data: value, error } = schema.safeParse(data ?? undefined);
    if (!error) return { value };
    const { path, message } = firstIssue(error.issues);
    return { error: badField(path, message, `The ${httpPart}`) };
  });

  const countFailedLogin = await guard(app, served);
  app.setErrorHandler(async (error, request, reply) => {
    const refusal = toRefusal(error);
    const route = request.routeOptions.url;
    if (refusal.status === 500) request.log.error({ route, ...causeOf(error) }, 'A request failed');
    else if (error instanceof ProblemError && refusal.status === 503 && !error.problem.retriable)
      request.log.warn({ route, ...causeOf(error) }, 'A request could not be served');
    return answer(reply, (refusal.status === 401 && (await countFailedLogin(request))) || refusal);
  });
  // Before the body is read, which nobody should be able to ask for without a route.
  app.addHook('preParsing', (request, reply, payload, done) =>
    request.is404 ? refuseUnrouted(app, request, reply) : done(null, payload),
  );
  app.addHook('onSend', (_request, reply, payload, done) => {
    reply.header('cache-control', 'no-store').header('x-content-type-options', 'nosniff');
    // Or a kept-alive connection would hold the stop up, and bring more work.
    if (served.stopping.aborted) reply.header('connection', 'close');
    done(null, payload);
  });

  await describeRoutes(app);
  for (const routes of [operations.routes, ...ROUTES]) routes(app, served);
  await app.ready();
  return app;
}
