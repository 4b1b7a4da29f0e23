import type {
  FastifyBaseLogger,
  FastifyInstance,
  RawReplyDefaultExpression,
  RawRequestDefaultExpression,
  RawServerDefault,
} from 'fastify';
import type { ZodTypeProvider } from 'fastify-type-provider-zod';
import type { Input, MethodName, Output } from '../../../shared/contract/index.ts';
import type { ServiceConfig } from '../../../shared/service/config.ts';

export type App = FastifyInstance<
  RawServerDefault,
  RawRequestDefaultExpression,
  RawReplyDefaultExpression,
  FastifyBaseLogger,
  ZodTypeProvider
>;

/** Whom a token stands for. */
export interface Caller {
  name: string;
  role: 'viewer' | 'editor' | 'admin';
  /** A connection of the token's workspace. */
  cluster: string;
  /** The `source` of the events that it writes. */
  source: string;
  barredTags: string[];
}

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller;
  }
  interface FastifyContextConfig {
    /** The lowest role that may use the route. With `none` it takes no token, and has no caller. */
    role: Caller['role'] | 'none';
  }
}

export interface Served {
  config: ServiceConfig;
  /** Calls the engine. A problem is thrown, and becomes the answer. */
  call<Name extends MethodName>(name: Name, input: Input<Name>): Promise<Output<Name>>;
}

export type Routes = (app: App, served: Served) => void;
