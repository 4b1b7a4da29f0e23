import { Security } from '../../../shared/contract/clusters.ts';
import type { Endpoint, EndpointKind, EndpointSettings } from '../../../shared/contract/endpoints.ts';
import { fail, type Problem, type Reply } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson, toJson } from '../store/store.ts';
import { listStores, storeSecurity } from '../stores/saved.ts';

export interface SavedEndpoint extends Endpoint {
  key: number;
}

export type Access = Pick<EndpointSettings, 'login' | 'tls'>;
type Reader = Pick<Context, 'store' | 'connections'>;
type Row = Pick<SavedEndpoint, 'key' | 'name' | 'kind' | 'checkedAt' | 'answeredAt' | 'summary'> & {
  settings: string;
  problem: string | null;
};

/** An endpoint logs in as a schema registry does, so the vault keeps its secrets in the same slots. */
export const securityOf = ({ login, tls }: Access): Security =>
  Security.parse({
    registry: login?.type === 'basic' ? login : null,
    registryBearer: login?.type === 'bearer' ? login : null,
    registryTls: tls,
  });

export const accessOf = ({ registry, registryBearer, registryTls }: Security): Access => ({
  login: registryBearer
    ? { type: 'bearer', token: registryBearer.token }
    : registry && { type: 'basic', ...registry },
  tls: registryTls ?? null,
});

/** A connection's endpoints, or those of one kind, oldest first. */
export function listEndpoints(
  { store, connections }: Reader,
  connection: Pick<Connection, 'key' | 'name'>,
  kind?: EndpointKind,
): SavedEndpoint[] {
  const rows = store.all<Row>(
    `SELECT id AS key, name, kind, settings, checked_at AS checkedAt, answered_at AS answeredAt, summary, problem
     FROM endpoints WHERE connection = @connection AND kind = coalesce(@kind, kind) ORDER BY id`,
    { connection: connection.key, kind: kind ?? null },
  );
  return rows.map(({ settings, problem, ...row }) => {
    const access = JSON.parse(settings) as Access & { url: string };
    return {
      ...row,
      ...access,
      cluster: connection.name,
      state: problem ? 'failed' : row.checkedAt ? 'ok' : 'never',
      problem: fromJson<Problem>(problem),
      missingSecret: connections.vault.missing(securityOf(access)).length > 0,
    };
  });
}

export function chooseEndpoint(reader: Reader, connection: Connection, name: string): SavedEndpoint {
  const all = listEndpoints(reader, connection);
  return (
    all.find((each) => each.name === name) ??
    fail(
      'unknown-endpoint',
      `${connection.name} has no endpoint named ${name}.`,
      all.length > 0
        ? `Use one of: ${all.map((each) => each.name).join(', ')}.`
        : 'Add one: headwater endpoint add connect NAME URL',
    )
  );
}

/** Those of a connection, and of the servers beside it. */
export const securitiesOf = (reader: Reader, connection: Connection): Security[] => [
  connection.security,
  ...listEndpoints(reader, connection).map(securityOf),
  ...listStores(reader, [connection]).map(storeSecurity),
];

/** All settings on this laptop that may refer to a secret in the vault. */
export const securitiesInUse = (reader: Reader): Security[] =>
  reader.connections.list().flatMap((connection) => securitiesOf(reader, connection));

/** Saves how the last contact went: a summary of the answer, or why there was none. */
export function noteContact(
  { store, now }: Pick<Context, 'store' | 'now'>,
  { key }: SavedEndpoint,
  reply: Reply<string>,
): void {
  store.run(
    `UPDATE endpoints SET checked_at = @time, problem = @problem, summary = coalesce(@summary, summary),
       answered_at = iif(@problem IS NULL, @time, answered_at) WHERE id = @key`,
    {
      key,
      time: now(),
      summary: reply.ok ? reply.value : null,
      problem: reply.ok ? null : toJson(reply.problem),
    },
  );
}
