import { z } from 'zod';
import { ProblemSchema } from '../../../shared/contract/common.ts';
import { callerOf } from '../guard.ts';
import type { App, Served } from '../routes/routes.ts';
import { WorkspaceState, type Readiness } from './readiness.ts';

const Ready = z.object({
  status: z.enum([...WorkspaceState.options, 'stopping']),
  workspace: z
    .object({ name: z.string(), state: WorkspaceState, problem: ProblemSchema.nullable() })
    .optional()
    .describe("With a token, the state of that token's workspace"),
});

export function healthRoutes(app: App, served: Served, readiness: Readiness): void {
  const config = { role: 'none' } as const;
  const tags = ['Service'];

  app.get(
    '/healthz',
    {
      config,
      schema: {
        summary: 'Whether the process is alive. It does not depend on Kafka',
        tags,
        response: { 200: z.object({ status: z.literal('ok') }) },
      },
    },
    () => ({ status: 'ok' as const }),
  );

  app.get(
    '/readyz',
    {
      config,
      schema: {
        summary: 'Whether this instance should get requests',
        tags,
        response: { 200: Ready, 503: Ready },
      },
    },
    async (request, reply) => {
      // A probe's verdict must not depend on a token that it happens to carry.
      const caller = await Promise.resolve()
        .then(() => callerOf(request, served))
        .catch(() => null);
      const own = caller && readiness.workspaces.get(caller.cluster);
      const status = readiness.state;
      if (status !== 'ready') reply.code(503).header('retry-after', 2);
      return { status, ...(own && { workspace: { name: caller.cluster, ...own } }) };
    },
  );
}
