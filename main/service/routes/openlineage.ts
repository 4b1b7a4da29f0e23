import { z } from 'zod';
import { LineageEvent, LineageReceipt } from '../../../shared/contract/inbound-bodies.ts';
import { IdempotencyHeader, submitterOf, withPathIn } from './events.ts';
import type { Routes } from './routes.ts';

export const openLineageRoutes: Routes = (app, { call }) => {
  const config = { role: 'editor' } as const;
  const common = { tags: ['OpenLineage'], headers: IdempotencyHeader, response: { 200: LineageReceipt } };

  app.post(
    '/api/v1/lineage',
    {
      config,
      schema: {
        ...common,
        operationId: 'sendLineage',
        summary: 'Take a run, job or dataset event',
        body: LineageEvent,
      },
    },
    (request) =>
      call('inbound.openLineage', { from: submitterOf(request), events: [request.body] }).catch(
        withPathIn(/^events\.0\./),
      ),
  );

  app.post(
    '/api/v1/lineage/batch',
    {
      config,
      schema: {
        ...common,
        operationId: 'sendLineageBatch',
        summary: 'Take up to 1,000 OpenLineage events',
        body: z.array(LineageEvent),
      },
    },
    (request) =>
      call('inbound.openLineage', { from: submitterOf(request), events: request.body }).catch(
        withPathIn(/^events\./),
      ),
  );
};
