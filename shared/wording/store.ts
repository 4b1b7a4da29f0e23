import type { DatasetFacts, DatasetType, DataStore, StoreKind, StoreReader } from '../contract/stores.ts';
import { formatCount } from '../format.ts';
import { readablePath } from '../store-ids.ts';

export const STORE_LABELS: Record<StoreKind, string> = {
  postgres: 'PostgreSQL',
  elasticsearch: 'Elasticsearch or OpenSearch',
};

export const describeType = (type: DatasetType): string => type.replace('-', ' ');

/** It holds no data of its own, so it has no figures to know. */
export const isVirtual = ({ type }: Pick<DatasetFacts, 'type'>): boolean =>
  type === 'view' || type === 'alias' || type === 'foreign-table';

/** PostgreSQL's figures are those of its last VACUUM or ANALYZE. */
export const formatRows = (rows: number, { schema }: Pick<DatasetFacts, 'schema'>): string =>
  `${schema === null ? '' : '~'}${formatCount(rows)}`;

export function describeStoreLogin({ login }: Pick<DataStore, 'login'>): string {
  if (!login) return 'No login';
  if (login.type === 'basic') return login.username;
  return login.type === 'bearer' ? 'Bearer token' : 'API key';
}

export const describeRole = ({ role }: Pick<StoreReader, 'role'>): string =>
  role === 'public' ? 'PUBLIC (every role)' : role;

const RIGHTS: Record<StoreReader['via'], string> = {
  superuser: 'Superuser',
  owner: 'Owner',
  grant: 'SELECT',
  'read-all': 'Member of pg_read_all_data',
  public: 'SELECT granted to PUBLIC',
  'column-grant': 'SELECT on columns',
};

/** Such as "SELECT, through analysts". */
export function describeRight({ via, through, needsSetRole }: StoreReader): string {
  const isSaid = through === null || via === 'public' || via === 'read-all';
  const holder = !isSaid && `through ${through === 'public' ? 'PUBLIC' : through}`;
  return [RIGHTS[via], holder, needsSetRole && 'after SET ROLE'].filter(Boolean).join(', ');
}

export function describeReach({ columns, rowsFiltered, lacks }: StoreReader): string {
  if (lacks) return `Nothing: lacks ${lacks} on the ${lacks === 'USAGE' ? 'schema' : 'database'}`;
  const what = columns ? `Only ${columns.map(readablePath).join(', ')}` : 'All columns';
  return rowsFiltered ? `${what}; rows limited by policy` : what;
}
