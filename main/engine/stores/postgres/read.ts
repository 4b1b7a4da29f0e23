import type { Client } from 'pg';
import type { DatasetType, StoreSchema } from '../../../../shared/contract/stores.ts';
import { childPath } from '../../../../shared/metadata/field-paths.ts';
import { formatSome, plural } from '../../../../shared/format.ts';
import { columnId, joinNames, tableId } from '../../../../shared/store-ids.ts';
import type { Context } from '../../context.ts';
import type { Sighting } from '../../evidence/sightings.ts';
import { feeds, sumOf, type Catalog, type FoundDataset } from '../catalog.ts';
import type { Reachable } from '../secrets.ts';
import { inTransaction } from './client.ts';
import * as sql from './queries.ts';
import { PUBLIC, type Role } from './readers.ts';
import { traceView } from './view-columns.ts';

const TYPES: Record<sql.RelationRow['kind'], DatasetType> = {
  r: 'table',
  p: 'partitioned-table',
  v: 'view',
  m: 'materialized-view',
  f: 'foreign-table',
};

type Relation = sql.RelationRow & { id: string; columns: sql.ColumnRow[] };
type RoleRow = Omit<Role, 'connect'> & { inherits: boolean };

async function ask(client: Client) {
  const rowsOf = async <Row extends object>(text: string) => (await client.query<Row>(text)).rows;
  return {
    servers: await rowsOf<sql.ServerRow>(sql.SERVER),
    schemas: await rowsOf<Omit<StoreSchema, 'tables'>>(sql.SCHEMAS),
    relations: await rowsOf<sql.RelationRow>(sql.RELATIONS),
    columns: await rowsOf<sql.ColumnRow>(sql.COLUMNS),
    roles: await rowsOf<RoleRow>(sql.ROLES),
    views: await rowsOf<sql.ViewRow>(sql.VIEWS),
    isEncrypted: 'encrypted' in client.connection.stream,
  };
}

function toDataset(table: Relation, partitions: Map<number | null, Relation[]>): FoundDataset {
  const { id, schema, relation, comment, owner, select, usage, rowSecurity } = table;
  const total = (each: Relation, figure: 'rows' | 'bytes'): number | null =>
    each.kind === 'p'
      ? sumOf((partitions.get(each.oid) ?? []).map((part) => total(part, figure)))
      : each[figure];
  return {
    id,
    facts: {
      type: table.parent === null ? TYPES[table.kind] : 'partition',
      label: joinNames(schema, relation),
      schema,
      relation,
      comment,
      rows: total(table, 'rows'),
      sizeBytes: total(table, 'bytes'),
      ownerRole: owner,
      rowSecurity: rowSecurity !== 'off',
    },
    fields: table.columns.map(({ relation, number, select, generated, ...column }) => ({
      path: childPath('', column.name),
      ...column,
    })),
    grants: {
      owner,
      select,
      usage,
      rowSecurity,
      columns: table.columns.flatMap((each) =>
        each.select?.length ? [[childPath('', each.name), each.select]] : [],
      ),
    },
  };
}

function viewLineage({ oid, tree, uses }: sql.ViewRow, byOid: Map<number, Relation>) {
  const view = byOid.get(oid);
  const traced = traceView(tree);
  const lineage: Sighting[] = [];
  const isComplete = traced !== null && !traced.callsOwnFunction;
  if (!view) return { lineage, unclear: [] };
  const detail: Sighting['detail'] = isComplete
    ? { fields: 'listed' }
    : { unknown: traced ? 'a function in the view' : "the view's query" };
  for (const used of uses) {
    const table = byOid.get(used);
    if (table) lineage.push(feeds(table.id, view.id, detail));
  }
  for (const made of view.columns) {
    for (const [relation, number] of traced?.columns.get(made.number) ?? []) {
      const { id = '', columns = [] } = byOid.get(relation) ?? {};
      for (const { name } of columns.filter((each) => number === 0 || each.number === number))
        lineage.push(feeds(columnId(id, name), columnId(view.id, made.name)));
    }
  }
  return { lineage, unclear: isComplete ? [] : [joinNames(view.schema, view.relation)] };
}

/** A generated column is made from its neighbours, and a parent shows its children's rows. */
function tableLineage({ id, columns, inherits }: Relation, byOid: Map<number, Relation>): Sighting[] {
  const generated = columns.flatMap((made) => {
    const used = [...(made.generated ?? '').matchAll(/:varattno (\d+)/g)].map(([, number]) => Number(number));
    return columns
      .filter(({ number }) => used.includes(number))
      .map(({ name }) => feeds(columnId(id, name), columnId(id, made.name)));
  });
  const inherited = inherits
    .flatMap((oid) => byOid.get(oid) ?? [])
    .flatMap((parent) => [
      feeds(id, parent.id, { fields: 'listed' }),
      ...parent.columns.map(({ name }) => feeds(columnId(id, name), columnId(parent.id, name))),
    ]);
  return [...generated, ...inherited];
}

function toRoles(rows: RoleRow[], { owner, connect }: sql.ServerRow): Role[] {
  const everyone = {
    name: PUBLIC,
    canLogin: false,
    superuser: false,
    bypassesRowSecurity: false,
    inherits: true,
    memberOf: [],
  };
  return [everyone, ...rows].map(({ inherits, memberOf, ...role }) => ({
    ...role,
    connect: connect.includes(role.name),
    memberOf:
      role.name === owner
        ? [...memberOf, { role: 'pg_database_owner', inherit: inherits, set: true }]
        : memberOf,
  }));
}

export async function readPostgres(
  context: Context,
  store: Reachable,
  signal: AbortSignal,
): Promise<Catalog> {
  const found = await inTransaction(context, store, { write: false, signal }, ask);
  const [server] = found.servers as [sql.ServerRow];
  const columnsOf = Map.groupBy(found.columns, ({ relation }) => relation);
  const relations = found.relations.map((row) => ({
    ...row,
    id: tableId(store.name, server.database, row.schema, row.relation),
    columns: columnsOf.get(row.oid) ?? [],
  }));
  const byOid = new Map(relations.map((each) => [each.oid, each]));
  const partitions = Map.groupBy(relations, ({ parent }) => parent);
  const bySchema = Map.groupBy(relations, ({ schema }) => schema);
  const views = found.views.map((view) => viewLineage(view, byOid));
  const unclear = views.flatMap((each) => each.unclear);
  const transport = !found.isEncrypted
    ? 'not encrypted'
    : (store.tls?.verify ?? 'none') === 'none'
      ? 'TLS, certificate unchecked'
      : 'TLS';
  return {
    summary: `PostgreSQL ${server.version.split(' ')[0]} (${transport}), ${plural(relations.length - views.length, 'table')}, ${plural(views.length, 'view')}`,
    gaps:
      unclear.length === 0
        ? []
        : [
            `The lineage of ${formatSome(unclear)} may be incomplete: a function or another part of the query cannot be followed.`,
          ],
    datasets: relations.map((each) => toDataset(each, partitions)),
    schemas: found.schemas.map((each) => ({ ...each, tables: bySchema.get(each.name)?.length ?? 0 })),
    roles: toRoles(found.roles, server),
    lineage: [
      ...views.flatMap(({ lineage }) => lineage),
      ...relations.flatMap((table) => tableLineage(table, byOid)),
      ...relations.flatMap((whole) =>
        (partitions.get(whole.oid) ?? []).map((part) => feeds(whole.id, part.id, { fields: 'same' })),
      ),
    ],
  };
}
