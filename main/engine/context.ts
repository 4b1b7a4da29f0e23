import type { z } from 'zod';
import type { Method } from '../../shared/contract/common.ts';
import type { EngineEvent } from '../../shared/contract/index.ts';
import type { Connections } from './clusters/connections.ts';
import type { Rush } from './intake/rush.ts';
import type { ScanPool } from './messages/threads/pool.ts';
import type { Serving } from './serving.ts';
import type { Store } from './store/store.ts';

/** What every capability is given. */
export interface Context {
  dataDir: string;
  store: Store;
  connections: Connections;
  scanners: ScanPool;
  rush: Rush;
  /** The `source` of the governance events that this engine writes. */
  author: string;
  /** The time as an ISO 8601 string. */
  now: () => string;
  emit: (event: EngineEvent) => void;
  /** Notes an unexpected error in the data folder's log. */
  logError: (during: string, error: unknown) => void;
  /** Aborted when the engine closes. */
  closing: AbortSignal;
  serving?: Serving | undefined;
}

export type Handlers<Methods extends Record<string, Method>> = {
  [Name in keyof Methods]: (
    input: z.output<Methods[Name]['input']>,
  ) => z.output<Methods[Name]['output']> | Promise<z.output<Methods[Name]['output']>>;
};

export type StreamHandlers<Streams extends Record<string, Method>> = {
  [Name in keyof Streams]: (
    input: z.output<Streams[Name]['input']>,
    signal: AbortSignal,
  ) => AsyncIterable<z.output<Streams[Name]['output']>>;
};
