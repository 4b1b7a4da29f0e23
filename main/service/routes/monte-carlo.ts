import { z } from 'zod';
import { inboundMethods } from '../../../shared/contract/inbound.ts';
import type { Routes } from './routes.ts';

export const monteCarloRoutes: Routes = (app, { call }) => {
  app.post(
    '/api/v1/webhooks/monte-carlo',
    {
      config: { role: 'none' },
      schema: {
        tags: ['Monte Carlo'],
        operationId: 'monteCarloWebhook',
        summary: 'Open, update or close an incident',
        description:
          "It takes no token. The secret that signed the body, from the service's config, chooses the workspace.",
        headers: z.looseObject({
          'x-mcd-signature': z
            .string()
            .optional()
            .describe('HMAC-SHA-512 in hex. Without it the answer is 401.'),
        }),
        // Its shape is checked only once it is known to be signed.
        body: z.unknown().describe("Monte Carlo's own, with `payload.incident_id`"),
        response: { 200: inboundMethods['inbound.monteCarlo'].output },
      },
    },
    ({ rawBody, headers }) =>
      call('inbound.monteCarlo', {
        base64: rawBody?.toString('base64') ?? '',
        signature: headers['x-mcd-signature'] ?? '',
      }),
  );
};
