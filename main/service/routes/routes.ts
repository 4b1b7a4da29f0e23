import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Api, Input, MethodName, Output } from '../../../shared/contract/index.ts';
import type { Token } from '../../../shared/contract/tokens.ts';
import type { ServiceConfig } from '../../../shared/service/config.ts';

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Whom a token stands for. */
export interface Caller extends Token {
  /** A connection of the token's workspace. */
  cluster: string;
}

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
    /** The body as it was sent, once decompressed. */
    rawBody: Buffer | null;
  }
  interface FastifyContextConfig {
    /** The lowest role that may use the route. With `none` it takes no token, and has no caller. */
    role: Caller['role'] | 'none';
  }
}

export interface Served {
  config: ServiceConfig;
  /** For streams and events. */
  engine: Api;
  /** Aborted when the service begins to stop. */
  stopping: AbortSignal;
  /** Calls the engine. A problem is thrown, and becomes the answer. */
  call<Name extends MethodName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
}

export type Routes = (app: App, served: Served) => void;
