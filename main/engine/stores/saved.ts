import type { Security } from '../../../shared/contract/clusters.ts';
import type { DataStore, StoreKind, StoreSettings } from '../../../shared/contract/stores.ts';
import { fail, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { instanceAt } from '../evidence/datasets.ts';
import { fromJson } from '../store/store.ts';
import { databaseOf } from './address.ts';

export interface SavedStore extends DataStore {
  key: number;
}

export type StoreAccess = Omit<StoreSettings, 'name'>;
type Reader = Pick<Context, 'store' | 'connections'>;
type Row = Pick<
  SavedStore,
  'key' | 'id' | 'name' | 'kind' | 'cluster' | 'checkedAt' | 'syncedAt' | 'summary'
> &
  Record<'settings' | 'gaps', string> & { connection: number; problem: string | null };

/** A store's secrets take the vault's slots for a schema registry, as an endpoint's do. */
export const storeSecurity = ({ login, tls }: StoreAccess): Security => ({
  tls: null,
  sasl: null,
  registry: login?.type === 'basic' && login.password ? { username: '', password: login.password } : null,
  registryBearer: login && login.type !== 'basic' ? { token: login.token } : null,
  registryTls: tls,
});

/** The stores beside these connections, or all, by name. */
export function listStores({ store, connections }: Reader, beside?: Pick<Connection, 'key'>[]): SavedStore[] {
  const rows = store.all<Row>(
    `SELECT s.id AS key, s.subject AS id, s.name, s.kind, s.connection, c.name AS cluster, s.settings, s.summary, s.gaps,
       s.checked_at AS checkedAt, s.synced_at AS syncedAt, s.problem
     FROM stores s JOIN connections c ON c.id = s.connection ORDER BY s.name`,
  );
  return rows.flatMap(({ connection, settings, gaps, problem, ...row }): SavedStore[] => {
    if (beside && !beside.some(({ key }) => key === connection)) return [];
    const access = JSON.parse(settings) as StoreAccess;
    return [
      {
        ...row,
        ...access,
        state: problem ? 'failed' : row.checkedAt ? 'ok' : 'never',
        gaps: JSON.parse(gaps) as string[],
        problem: fromJson<Problem>(problem),
        missingSecret: connections.vault.missing(storeSecurity(access)).length > 0,
      },
    ];
  });
}

export const toDataStore = ({ key, ...saved }: SavedStore): DataStore => saved;

export function chooseStore(reader: Reader, name: string, cluster?: string): SavedStore {
  const all = listStores(reader, reader.connections.select(cluster));
  return (
    all.find((each) => each.name === name) ??
    fail(
      'unknown-store',
      `There is no store named ${name}${cluster ? ` beside ${cluster}` : ''}.`,
      all.length > 0
        ? `Use one of: ${all.map((each) => each.name).join(', ')}.`
        : 'Add one: headwater store add NAME URL',
    )
  );
}

function serverOf(kind: StoreKind, address: string): string {
  const url = URL.parse(/^\w+:\/\//.test(address) ? address : `${kind}://${address}`);
  if (!url) return address;
  const host = /^(127\.0\.0\.1|\[::1\])$/.test(url.hostname) ? 'localhost' : url.hostname;
  const port = url.port || { 'http:': 80, 'https:': 443 }[url.protocol];
  return instanceAt(kind, port ? `${host}:${port}` : host);
}

/**
 * Reads once, and then gives the declared name of the store at an address: `host`, `host:port`, a URL, or a list
 * of those. Null if there is none, or more than one.
 */
export function storeFinder(reader: Reader, beside?: Pick<Connection, 'key'>[]) {
  const known = listStores(reader, beside).map(({ name, kind, url }) => ({
    name,
    kind,
    server: serverOf(kind, url),
    database: kind === 'postgres' ? databaseOf(url) : null,
  }));
  return (scheme: string, addresses: string, database?: string): string | null => {
    const [match, ...others] = known.filter(
      (each) =>
        each.kind === scheme.replace('opensearch', 'elasticsearch') &&
        addresses.split(',').some((address) => serverOf(each.kind, address.trim()) === each.server) &&
        (!database || each.database === null || each.database === database),
    );
    return match && others.length === 0 ? match.name : null;
  };
}
