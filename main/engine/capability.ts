import type { Method } from '../../shared/contract/common.ts';
import type { Connection } from './clusters/connections.ts';
import type { Context, Handlers, StreamHandlers } from './context.ts';
import type { Refresher } from './discovery/refresher.ts';
import type { Courier } from './governance/courier.ts';
import type { Intake } from './intake/intake.ts';
import type { SchemaSync } from './schemas/schema-sync.ts';
import type { Tickets } from './tickets.ts';

export interface Services {
  tickets: Tickets;
  courier: Courier;
  intake: Intake;
  refresher: Refresher;
  schemas: SchemaSync;
  /** Runs every capability's `afterSync`. */
  afterSync: NonNullable<Upkeep['afterSync']>;
}

/** What a capability does for a connection without being called. */
export interface Upkeep {
  /** Makes the round that the window repeats. A round returns the pause before the next, in milliseconds. */
  keeper?: (connection: Connection, signal: AbortSignal) => () => number | Promise<number>;
  /** Runs at the end of a sync. It keeps its own problems, where its screen can show them. */
  afterSync?: (connection: Connection, signal: AbortSignal) => Promise<void>;
  /** Undoes what must not outlive the engine. Closing waits a few seconds for it. */
  beforeClose?: () => Promise<unknown> | undefined;
}

type Contract = Record<string, Method>;
export type NoMethods = Record<never, Method>;

export type Capability<Methods extends Contract, Streams extends Contract | null = null> = (
  context: Context,
  services: Services,
) => Upkeep & { methods: Handlers<Methods> } & (Streams extends Contract
    ? { streams: StreamHandlers<Streams> }
    : unknown);

export type AnyCapability = (
  context: Context,
  services: Services,
) => Upkeep & { methods: object; streams?: object };
