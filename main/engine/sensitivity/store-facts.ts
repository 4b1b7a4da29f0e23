// What the catalogs of PostgreSQL and OpenSearch add to the lineage.
import type { Evidence } from '../../../shared/contract/lineage.ts';
import type { StoreReader } from '../../../shared/contract/stores.ts';
import { encodeName, namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';
import { cachedDatasets, readerLookup, type CachedDataset } from '../stores/cached.ts';
import type { Link } from './cross.ts';
import { bare } from './paths.ts';
import { isTopic } from './places.ts';

export interface Reading {
  /** An application, or a group, a principal or a role that none claims. */
  id: string;
  /** The strongest evidence that it reads. Null if it only may. */
  use: Pick<Evidence, 'grade' | 'source'> | null;
  /** The principals or the role that may read, by id and name. */
  grants: { id: string; name: string }[];
  /** Null for every field. */
  columns: string[] | null;
  /** It owns the table or the server. */
  inherent: boolean;
}

export interface StoreFacts {
  catalogued: Map<string, CachedDataset>;
  spellerOf: (dataset: string) => Link['spell'];
  /** Null if its grants are not known. */
  rolesOn(dataset: string): Reading[] | null;
}

const HAS_COLUMNS = /^(postgres|mysql|sqlserver|oracle|jdbc):/;

const roleId = (store: string, role: string): string => `${namedId('role', store)}/${encodeName(role)}`;

/** A grant to a group of roles is one reader, and what everyone may read is said once. */
function toReadings(store: string, readers: StoreReader[]): Reading[] {
  const own = readers.filter(
    ({ role, via, through }) => role === 'public' || (via !== 'public' && through !== 'public'),
  );
  const columnsOf = new Map(own.map(({ role, columns }) => [role, String(columns)]));
  const holderOf = ({ role, via, through, columns }: StoreReader) =>
    via.endsWith('grant') && through !== null && columnsOf.get(through) === String(columns) ? through : role;
  return [...Map.groupBy(own, holderOf)].map(([holder, members]) => ({
    id: roleId(store, holder),
    use: null,
    grants: members.map(({ role }) => ({
      id: roleId(store, role),
      name: role === 'public' ? 'PUBLIC' : role,
    })),
    columns: members[0]?.columns ?? null,
    inherent: members.every(({ via }) => via === 'superuser' || via === 'owner'),
  }));
}

export function loadStoreFacts(store: Store, connections: Connection[]): StoreFacts {
  const catalogued = new Map(cachedDatasets({ store }, connections).map((each) => [each.id, each]));
  const readersOf = readerLookup({ store });
  function columnOf(table: string, path: string): string | null {
    const [name = ''] = bare(path).split('.');
    const columns = catalogued.get(table)?.fields.map((field) => field.path);
    if (!columns || columns.includes(name)) return name;
    // A sink that does not quote names gets them in lower case.
    return columns.find((column) => column.toLowerCase() === name.toLowerCase()) ?? null;
  }
  return {
    catalogued,
    spellerOf: (dataset) => (path) =>
      isTopic(dataset) ? path : HAS_COLUMNS.test(dataset) ? columnOf(dataset, path) : bare(path),
    rolesOn(dataset) {
      const [table, readers] = [catalogued.get(dataset), readersOf(dataset)];
      return table && readers ? toReadings(table.store, readers) : null;
    },
  };
}

/** From `STORE/NAME`. A role that the store's catalog lacks is a typo. */
export function findRole(store: Store, typed: string): string {
  const [, server = '', role = ''] = /^([^/]*)\/?(.*)$/s.exec(typed) ?? [];
  const known = store
    .all<{ name: string }>(
      `SELECT each.value ->> 'name' AS name FROM stores s JOIN cache_store_roles r ON r.store = s.id, json_each(r.roles) each
       WHERE s.name = @server`,
      { server },
    )
    .find(({ name }) => name === (role === 'PUBLIC' ? 'public' : role));
  if (!known)
    fail(
      'not-found',
      `No store has the role ${typed}.`,
      'Write it as role:STORE/NAME. `headwater leaks` names the roles.',
    );
  return roleId(server, known.name);
}
