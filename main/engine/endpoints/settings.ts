import {
  ENDPOINT_LABELS,
  ENDPOINT_PORTS,
  type EndpointSettings,
} from '../../../shared/contract/endpoints.ts';
import { fail } from '../../../shared/problem.ts';
import { splitLoginUrl } from '../clusters/registry-url.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import {
  accessOf,
  chooseEndpoint,
  listEndpoints,
  securitiesInUse,
  securityOf,
  type SavedEndpoint,
} from './saved.ts';

/** A login in the address takes the place of any other. */
export function tidy(settings: EndpointSettings): EndpointSettings {
  const { url, login } = splitLoginUrl(
    settings.url,
    `The address of ${ENDPOINT_LABELS[settings.kind]}`,
    `https://${settings.kind}.example.com:${ENDPOINT_PORTS[settings.kind]}`,
  );
  return { ...settings, url, login: login ? { type: 'basic', ...login } : settings.login };
}

/** The name of a Connect, an Atlas or a Ranger is the source of its evidence, and clusters may share a workspace. */
function assertNameFree(context: Context, connection: Connection, { name, kind }: EndpointSettings): void {
  if (kind === 'ranger' && listEndpoints(context, connection, kind).length > 0)
    fail('name-taken', `${connection.name} already has a Ranger.`, 'Remove that one first.');
  const rival = context.connections
    .list()
    .flatMap((each) => listEndpoints(context, each))
    .find(
      (other) =>
        other.name === name &&
        (other.cluster === connection.name ||
          (other.kind === kind && (kind === 'connect' || kind === 'atlas' || kind === 'ranger'))),
    );
  if (rival) {
    fail(
      'name-taken',
      `${rival.cluster} already has an endpoint named ${name}.`,
      'Choose another name, or remove that one.',
    );
  }
}

/** Inserts, or replaces `before`, whose state is then no longer known. */
export async function saveEndpoint(
  context: Context,
  connection: Connection,
  settings: EndpointSettings,
  before?: SavedEndpoint,
): Promise<SavedEndpoint> {
  const { store, connections } = context;
  const { name, kind, url, atlas, ranger, ...access } = tidy(settings);
  const sealed = await connections.vault.seal(securityOf(access));
  try {
    return store.transaction(() => {
      if (!before) assertNameFree(context, connection, settings);
      store.run(
        `INSERT INTO endpoints (connection, name, kind, settings) VALUES (@connection, @name, @kind, @settings)
         ON CONFLICT DO UPDATE SET settings = @settings, checked_at = NULL, problem = NULL`,
        {
          connection: connection.key,
          name,
          kind,
          settings: JSON.stringify({ url, atlas, ranger, ...accessOf(sealed) }),
        },
      );
      return chooseEndpoint(context, connection, name);
    });
  } finally {
    // Drops the old secrets if the save succeeded, and the new ones if it did not.
    for (const security of before ? [sealed, securityOf(before)] : [sealed])
      await connections.vault.release(security, securitiesInUse(context));
  }
}

export async function removeEndpoint(context: Context, endpoint: SavedEndpoint): Promise<void> {
  context.store.run('DELETE FROM endpoints WHERE id = @key', { key: endpoint.key });
  await context.connections.vault.release(securityOf(endpoint), securitiesInUse(context));
}
