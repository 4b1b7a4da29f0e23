// The privileges of some roles on some tables, as the server has them now.
import type { Client } from 'pg';
import type { Grant } from '../../../../shared/contract/changes.ts';

export interface Relation {
  oid: number;
  schema: string;
  table: string;
  columns: { number: number; name: string }[];
}

export interface Schema {
  oid: number;
  name: string;
  /** Those of the roles that may use it, in whatever way. */
  users: string[];
}

/** One item of an access control list. */
export interface Held extends Grant {
  /** Of the table, or of the schema. */
  oid: number;
  /** Of the column. */
  number: number | null;
  grantor: string;
  grantable: boolean;
  /** Its grantor is the one that this login acts as. A REVOKE takes no other. */
  isOurs: boolean;
}

export interface Privileges {
  database: string;
  roles: string[];
  relations: Relation[];
  schemas: Schema[];
  held: Held[];
}

export interface Wanted {
  roles: string[];
  places: Pick<Grant, 'schema' | 'table'>[];
  /** Tables and schemas, whatever they are called now. */
  oids?: number[];
}

const KINDS = "('r', 'p', 'v', 'm', 'f')";

const RELATIONS = `
  SELECT c.oid, n.nspname AS schema, c.relname AS table,
    (SELECT coalesce(json_agg(json_build_object('number', attnum, 'name', attname) ORDER BY attnum), '[]')
     FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS columns
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  WHERE c.relkind IN ${KINDS}
    AND (c.oid = ANY($3::oid[]) OR (n.nspname::text, c.relname::text) IN (SELECT * FROM unnest($1::text[], $2::text[])))`;

const SCHEMAS = `
  SELECT n.oid, nspname AS name, ARRAY(SELECT rolname::text FROM pg_roles r
    WHERE rolname::text = ANY($3::text[]) AND has_schema_privilege(r.oid, n.oid, 'USAGE')) AS users
  FROM pg_namespace n WHERE nspname::text = ANY($1::text[]) OR n.oid = ANY($2::oid[])`;

// A superuser grants in the owner's name. Anyone else does as itself, or as a role whose rights it has.
const HELD = `
  SELECT o.oid, o.schema, o.table, o.column, o.number, r.rolname AS role, a.privilege_type AS privilege,
    pg_get_userbyid(a.grantor) AS grantor, a.is_grantable AS grantable,
    CASE WHEN me.rolsuper OR me.oid = o.owner THEN a.grantor = o.owner ELSE pg_has_role(a.grantor, 'USAGE') END AS "isOurs"
  FROM (
    SELECT c.oid, nspname AS schema, relname AS table, NULL::name AS column, NULL::int AS number, relowner AS owner,
      coalesce(relacl, acldefault('r', relowner)) AS acl
    FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = ANY($1::oid[])
    UNION ALL SELECT c.oid, nspname, relname, attname, attnum, relowner, attacl
    FROM pg_attribute JOIN pg_class c ON c.oid = attrelid JOIN pg_namespace n ON n.oid = relnamespace
    WHERE c.oid = ANY($1::oid[]) AND attacl IS NOT NULL AND NOT attisdropped
    UNION ALL SELECT oid, nspname, NULL, NULL, NULL, nspowner, coalesce(nspacl, acldefault('n', nspowner))
    FROM pg_namespace WHERE oid = ANY($2::oid[])
  ) o, aclexplode(o.acl) a JOIN pg_roles r ON r.oid = a.grantee, pg_roles me
  WHERE me.rolname = current_user AND r.rolname::text = ANY($3::text[])`;

export async function readPrivileges(
  client: Client,
  { roles, places, oids = [] }: Wanted,
): Promise<Privileges> {
  const ask = async <Row extends object>(sql: string, ...values: unknown[]) =>
    (await client.query<Row>(sql, values)).rows;
  const names = places.map(({ schema }) => schema);
  const [server] = await ask<Pick<Privileges, 'database' | 'roles'>>(
    `SELECT current_database() AS database,
       ARRAY(SELECT rolname::text FROM pg_roles WHERE rolname::text = ANY($1::text[])) AS roles`,
    roles,
  );
  const relations = await ask<Relation>(
    RELATIONS,
    names,
    places.map(({ table }) => table),
    oids,
  );
  const schemas = await ask<Schema>(
    SCHEMAS,
    [...new Set([...names, ...relations.map(({ schema }) => schema)])],
    oids,
    roles,
  );
  const [tableOids, schemaOids] = [relations, schemas].map((some) => some.map(({ oid }) => oid));
  const held = await ask<Held>(HELD, tableOids, schemaOids, roles);
  return { database: server?.database ?? '', roles: server?.roles ?? [], relations, schemas, held };
}

/** The tables of a schema on which a role has a privilege, in whatever way. All of them need USAGE on it. */
export async function tablesOpenTo(client: Client, { role, schema }: Grant): Promise<string[]> {
  const { rows } = await client.query<{ name: string }>(
    `SELECT relname AS name FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace, pg_roles r
     WHERE nspname::text = $1 AND rolname::text = $2 AND relkind IN ${KINDS}
       AND (has_any_column_privilege(r.oid, c.oid, 'SELECT, INSERT, UPDATE') OR has_table_privilege(r.oid, c.oid, 'DELETE'))
     ORDER BY 1`,
    [schema, role],
  );
  return rows.map(({ name }) => name);
}

type OnColumn = Pick<Held, 'role' | 'privilege' | 'oid' | 'number'>;

/** Those that hold in effect: also through the table, a membership or PUBLIC. */
export async function inEffect<Asked extends OnColumn>(client: Client, asked: Asked[]): Promise<Asked[]> {
  const { rows } = await client.query<{ holds: boolean }>(
    `SELECT has_column_privilege(role, oid, number, privilege) AS holds
     FROM unnest($1::name[], $2::oid[], $3::smallint[], $4::text[]) WITH ORDINALITY AS a (role, oid, number, privilege, place)
     ORDER BY place`,
    (['role', 'oid', 'number', 'privilege'] as const).map((key) => asked.map((each) => each[key])),
  );
  return asked.filter((_, at) => rows[at]?.holds);
}
