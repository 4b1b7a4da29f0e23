import type { Endpoint, endpointMethods, endpointStreams } from '../../../shared/contract/endpoints.ts';
import { attempt } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { probe } from './probe.ts';
import {
  chooseEndpoint,
  listEndpoints,
  noteContact,
  securitiesInUse,
  securityOf,
  type SavedEndpoint,
} from './saved.ts';
import { saveEndpoint, tidy } from './settings.ts';

const toEndpoint = ({ key, ...endpoint }: SavedEndpoint): Endpoint => endpoint;

export const endpointCapability: Capability<typeof endpointMethods, typeof endpointStreams> = (context) => {
  const { store, connections, closing } = context;

  async function contact(connection: Connection, endpoint: SavedEndpoint, signal: AbortSignal) {
    const reply = await attempt(() => probe(context, connection, endpoint, signal));
    signal.throwIfAborted();
    noteContact(context, endpoint, reply);
  }

  return {
    methods: {
      'endpoints.list': ({ cluster }) =>
        connections.select(cluster).flatMap((each) => listEndpoints(context, each).map(toEndpoint)),
      'endpoints.add': async ({ cluster, ...settings }) =>
        toEndpoint(await saveEndpoint(context, connections.choose(cluster), settings)),
      async 'endpoints.update'({ cluster, name, changes }) {
        const connection = connections.choose(cluster);
        const before = chooseEndpoint(context, connection, name);
        const { url = before.url, login = before.login, tls = before.tls } = changes;
        return toEndpoint(await saveEndpoint(context, connection, { ...before, url, login, tls }, before));
      },
      async 'endpoints.remove'({ cluster, name }) {
        const endpoint = chooseEndpoint(context, connections.choose(cluster), name);
        store.run('DELETE FROM endpoints WHERE id = @key', { key: endpoint.key });
        await connections.vault.release(securityOf(endpoint), securitiesInUse(context));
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
    streams: {},
  };
};
