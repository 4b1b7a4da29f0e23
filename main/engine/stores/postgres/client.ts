import net from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import type { Client } from 'pg';
import { fail } from '../../../../shared/problem.ts';
import type { Context } from '../../context.ts';
import { databaseOf } from '../address.ts';
import { chooseStore } from '../saved.ts';
import { meansOf, type Reachable } from '../secrets.ts';
import { ANSWER_TIMEOUT_MS, CONNECT_TIMEOUT_MS, NO_TLS, postgresError } from './problems.ts';

const STATEMENT_TIMEOUT_MS = 30_000;

type Work<Result> = (client: Client) => Promise<Result>;

async function connect(
  context: Pick<Context, 'connections'>,
  store: Reachable,
  ssl: ConnectionOptions | false,
  signal: AbortSignal,
): Promise<Client> {
  const { default: pg } = await import('pg');
  const { text, route } = meansOf(context, store);
  const url = new URL(store.url);
  const address = { host: url.hostname.replace(/^\[|\]$/g, ''), port: Number(url.port || 5432) };
  const login = store.login?.type === 'basic' ? store.login : null;
  const password = login?.password && (await text(login.password, 'registry.password'));
  const entrance = (await route?.(address)) ?? address;
  signal.throwIfAborted();
  const socket = new net.Socket();
  const stop = () => socket.destroy();
  signal.addEventListener('abort', stop);
  socket.once('close', () => signal.removeEventListener('abort', stop));
  const dial = socket.connect.bind(socket);
  // pg takes whatever is left out from the PG* variables, and a password from ~/.pgpass unless it is a function.
  const config = {
    ...address,
    ssl,
    sslnegotiation: 'postgres' as const,
    user: login?.username,
    database: databaseOf(store.url),
    password: () =>
      password ||
      fail(
        'store-login',
        `PostgreSQL at ${url.host} wants a password.`,
        "Add one in the store's settings. PGPASSWORD and ~/.pgpass are not read.",
      ),
    application_name: 'Headwater',
    client_encoding: 'UTF8',
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    query_timeout: ANSWER_TIMEOUT_MS,
    stream: () => Object.assign(socket, { connect: () => dial(entrance) }),
  };
  const client = new pg.Client(config);
  const { connectionParameters } = client as unknown as { connectionParameters: object };
  Object.assign(connectionParameters, { options: undefined, replication: undefined });
  // The query that is running reports the same error.
  client.on('error', () => {});
  await client.connect().catch((error: unknown) => {
    socket.destroy();
    throw error;
  });
  return client;
}

/** With no TLS settings it does as libpq does: it encrypts if the server offers that, and checks nothing. */
async function open(context: Pick<Context, 'connections'>, store: Reachable, signal: AbortSignal) {
  if (store.tls) {
    const { tls } = await meansOf(context, store).secure(store.tls, 'registryTls');
    return connect(context, store, { ...tls }, signal);
  }
  if (store.url.endsWith('?sslmode=disable')) return connect(context, store, false, signal);
  return connect(context, store, { rejectUnauthorized: false }, signal).catch((error: Error) => {
    if (error.message !== NO_TLS) throw error;
    return connect(context, store, false, signal);
  });
}

/** Runs `work` in one transaction, which commits if it returns. Timeouts are local to it, as a pooler needs. */
export async function inTransaction<Result>(
  context: Pick<Context, 'connections'>,
  store: Reachable,
  { write, signal }: { write: boolean; signal: AbortSignal },
  work: Work<Result>,
): Promise<Result> {
  let client: Client | undefined;
  try {
    client = await open(context, store, signal);
    await client.query(
      `BEGIN ${write ? '' : 'ISOLATION LEVEL REPEATABLE READ READ ONLY'};
       SET LOCAL statement_timeout = ${STATEMENT_TIMEOUT_MS}; SET LOCAL lock_timeout = 3000;
       SET LOCAL search_path = pg_catalog, pg_temp`,
    );
    const result = await work(client);
    await client.query('COMMIT');
    return result;
  } catch (error) {
    signal.throwIfAborted();
    throw postgresError(store, error);
  } finally {
    void client?.end();
  }
}

/** The caller answers for a write: the connection's mode is not checked here. Names must carry their schema. */
export function withPostgres<Result>(
  context: Pick<Context, 'store' | 'connections' | 'closing'>,
  name: string,
  { write = false, signal = context.closing }: { write?: boolean; signal?: AbortSignal },
  work: Work<Result>,
): Promise<Result> {
  const store = chooseStore(context, name);
  if (store.kind !== 'postgres')
    fail('bad-input', `The store ${name} is not PostgreSQL.`, 'Name one that is: headwater store list');
  return inTransaction(context, store, { write, signal }, work);
}
