import type { FastifyRequest } from 'fastify';
import { z } from 'zod';
import { DeadLetter, Destination, LetterChoice, LetterCount } from '../../../shared/contract/destinations.ts';
import type { Routes } from './routes.ts';

const params = z.object({ name: z.string().min(1).describe("The destination's name") });
const body = z.strictObject({ letters: LetterChoice.describe('Ids of dead letters, or "all"') });

const namedIn = ({ caller, params: { name } }: FastifyRequest<{ Params: z.infer<typeof params> }>) => ({
  cluster: caller.cluster,
  barredTags: caller.barredTags,
  destination: name,
});

const ACTIONS = [
  ['replay', 'Ask for dead letters to be sent again'],
  ['discard', 'Give dead letters up for good'],
] as const;

export const destinationRoutes: Routes = (app, { call }) => {
  const config = { role: 'admin' } as const;
  const tags = ['Destinations'];

  app.get(
    '/api/v1/destinations',
    {
      config,
      schema: {
        tags,
        operationId: 'listDestinations',
        summary: "List the workspace's destinations, with their lag and last error",
        response: { 200: z.array(Destination) },
      },
    },
    ({ caller }) => call('destinations.check', { cluster: caller.cluster }),
  );

  app.get(
    '/api/v1/destinations/:name/dead-letters',
    {
      config,
      schema: {
        tags,
        operationId: 'listDeadLetters',
        summary: 'List the events that a destination did not take',
        params,
        response: { 200: z.array(DeadLetter) },
      },
    },
    (request) => call('deadLetters.list', namedIn(request)),
  );

  for (const [action, summary] of ACTIONS) {
    const operationId = `${action}DeadLetters`;
    app.post(
      `/api/v1/destinations/:name/dead-letters/${action}`,
      { config, schema: { tags, operationId, summary, params, body, response: { 200: LetterCount } } },
      (request) => call(`deadLetters.${action}`, { ...namedIn(request), letters: request.body.letters }),
    );
  }
};
