import { z } from 'zod';
import { AppReceipt, LensesApp } from '../../../shared/contract/inbound-bodies.ts';
import { IdempotencyHeader, submitterOf } from './events.ts';
import type { Routes } from './routes.ts';

/** Lenses 6 puts an environment before the path. The token alone chooses the workspace. */
const FORMS = [
  { prefix: '', suffix: '', params: z.object({}) },
  {
    prefix: '/api/v1/environments/:environment/proxy',
    suffix: 'InEnvironment',
    params: z.object({ environment: z.string().describe('Ignored') }),
  },
];

const Lists = z.object({
  lists: z
    .enum(['add', 'update'])
    .default('add')
    .describe('`update` also removes what an earlier `update` listed and this one does not, but no runner'),
});

export const lensesRoutes: Routes = (app, { call }) => {
  const config = { role: 'editor' } as const;
  const common = { tags: ['Applications'], headers: IdempotencyHeader };
  const removed = { 204: z.undefined().describe('Kafka has it') };

  for (const { prefix, suffix, params } of FORMS) {
    const path = `${prefix}/api/v1/apps/external`;
    const named = params.extend({ name: z.string() });

    app.post(
      path,
      {
        config,
        schema: {
          ...common,
          operationId: `registerApp${suffix}`,
          summary: 'Register an application, or add runners to it',
          description: "Lenses' external application. It answers once Kafka has it.",
          params,
          querystring: Lists,
          body: LensesApp,
          response: { 200: AppReceipt, 201: AppReceipt },
        },
      },
      async (request, reply) => {
        const { body, query } = request;
        const receipt = await call('inbound.registerApp', {
          from: submitterOf(request),
          app: body,
          lists: query.lists,
        });
        return reply.code(receipt.outcome === 'new' ? 201 : 200).send(receipt);
      },
    );

    app.delete(
      `${path}/:name`,
      {
        config,
        schema: {
          ...common,
          operationId: `removeApp${suffix}`,
          summary: 'De-register an application, with its runners',
          params: named,
          response: removed,
        },
      },
      async (request, reply) => {
        await call('inbound.removeApp', { from: submitterOf(request), name: request.params.name });
        return reply.code(204).send();
      },
    );

    app.delete(
      `${path}/:name/runners`,
      {
        config,
        schema: {
          ...common,
          operationId: `removeRunners${suffix}`,
          summary: "Remove some of an application's runners",
          params: named,
          body: z.object({ runners: z.array(z.string()).max(1000).describe('Their URLs') }),
          response: removed,
        },
      },
      async (request, reply) => {
        const {
          params: { name },
          body: { runners },
        } = request;
        await call('inbound.removeRunners', { from: submitterOf(request), name, runners });
        return reply.code(204).send();
      },
    );
  }
};
