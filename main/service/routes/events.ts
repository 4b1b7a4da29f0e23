import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import {
  EventReceipt,
  IncomingBatch,
  IncomingEvent,
  Submitted,
  Submitter,
} from '../../../shared/contract/intake.ts';
import { ProblemError } from '../../../shared/problem.ts';
import type { Routes } from './routes.ts';

export const IdempotencyHeader = z.looseObject({
  'idempotency-key': Submitter.shape.idempotencyKey.describe('Makes the request safe to send again'),
});

export function submitterOf({ caller: { cluster, source, barredTags }, headers }: FastifyRequest): Submitter {
  return { cluster, source, barredTags, idempotencyKey: headers['idempotency-key']?.toString() };
}

/** The engine names a field as in `{events}`. The client should find it in the body that it sent. */
export const withPathIn = (prefix: RegExp) => (error: unknown) => {
  if (!(error instanceof ProblemError) || !error.problem.path) throw error;
  const { path, message } = error.problem;
  throw new ProblemError({
    ...error.problem,
    path: path.replace(prefix, ''),
    message: message.replace(prefix, ''),
  });
};

export const eventRoutes: Routes = (app, { call }) => {
  const config = { role: 'editor' } as const;
  const common = { tags: ['Events'], headers: IdempotencyHeader };

  app.post(
    '/api/v1/events',
    {
      config,
      schema: {
        ...common,
        operationId: 'sendEvent',
        summary: 'Write one metadata event',
        description: 'It answers once Kafka has the event.',
        body: IncomingEvent,
        response: { 200: EventReceipt },
      },
    },
    async (request) => {
      const input = { from: submitterOf(request), events: [request.body] };
      const { events } = await call('intake.events', input).catch(withPathIn(/^events\.0\./));
      return events[0] as EventReceipt;
    },
  );

  app.post(
    '/api/v1/events/batch',
    {
      config,
      schema: {
        ...common,
        operationId: 'sendEvents',
        summary: 'Write up to 5,000 metadata events, in order',
        description: 'It answers once Kafka has them all. If one is refused, none is written.',
        body: IncomingBatch,
        response: { 200: Submitted },
      },
    },
    (request) =>
      call('intake.events', { from: submitterOf(request), events: request.body }).catch(
        withPathIn(/^events\./),
      ),
  );
};
