import { z } from 'zod';
import { AnyCluster, ClusterName, Time, type Method } from './common.ts';
import { tenantMethods } from './tenant.ts';

/** Each role may do all that the ones before it may. */
export const ROLES = ['viewer', 'editor', 'admin'] as const;
export const Role = z.enum(ROLES);
export type Role = z.infer<typeof Role>;

// Not a pattern, since the tools that read OpenAPI differ on Unicode classes.
const Line = z
  .string()
  .trim()
  .min(1, 'It is empty')
  .max(100)
  .refine((text) => !/[\p{Cc}\p{Cs}]/u.test(text), 'It cannot hold control characters');

export const TokenName = Line;
export const BarredTags = z.array(Line).max(100);

export const Token = z.object({
  name: z.string(),
  role: Role,
  barredTags: z.array(z.string()),
  state: z.enum(['active', 'expired', 'revoked']),
  /** The `source` of the events that it writes. */
  source: z.string(),
  /** The source of the user or the token that made it. */
  createdBy: z.string(),
  createdAt: Time,
  expiresAt: Time.nullable(),
  revokedAt: Time.nullable(),
  /** The cluster's id is null until that cluster has been reached. */
  workspace: z.object({ topic: z.string(), clusterId: z.string().nullable() }),
  /** A connection of that workspace. Null if this data folder has none. */
  cluster: ClusterName.nullable(),
});
export type Token = z.infer<typeof Token>;

const Place = AnyCluster.extend({
  /** A ticket for another file than the data folder's. */
  file: z.string().optional(),
});

/** The token that asks, when a person does not. It can hand on no more than it has. */
const Maker = Token.pick({ source: true, barredTags: true, expiresAt: true });

export const tokenMethods = {
  ...tenantMethods,
  /** With no cluster named, also the tokens whose workspace has no connection here. */
  'tokens.list': { effect: 'read', input: Place, output: z.array(Token) },
  /** The only time that `token` is shown. It replaces an expired or revoked one of that name. */
  'tokens.create': {
    effect: 'local-write',
    input: Place.extend({
      name: TokenName,
      role: Role,
      barredTags: BarredTags.default([]),
      /** A span such as `90d`, or a time. */
      expires: z.string().optional(),
      by: Maker.optional(),
    }),
    output: Token.extend({ token: z.string() }),
  },
  'tokens.revoke': { effect: 'local-write', input: Place.extend({ name: TokenName }), output: Token },
  /** Whom a token stands for. Fails with `bad-token` unless it is active. */
  'tokens.check': {
    effect: 'read',
    input: z.object({ token: z.string() }),
    output: Token.extend({ cluster: ClusterName }),
  },
  /** Adds the connections that were kept beside the tokens and that the cache has lost. Gives their names. */
  'tokens.restoreConnections': { effect: 'local-write', input: z.object({}), output: z.array(ClusterName) },
} as const satisfies Record<string, Method>;
