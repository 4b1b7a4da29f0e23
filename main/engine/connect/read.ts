import { z } from 'zod';
import type { Connector } from '../../../shared/contract/connect.ts';
import { plural } from '../../../shared/format.ts';
import { attempt, ProblemError } from '../../../shared/problem.ts';
import { isReached } from '../audit/subject.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { probe } from '../endpoints/probe.ts';
import { getJson } from '../endpoints/request.ts';
import { listEndpoints, type SavedEndpoint } from '../endpoints/saved.ts';
import { clusterAt, topicsOf } from '../evidence/datasets.ts';
import { recordSightings } from '../evidence/sightings.ts';
import { storeFinder } from '../stores/saved.ts';
import { teamNamesOf } from './places.ts';
import { changeTopicsOf, stateConnector } from './statement.ts';

const State = z.object({ state: z.string(), worker_id: z.string().nullish(), trace: z.string().nullish() });
const Connectors = z.record(
  z.string(),
  z.object({
    info: z
      .object({
        type: z.string().nullish(),
        config: z.record(z.string(), z.string().optional().catch(undefined)),
      })
      .nullish(),
    status: z.object({ connector: State, tasks: z.array(State.extend({ id: z.number() })) }).nullish(),
  }),
);
const ActiveTopics = z.record(z.string(), z.object({ topics: z.array(z.string()) }));

const AT_ONCE = 8;
const sourceOf = ({ workspace }: { workspace: number }, { name }: SavedEndpoint) => ({
  workspace,
  name: `connect/${name}`,
  shared: true,
});

/** An exception's message may quote a password or a record, so only its class is kept. */
export const toState = ({ state, worker_id: worker, trace }: z.infer<typeof State>) => ({
  state,
  worker: worker ?? null,
  error:
    [...(trace ?? '').matchAll(/^(?:Caused by: )?(?:[a-z]\w*\.)+(\w+(?:Exception|Error))\b/gm)].at(-1)?.[1] ??
    null,
});

export type ListedConnector = z.infer<typeof Connectors>[string];

/** Every connector with its config and its state, in one request. The configs may hold passwords. */
export const listConnectors = async (
  context: Context,
  endpoint: SavedEndpoint,
  signal: AbortSignal,
): Promise<Map<string, ListedConnector>> =>
  new Map(
    Object.entries(
      await getJson(context, endpoint, '/connectors?expand=info&expand=status', Connectors, signal),
    ),
  );

/** Reads a Connect's connectors, saves their states and their lineage, and describes what it found. */
export async function readConnect(
  context: Context,
  connection: Connection,
  endpoint: SavedEndpoint,
  signal: AbortSignal,
): Promise<string> {
  const { store } = context;
  const version = await probe(context, connection, endpoint, signal);
  const listed = [...(await listConnectors(context, endpoint, signal))];
  const active = new Map<string, string[] | null>();
  const waiting = listed.values();
  const askActive = async () => {
    for (const [name] of waiting) {
      const reply = await attempt(() =>
        getJson(context, endpoint, `/connectors/${encodeURIComponent(name)}/topics`, ActiveTopics, signal),
      );
      // A refusal means that tracking is off. A passing failure, or a garbled answer, must not end its edges.
      if (!reply.ok && (reply.problem.retriable || reply.problem.code === 'endpoint-unexpected'))
        throw new ProblemError(reply.problem);
      active.set(name, reply.ok ? (reply.value[name]?.topics ?? []) : null);
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, askActive));
  signal.throwIfAborted();

  const described = listed.map(([name, { info, status }]) => ({
    name,
    type: info?.type ?? 'unknown',
    config: info?.config ?? {},
    tasks: status?.tasks.map(({ id }) => id) ?? [],
    active: active.get(name) ?? null,
  }));
  store.transaction(() => {
    if (store.count('SELECT count(*) FROM endpoints WHERE id = @key', { key: endpoint.key }) === 0) return;
    store.run('DELETE FROM cache_connectors WHERE endpoint = @key', { key: endpoint.key });
    for (const [name, { info, status }] of listed) {
      const connector: Omit<Connector, 'cluster' | 'endpoint' | 'checkedAt'> = {
        name,
        type: info?.type ?? 'unknown',
        plugin: info?.config['connector.class'] ?? null,
        ...toState(status?.connector ?? { state: 'UNASSIGNED' }),
        tasks: status?.tasks.map((task) => ({ id: task.id, ...toState(task) })) ?? [],
      };
      store.run('INSERT INTO cache_connectors VALUES (@key, @name, @json)', {
        key: endpoint.key,
        name,
        json: JSON.stringify(connector),
      });
    }
    if (!isReached(connection)) return;
    const source = sourceOf(connection, endpoint);
    const surroundings = {
      worker: endpoint.name,
      topics: topicsOf(context, connection),
      changeTopics: new Set(described.flatMap(changeTopicsOf)),
      clusterIdAt: (addresses: string) => clusterAt(context, addresses)?.clusterId ?? null,
      storeAt: storeFinder(context),
      teamNames: teamNamesOf(store, source.workspace, source.name),
    };
    const sightings = described.flatMap((each) => stateConnector(each, surroundings).sightings);
    recordSightings(context, source, sightings, () => true);
  });
  return `${version}, ${plural(listed.length, 'connector')}`;
}

export function endConnect(context: Context, connection: Connection, endpoint: SavedEndpoint): void {
  if (isReached(connection) && endpoint.kind === 'connect')
    recordSightings(context, sourceOf(connection, endpoint), [], () => true);
}

/** Reads again each Connect that shows a server with no name, which a new store may give it. A failure waits for the next round. */
export async function rejoinConnects(context: Context, signal: AbortSignal): Promise<void> {
  for (const connection of context.connections.select(undefined).filter(isReached))
    for (const endpoint of listEndpoints(context, connection)) {
      const { workspace, name } = sourceOf(connection, endpoint);
      const unnamed = context.store.count(
        `SELECT count(*) FROM sightings WHERE workspace = @workspace AND source = @name AND ended_at IS NULL
         AND (field GLOB '*:postgres://server-*' OR field GLOB '*:elasticsearch://server-*')`,
        { workspace, name },
      );
      if (unnamed > 0) await attempt(() => readConnect(context, connection, endpoint, signal));
    }
}
