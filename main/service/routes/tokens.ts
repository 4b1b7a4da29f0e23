import { z } from 'zod';
import { BarredTags, Role, Token, TokenName } from '../../../shared/contract/tokens.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { failure, refuse } from '../errors.ts';
import type { Routes } from './routes.ts';

const Shown = Token.omit({ cluster: true });

function whenMounted(error: unknown): never {
  if (!(error instanceof ProblemError) || error.problem.code !== 'file-unwritable') throw error;
  refuse(
    409,
    'tokens-read-only',
    'The service cannot write its tokens file.',
    'Ask its operator to change the file with `headwater token`.',
  );
}

export const tokenRoutes: Routes = (app, { call }) => {
  const config = { role: 'admin' } as const;
  const tags = ['Tokens'];

  app.get(
    '/api/v1/whoami',
    {
      config: { role: 'viewer' },
      schema: { tags, operationId: 'whoami', summary: 'Describe the token in use', response: { 200: Shown } },
    },
    ({ caller }) => caller,
  );

  app.get(
    '/api/v1/tokens',
    {
      config,
      schema: {
        tags,
        operationId: 'listTokens',
        summary: "List the workspace's tokens",
        response: { 200: z.object({ items: z.array(Shown) }) },
      },
    },
    async ({ caller: { cluster } }) => ({ items: await call('tokens.list', { cluster }) }),
  );

  app.post(
    '/api/v1/tokens',
    {
      config,
      schema: {
        tags,
        operationId: 'createToken',
        summary: 'Make a token for the workspace, and show it once',
        description:
          "It has its maker's barred tags as well as its own, and expires no later than its maker.",
        body: z.strictObject({
          name: TokenName,
          role: Role,
          barredTags: BarredTags.optional(),
          expires: z.string().max(100).optional().describe('A span such as `90d`, or an RFC 3339 time'),
        }),
        response: {
          201: Shown.extend({ token: z.string() }),
          409: failure('An active token has that name, or the tokens file is read-only'),
        },
      },
    },
    async ({ caller, body }, reply) => {
      const made = await call('tokens.create', { ...body, cluster: caller.cluster, by: caller }).catch(
        whenMounted,
      );
      return reply.code(201).send(made);
    },
  );

  app.delete(
    '/api/v1/tokens/:name',
    {
      config,
      schema: {
        tags,
        operationId: 'revokeToken',
        summary: 'Revoke a token',
        params: z.object({ name: TokenName }),
        response: {
          200: Shown,
          404: failure('The workspace has no token of that name'),
          409: failure('The tokens file is read-only'),
        },
      },
    },
    ({ caller: { cluster }, params: { name } }) =>
      call('tokens.revoke', { cluster, name }).catch(whenMounted),
  );
};
