import { fail, type Problem } from '../../../shared/problem.ts';
import type { Connection, Connections } from '../clusters/connections.ts';
import type { RegistryClient } from './client.ts';
import type { ConfluentApi } from './confluent.ts';

interface Session {
  settings: string;
  client: RegistryClient;
  /** The last failure of the whole registry, so that each of many lookups need not wait for its own. */
  outage?: { problem: Problem; untilMs: number };
  /** Until when saved schemas are used unasked, since it kept a read waiting. */
  slowUntilMs?: number;
}

const sessions = new WeakMap<Connections, Map<number, Session>>();

export function registryUrlOf({ name, registryUrl }: Connection): string {
  return (
    registryUrl ??
    fail('no-registry', `${name} has no schema registry.`, "Add its URL to the connection's settings.")
  );
}

/** The connection's registry, with its token and sockets kept between calls. HTTP is loaded only now. */
export async function openRegistry(
  connections: Connections,
  connection: Connection,
  signal: AbortSignal,
): Promise<{ api: ConfluentApi; session: Session }> {
  const { key, registryFallbacks, security } = connection;
  const settings = JSON.stringify([registryUrlOf(connection), registryFallbacks, security]);
  const [{ RegistryClient }, { ConfluentApi }] = await Promise.all([
    import('./client.ts'),
    import('./confluent.ts'),
  ]);
  const byKey = sessions.get(connections) ?? new Map<number, Session>();
  sessions.set(connections, byKey);
  const kept = byKey.get(key);
  const session =
    kept?.settings === settings
      ? kept
      : { settings, client: new RegistryClient(connection, connections.vault) };
  byKey.set(key, session);
  return { api: new ConfluentApi(session.client, signal), session };
}
