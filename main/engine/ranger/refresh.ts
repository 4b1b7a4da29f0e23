import { RangerOptions } from '../../../shared/contract/ranger.ts';
import { attempt, unwrap, type Reply } from '../../../shared/problem.ts';
import { describeRead } from '../../../shared/wording/ranger.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listEndpoints, noteContact, type SavedEndpoint } from '../endpoints/saved.ts';
import { configuredClient, endpointClient, type RangerClient } from './client.ts';
import { readServer } from './read-server.ts';
import { savedRanger, saveReading, sourceOfEndpoint, type RangerSource } from './saved.ts';
import type { Snapshot } from './snapshot.ts';
import { countsOf } from './status.ts';
import { endTeams, recordTeams } from './teams.ts';

export const configuredRanger = ({ serving }: Context, { name }: Connection) =>
  serving?.config.ranger.find(({ cluster = name }) => cluster === name);

export function keepReading(
  context: Context,
  connection: Connection,
  source: RangerSource,
  reply: Reply<Snapshot>,
  readAt: string | null = null,
) {
  context.store.transaction(() => {
    // Either may have been removed while Ranger was being read.
    const current = context.connections.byKey(connection.key);
    if (!current) return;
    if (source.endpoint && listEndpoints(context, current, 'ranger')[0]?.key !== source.endpoint.key) return;
    saveReading(context, current, source, reply, readAt ?? context.now());
    if (reply.ok && reply.value.directory) recordTeams(context, current, source, reply.value.directory);
  });
}

async function read(
  context: Context,
  connection: Connection,
  source: RangerSource,
  client: RangerClient,
  signal: AbortSignal,
): Promise<Reply<string>> {
  const reply = await attempt(() => readServer(client, source.options.service));
  signal.throwIfAborted();
  keepReading(context, connection, source, reply);
  return reply.ok ? { ok: true, value: describeRead({ read: countsOf(reply.value) }) } : reply;
}

/** Gives a summary, or throws what went wrong. */
export const readRangerEndpoint = async (
  context: Context,
  connection: Connection,
  endpoint: SavedEndpoint,
  signal: AbortSignal,
): Promise<string> =>
  unwrap(
    await read(
      context,
      connection,
      sourceOfEndpoint(endpoint),
      endpointClient(context, endpoint, signal),
      signal,
    ),
  );

export function forgetRanger(context: Context, connection: Connection, name: string): void {
  context.store.transaction(() => {
    endTeams(context, connection, name);
    context.store.run('DELETE FROM rangers WHERE connection = @key', { key: connection.key });
  });
}

/** Reads the connection's Ranger, if it has a server. A failure is saved with it. */
export async function refreshRanger(
  context: Context,
  connection: Connection,
  signal: AbortSignal,
): Promise<void> {
  const configured = configuredRanger(context, connection);
  const saved = savedRanger(context, connection);
  if (configured) {
    const source = {
      name: configured.name,
      origin: 'config',
      options: RangerOptions.parse(configured),
    } as const;
    const reply = await read(context, connection, source, configuredClient(configured, signal), signal);
    if (!reply.ok && reply.problem.message !== saved?.problem?.message)
      context.serving?.log.warn(
        { workspace: connection.name, code: reply.problem.code },
        reply.problem.message,
      );
  } else if (saved?.endpoint) {
    const { endpoint } = saved;
    noteContact(
      context,
      endpoint,
      await read(context, connection, saved, endpointClient(context, endpoint, signal), signal),
    );
  } else if (saved?.origin === 'config' && context.serving) forgetRanger(context, connection, saved.name);
}
