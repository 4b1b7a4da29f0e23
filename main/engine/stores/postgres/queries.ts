// Everything here reads pg_catalog, which any role may, and takes no lock on a table.
const IN_USER_SCHEMA = "n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'";
const RELATIONS_SHOWN = `pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND ${IN_USER_SCHEMA}`;

const grantees = (acl: string, privilege: string) =>
  `ARRAY(SELECT DISTINCT CASE g.grantee WHEN 0 THEN 'public' ELSE pg_get_userbyid(g.grantee)::text END
     FROM aclexplode(${acl}) g WHERE g.privilege_type = '${privilege}' ORDER BY 1)`;

export interface ServerRow {
  version: string;
  database: string;
  owner: string;
  connect: string[];
}
export const SERVER = `SELECT current_setting('server_version') AS version, datname AS database,
    pg_get_userbyid(datdba) AS owner, ${grantees("coalesce(datacl, acldefault('d', datdba))", 'CONNECT')} AS connect
  FROM pg_database WHERE datname = current_database()`;

export const SCHEMAS = `SELECT n.nspname AS name, pg_get_userbyid(n.nspowner) AS "ownerRole",
    obj_description(n.oid, 'pg_namespace') AS comment
  FROM pg_namespace n WHERE ${IN_USER_SCHEMA} ORDER BY 1`;

export interface RelationRow {
  oid: number;
  schema: string;
  relation: string;
  kind: 'r' | 'p' | 'v' | 'm' | 'f';
  parent: number | null;
  /** The tables that show its rows through INHERITS. */
  inherits: number[];
  comment: string | null;
  rows: number | null;
  bytes: number | null;
  owner: string;
  select: string[];
  usage: string[];
  rowSecurity: 'off' | 'on' | 'forced';
}
/** Before the first VACUUM or ANALYZE, reltuples is -1, or up to PostgreSQL 13 is 0 with no pages. */
const MEASURED = `c.relkind IN ('r', 'm') AND c.reltuples >= 0
  AND (c.relpages > 0 OR current_setting('server_version_num')::int >= 140000)`;
export const RELATIONS = `SELECT c.oid, n.nspname AS schema, c.relname AS relation, c.relkind AS kind,
    (SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid AND c.relispartition) AS parent, d.description AS comment,
    ARRAY(SELECT inhparent FROM pg_inherits WHERE inhrelid = c.oid AND NOT c.relispartition) AS inherits,
    CASE WHEN ${MEASURED} THEN round(c.reltuples::float8) END AS rows,
    CASE WHEN ${MEASURED} THEN current_setting('block_size')::float8 * (c.relpages::float8
      + coalesce((SELECT relpages FROM pg_class WHERE oid = c.reltoastrelid), 0)
      + (SELECT coalesce(sum(x.relpages), 0) FROM pg_index i JOIN pg_class x ON x.oid = i.indexrelid WHERE i.indrelid = c.oid))
    END AS bytes,
    pg_get_userbyid(c.relowner) AS owner,
    ${grantees("coalesce(c.relacl, acldefault('r', c.relowner))", 'SELECT')} AS select,
    ${grantees("coalesce(n.nspacl, acldefault('n', n.nspowner))", 'USAGE')} AS usage,
    CASE WHEN NOT c.relrowsecurity THEN 'off' WHEN c.relforcerowsecurity THEN 'forced' ELSE 'on' END AS "rowSecurity"
  FROM ${RELATIONS_SHOWN}
  LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
  ORDER BY 2, 3`;

export interface ColumnRow {
  relation: number;
  number: number;
  name: string;
  type: string;
  nullable: boolean;
  primaryKey: boolean;
  comment: string | null;
  select: string[] | null;
  /** Of a generated column: its expression, as a pg_node_tree. */
  generated: string | null;
}
export const COLUMNS = `SELECT c.oid AS relation, a.attnum AS number, a.attname AS name,
    format_type(a.atttypid, a.atttypmod) AS type, NOT a.attnotnull AS nullable,
    coalesce(a.attnum = ANY (k.conkey), false) AS "primaryKey", d.description AS comment,
    CASE WHEN cardinality(a.attacl) > 0 THEN ${grantees('a.attacl', 'SELECT')} END AS select,
    (SELECT adbin::text FROM pg_attrdef WHERE adrelid = c.oid AND adnum = a.attnum AND adbin::text LIKE '%{VAR %') AS generated
  FROM ${RELATIONS_SHOWN}
  JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
  LEFT JOIN pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
  LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = a.attnum
  ORDER BY 1, 2`;

/** PostgreSQL 16 gave each membership its own options, which `to_jsonb` reads where they exist. */
export const ROLES = `SELECT r.rolname AS name, r.rolcanlogin AS "canLogin", r.rolsuper AS superuser,
    r.rolbypassrls AS "bypassesRowSecurity", r.rolinherit AS inherits,
    (SELECT coalesce(json_agg(json_build_object('role', pg_get_userbyid(m.roleid),
       'inherit', coalesce((to_jsonb(m) ->> 'inherit_option')::bool, r.rolinherit),
       'set', coalesce((to_jsonb(m) ->> 'set_option')::bool, true)) ORDER BY m.roleid), '[]')
     FROM pg_auth_members m WHERE m.member = r.oid) AS "memberOf"
  FROM pg_roles r ORDER BY 1`;

export interface ViewRow {
  oid: number;
  /** Its parsed query, as a pg_node_tree. */
  tree: string;
  /** The relations that it uses. */
  uses: number[];
}
export const VIEWS = `SELECT c.oid, w.ev_action::text AS tree,
    ARRAY(SELECT DISTINCT d.refobjid FROM pg_depend d WHERE d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
      AND d.refclassid = 'pg_class'::regclass AND d.refobjid <> c.oid) AS uses
  FROM ${RELATIONS_SHOWN} JOIN pg_rewrite w ON w.ev_class = c.oid AND w.ev_type = '1'`;
