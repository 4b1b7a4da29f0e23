import { userInfo } from 'node:os';
import { methods, streams, type Api, type EngineEvent } from '../../shared/contract/index.ts';
import { userSource } from '../../shared/ids.ts';
import { Background, type Audience } from './background.ts';
import type { AnyCapability, Services, Upkeep } from './capability.ts';
import { Connections } from './clusters/connections.ts';
import type { Context } from './context.ts';
import { Refresher } from './discovery/refresher.ts';
import { dispatch, dispatchStream, type MethodTable, type StreamTable } from './dispatcher.ts';
import { Courier } from './governance/courier.ts';
import { Intake } from './intake/intake.ts';
import { Rush } from './intake/rush.ts';
import { logError } from './log.ts';
import { ScanPool } from './messages/threads/pool.ts';
import { SchemaSync } from './schemas/schema-sync.ts';
import type { Serving } from './serving.ts';
import { Store } from './store/store.ts';
import { throttled } from './timing/throttled.ts';
import { Tickets, type ChosenFile } from './tickets.ts';
import { within } from './timing/pause.ts';

export interface EngineOptions {
  dataDir: string;
  /** The name that edits are signed with. By default HEADWATER_USER, or the login name. */
  user?: string;
  /** Keep the cache and the governance topic up to date without being asked. */
  background?: boolean;
  audience?: Audience;
  clock?: () => number;
  serving?: Serving;
}

export interface Engine extends Api {
  /** Lets the engine use a file that the user chose. It is no method of the contract, so a page cannot call it. */
  issueTicket(file: ChosenFile): string;
  /** Drops every socket and refreshes, as after the laptop has slept. */
  reconnect(): void;
  close(): Promise<void>;
}

const UNDO_MS = 5000;
const RECONCILE_EVERY_MS = 50;

function loginName(): string {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a uid that has no name.
    return 'unknown';
  }
}

/** With `loadAll`, it starts with some capabilities, which must be able to answer their own reads alone. */
export function startEngine(
  { dataDir, user, background: inBackground, audience, clock = Date.now, serving }: EngineOptions,
  capabilities: readonly AnyCapability[],
  loadAll?: () => Promise<readonly AnyCapability[]>,
): Engine {
  const store = new Store(dataDir, { readsWhenFull: !serving });
  const listeners = new Set<(event: EngineEvent) => void>();
  const closing = new AbortController();
  const context: Context = {
    dataDir,
    store,
    connections: new Connections(store),
    scanners: new ScanPool(closing.signal),
    rush: new Rush(),
    author: userSource(user || process.env.HEADWATER_USER || loginName()),
    now: () => new Date(clock()).toISOString(),
    emit: (event) => listeners.forEach((listener) => listener(event)),
    logError: (during, error) => logError(dataDir, during, error, serving?.log),
    closing: closing.signal,
    serving,
  };
  const refresher = new Refresher(context);
  const tickets = new Tickets();
  const upkeep: Upkeep[] = [];
  const services: Services = {
    tickets,
    refresher,
    courier: new Courier(context),
    schemas: new SchemaSync(context),
    intake: new Intake(context),
    async afterSync(connection, signal): Promise<void> {
      await Promise.all(upkeep.map(async ({ afterSync }) => afterSync?.(connection, signal)));
    },
  };
  const methodTable: MethodTable = { contract: methods, handlers: {} };
  const streamTable: StreamTable = { contract: streams, handlers: {} };
  function add(capability: AnyCapability): void {
    const made = capability(context, services);
    Object.assign(methodTable.handlers, made.methods);
    Object.assign(streamTable.handlers, made.streams);
    upkeep.push(made);
  }
  capabilities.forEach(add);
  let completing: Promise<void> | undefined;
  const complete = () =>
    (completing ??= loadAll?.().then((all) =>
      all.filter((each) => !capabilities.includes(each)).forEach(add),
    ));
  // After a write or a refresh, any capability may have something to do.
  const isReady = (name: string) =>
    name in methodTable.handlers && methodTable.contract[name]?.effect === 'read';

  const keepers = upkeep.flatMap(({ keeper }) => keeper ?? []);
  const background = inBackground ? new Background(context, refresher, keepers, audience) : null;
  if (background) {
    const reconcile = throttled(() => background.reconcile(), RECONCILE_EVERY_MS, closing.signal);
    listeners.add(({ type }) => type === 'changed' && reconcile());
  }

  return {
    async call(name, input) {
      if (loadAll && !isReady(name)) await complete();
      return dispatch(context, methodTable, name, input) as never;
    },
    async *stream(name, input, signal) {
      if (loadAll) await complete();
      yield* dispatchStream(context, streamTable, name, input, signal) as AsyncIterable<never>;
    },
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    issueTicket: (file) => tickets.issue(file),
    reconnect() {
      context.connections.redial();
      context.scanners.redial();
      background?.restart();
    },
    async close() {
      if (closing.signal.aborted) return;
      const undoing = upkeep.flatMap(({ beforeClose }) => beforeClose?.() ?? []);
      if (undoing.length > 0) await within(UNDO_MS, Promise.allSettled(undoing));
      closing.abort();
      context.connections.closeClients();
      store.close();
    },
  };
}
