import type { Endpoint, EndpointKind, endpointMethods } from '../../../shared/contract/endpoints.ts';
import { attempt } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { endConnect, readConnect } from '../connect/read.ts';
import { readMetrics } from '../diagnosis/prometheus.ts';
import { forgetRanger, readRangerEndpoint } from '../ranger/refresh.ts';
import { probe } from './probe.ts';
import { chooseEndpoint, listEndpoints, noteContact, type SavedEndpoint } from './saved.ts';
import { removeEndpoint, saveEndpoint, tidy } from './settings.ts';

const ROUND_MS = 60_000;

const READERS: Partial<Record<EndpointKind, typeof readRangerEndpoint>> = {
  connect: readConnect,
  prometheus: readMetrics,
  ranger: readRangerEndpoint,
};
/** An Atlas is asked only on demand, and a Ranger at a pace of its own: a wrong password, repeated, can lock an account. */
const LEFT_ALONE: EndpointKind[] = ['atlas', 'ranger'];

const toEndpoint = ({ key, ...endpoint }: SavedEndpoint): Endpoint => endpoint;

export const endpointCapability: Capability<typeof endpointMethods> = (context) => {
  const { connections, closing } = context;

  async function contact(connection: Connection, endpoint: SavedEndpoint, signal: AbortSignal) {
    const read = READERS[endpoint.kind] ?? probe;
    const reply = await attempt(() => read(context, connection, endpoint, signal));
    signal.throwIfAborted();
    noteContact(context, endpoint, reply);
  }

  async function contactAll(connection: Connection | undefined, signal: AbortSignal) {
    const saved = connection
      ? listEndpoints(context, connection).filter(({ kind }) => !LEFT_ALONE.includes(kind))
      : [];
    for (const endpoint of saved) if (connection) await attempt(() => contact(connection, endpoint, signal));
    if (saved.length > 0 && !signal.aborted) context.emit({ type: 'changed' });
  }

  return {
    afterSync: contactAll,
    keeper:
      ({ key }, signal) =>
      () =>
        contactAll(connections.byKey(key), signal).then(() => ROUND_MS),
    methods: {
      'endpoints.list': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => listEndpoints(context, each).map(toEndpoint)),
      'endpoints.add': async ({ cluster, ...settings }) =>
        toEndpoint(await saveEndpoint(context, connections.choose(cluster), settings)),
      async 'endpoints.update'({ cluster, name, changes }) {
        const connection = connections.choose(cluster);
        const before = chooseEndpoint(context, connection, name);
        const {
          url = before.url,
          login = before.login,
          tls = before.tls,
          atlas = before.atlas,
          ranger = before.ranger,
        } = changes;
        return toEndpoint(
          await saveEndpoint(context, connection, { ...before, url, login, tls, atlas, ranger }, before),
        );
      },
      async 'endpoints.remove'({ cluster, name }) {
        const connection = connections.choose(cluster);
        const endpoint = chooseEndpoint(context, connection, name);
        endConnect(context, connection, endpoint);
        if (endpoint.kind === 'ranger') forgetRanger(context, connection, name);
        await removeEndpoint(context, endpoint);
        return null;
      },
      'endpoints.try': async ({ cluster, ...settings }) => ({
        summary: await probe(context, connections.choose(cluster), tidy(settings), closing),
      }),
      async 'endpoints.test'({ cluster, name }) {
        const connection = connections.choose(cluster);
        await contact(connection, chooseEndpoint(context, connection, name), closing);
        return toEndpoint(chooseEndpoint(context, connection, name));
      },
    },
  };
};
