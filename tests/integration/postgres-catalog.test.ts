import { afterAll, beforeAll, expect, test } from 'vitest';
import { canonicalId } from '../../shared/ids.ts';
import { typedName } from '../../main/cli/columns.ts';
import { openCli } from '../support/cli.ts';
import { laptopWithStore } from '../support/store-laptop.ts';
import { startPostgres, type TestPostgres } from '../support/stores.ts';

let pg: TestPostgres;
beforeAll(async () => {
  pg = await startPostgres();
  await pg.psql(
    "CREATE ROLE nobody LOGIN PASSWORD 'n'; ALTER SYSTEM SET autovacuum = off; SELECT pg_reload_conf()",
  );
});
afterAll(() => pg?.stop());

/** Read by a login that was granted nothing. */
async function catalogOf(database: string, sql: string) {
  await pg.psql(`CREATE DATABASE ${database}`);
  const psql = (text: string) => pg.psql(text, { database });
  await psql(sql);
  const laptop = await laptopWithStore({
    name: 'db',
    url: pg.url({ user: 'nobody', password: 'n', database }),
  });
  expect(laptop.first.problem).toBeNull();
  return { ...laptop, psql };
}

test('each kind of relation is found with its columns, and a figure that the server lacks is unknown', async () => {
  const { call, detail, psql, feeds } = await catalogOf(
    'kinds',
    `CREATE TABLE people (id int PRIMARY KEY, gone int, email varchar(80) NOT NULL, tags text[]);
     ALTER TABLE people DROP gone; COMMENT ON TABLE people IS 'Who'; COMMENT ON COLUMN people.email IS 'Where';
     INSERT INTO people SELECT n, 'a' FROM generate_series(1, 5000) n;
     CREATE TABLE events (n int) PARTITION BY RANGE (n);
     CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (10);
     CREATE TABLE events_2 PARTITION OF events DEFAULT; INSERT INTO events SELECT generate_series(0, 24);
     CREATE TABLE empty (); CREATE VIEW v AS SELECT 1 AS one; CREATE MATERIALIZED VIEW m AS SELECT 1 AS one;
     ANALYZE; CREATE TABLE fresh AS SELECT 1 AS one; CREATE SEQUENCE not_listed`,
  );
  const listed = await call('datasets.list', {});
  expect(listed.map(({ label, type, rows }) => `${label} ${type} ${rows}`)).toEqual([
    'public.empty table 0',
    'public.events partitioned-table 25',
    'public.events_1 partition 10',
    'public.events_2 partition 15',
    'public.fresh table null',
    'public.m materialized-view 1',
    'public.people table 5000',
    'public.v view null',
  ]);
  const { dataset, fields } = await detail('table:public.people');
  expect(dataset).toMatchObject({
    id: 'postgres://db/kinds.public.people',
    comment: 'Who',
    ownerRole: 'postgres',
  });
  expect(dataset!.sizeBytes! / Number(await psql("SELECT pg_total_relation_size('people')"))).toBeCloseTo(
    1,
    0,
  );
  expect(fields).toMatchObject([
    { name: 'id', type: 'integer', primaryKey: true, nullable: false },
    { name: 'email', type: 'character varying(80)', primaryKey: false, nullable: false, comment: 'Where' },
    { name: 'tags', type: 'text[]', nullable: true },
  ]);
  expect(await call('stores.schemas', { name: 'db' })).toMatchObject([
    { name: 'public', tables: 8, comment: 'standard public schema' },
  ]);
  expect(feeds()).toContainEqual({ from: 'events', to: 'events_2', detail: { fields: 'same' } });
});

test('odd names get distinct ids, and each can be typed as it is listed', async () => {
  const { call, detail } = await catalogOf(
    'odd',
    `CREATE SCHEMA a; CREATE SCHEMA "a.b"; CREATE TABLE a."b.c" (); CREATE TABLE "a.b".c (); CREATE TABLE a.b ();
     CREATE TABLE a."B" (); CREATE TABLE a."""b""" (); CREATE TABLE a."b%2Ec" (); CREATE TABLE a."x/y" (); CREATE TABLE a."order#1" ();
     CREATE TABLE a."Größe 表" ("a.b" int, a int, "A" int, "a[]" int, "a#b" int, "q""" int, "50%" int, "é" int)`,
  );
  const { fields } = await detail('table:db/a.Größe 表');
  const found = [
    ...(await call('datasets.list', {})),
    ...fields.map((each) => ({ ...each, kind: 'field', cluster: 'test' })),
  ];
  expect(new Set(found.map(({ id }) => id)).size).toBe(9 + 8);
  for (const each of found) {
    expect(canonicalId(each.id)).toBe(each.id);
    expect(await call('entities.get', { entity: typedName(each) })).toMatchObject({
      id: each.id,
      visible: true,
    });
  }
});

test("who may read each column is what the server's own checks say", async () => {
  const { call, detail, psql } = await catalogOf(
    'rights',
    `CREATE ROLE staff; CREATE ROLE leads IN ROLE staff; CREATE ROLE ana LOGIN IN ROLE leads; CREATE ROLE admins SUPERUSER;
     CREATE ROLE bo LOGIN NOINHERIT IN ROLE staff; CREATE ROLE cy LOGIN IN ROLE pg_read_all_data; CREATE ROLE di LOGIN;
     CREATE ROLE ed LOGIN IN ROLE admins; CREATE ROLE keeper; CREATE ROLE flo LOGIN IN ROLE keeper; CREATE ROLE gus LOGIN;
     REVOKE CONNECT ON DATABASE rights FROM PUBLIC; GRANT CONNECT ON DATABASE rights TO nobody, staff, bo, cy, di, ed, flo;
     CREATE SCHEMA closed; GRANT USAGE ON SCHEMA closed TO leads;
     CREATE TABLE t (a int, b int, c int); GRANT SELECT ON t TO staff, gus; GRANT SELECT (a) ON t TO di; GRANT INSERT ON t TO di;
     GRANT SELECT (b) ON t TO PUBLIC; CREATE TABLE open (a int); GRANT SELECT ON open TO PUBLIC;
     CREATE TABLE closed.t (a int); GRANT SELECT ON closed.t TO staff, di;
     CREATE TABLE guarded (a int); ALTER TABLE guarded OWNER TO keeper; ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
     GRANT SELECT ON guarded TO ana`,
  );
  const judged = await psql(
    `SELECT DISTINCT n.nspname || '.' || c.relname, a.attname, r.rolname
     FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace JOIN pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0,
       pg_roles r JOIN pg_roles acting ON pg_has_role(r.oid, acting.oid, 'MEMBER')
     WHERE n.nspname IN ('public', 'closed') AND r.rolname !~ '^pg_'
       AND has_column_privilege(acting.oid, c.oid, a.attnum, 'SELECT') AND has_schema_privilege(acting.oid, n.oid, 'USAGE')
       AND (NOT r.rolcanlogin OR has_database_privilege(r.oid, 'rights', 'CONNECT'))`,
  );
  const said: string[] = [];
  for (const { id, label } of await call('datasets.list', {}))
    for (const column of (await detail(id)).fields)
      for (const { role, lacks } of (await detail(column.id)).readers!)
        if (!lacks && role !== 'public') said.push(`${label}|${column.name}|${role}`);
  expect(said.sort()).toEqual(judged.sort());

  const readersOf = async (table: string) =>
    Object.fromEntries((await detail(`table:db/${table}`)).readers!.map((each) => [each.role, each]));
  expect(await readersOf('public.t')).toMatchObject({
    ana: { via: 'grant', through: 'staff', needsSetRole: false, columns: null },
    bo: { via: 'grant', through: 'staff', needsSetRole: true },
    cy: { via: 'read-all' },
    di: { via: 'column-grant', columns: ['a', 'b'] },
    ed: { via: 'superuser', through: 'admins', needsSetRole: true },
    gus: { lacks: 'CONNECT' },
    public: { columns: ['b'] },
  });
  expect((await readersOf('closed.t')).di?.lacks).toBe('USAGE');
  const guarded = await readersOf('guarded');
  for (const role of ['ana', 'cy', 'flo', 'postgres'])
    expect(await psql(`SET ROLE ${role}; SELECT row_security_active('guarded')`)).toEqual([
      guarded[role]?.rowsFiltered ? 't' : 'f',
    ]);
  expect(await detail('table:db/t').catch(String)).toContain('More than one table');
});

test("a view's column is fed by the columns that make it, and not by those that only filter", async () => {
  const views: Record<string, [query: string, made: string]> = {
    plain: ["SELECT email AS x, id FROM p WHERE ssn <> ':a (b} \\'", 'p#email>x p#id>id'],
    mixed: [
      'SELECT lower(email) || ssn AS ":x {y", \'k\' AS k FROM p ORDER BY id',
      'p#email>:x {y p#ssn>:x {y',
    ],
    joined: ['SELECT id, total FROM p FULL JOIN o USING (id)', 'o#id>id o#total>total p#id>id'],
    grouped: [
      'SELECT ssn, sum(total) AS s, count(*) FROM p JOIN o ON p.id = o.id GROUP BY ssn',
      'o#total>s p#ssn>ssn',
    ],
    nested: ['WITH c AS (SELECT ssn AS s, id FROM p) SELECT x FROM (SELECT s AS x, id FROM c) q', 'p#ssn>x'],
    united: [
      'SELECT email FROM p UNION ALL SELECT total::text FROM o UNION SELECT ssn FROM p',
      'o#total>email p#email>email p#ssn>email',
    ],
    scalar: ['SELECT (SELECT email || total FROM p WHERE p.id = o.id) AS x FROM o', 'o#total>x p#email>x'],
    whole: ['SELECT to_json(o) AS x FROM o', 'o#id>x o#total>x'],
    spread: ["SELECT part FROM p, regexp_split_to_table(email, '@') part", 'p#email>part'],
    looped: [
      'WITH RECURSIVE r(x) AS (SELECT email FROM p UNION SELECT x || ssn FROM r, p) SELECT x FROM r',
      'p#email>x p#ssn>x',
    ],
    counted: [
      "SELECT count(ssn) AS n, string_agg(email, ',' ORDER BY ssn) FILTER (WHERE id > 0) AS x FROM p",
      'p#email>x',
    ],
    upper: ['SELECT x FROM plain', 'plain#x>x'],
    called: ['SELECT secret_of(id) AS x FROM o', 'o#id>x'],
  };
  const { feeds, first, psql, refresh, call } = await catalogOf(
    'views',
    `CREATE TABLE p (gone int, id int, email text, ssn text); ALTER TABLE p DROP gone; CREATE TABLE o (id int, total int);
     CREATE TABLE base (a text); CREATE TABLE heir (b text GENERATED ALWAYS AS (lower(a)) STORED) INHERITS (base);
     CREATE FUNCTION secret_of(int) RETURNS text LANGUAGE sql AS 'SELECT ssn FROM p WHERE id = $1';
     ${Object.entries(views)
       .map(([name, [query]]) => `CREATE VIEW ${name} AS ${query}`)
       .join(';')}`,
  );
  const edges = feeds();
  for (const [name, [, made]] of Object.entries(views)) {
    const into = edges.filter(({ to }) => to.startsWith(`${name}#`));
    expect(
      into
        .map(({ from, to }) => `${from}>${to.slice(name.length + 1)}`)
        .sort()
        .join(' '),
      name,
    ).toBe(made);
  }
  expect(edges.flatMap(({ from, to }) => (from === 'heir#a' ? to : [])).sort()).toEqual(['base#a', 'heir#b']);
  expect(edges).toContainEqual({ from: 'p', to: 'plain', detail: { fields: 'listed' } });
  expect(edges.find(({ to }) => to === 'called')?.detail).toHaveProperty('unknown');
  expect(first.gaps).toEqual([expect.stringContaining('public.called')]);
  const { nodes } = await call('lineage.graph', { entity: 'table:db/upper', direction: 'upstream' });
  expect(nodes.map(({ name }) => name.replace(/^.*\./, '')).sort()).toEqual(['p', 'plain', 'upper']);

  await psql('DROP VIEW upper');
  await refresh();
  expect(feeds().filter(({ to }) => to.startsWith('upper'))).toEqual([]);
});

test('tables are searched and tagged, a typo is refused, and what people wrote outlives a table', async () => {
  const { call, set, search, refusal, psql, refresh, detail } = await catalogOf(
    'tagged',
    `CREATE TABLE customers (id int, email text); CREATE TABLE orders (id int, buyer text);
     COMMENT ON COLUMN orders.buyer IS 'An Email address'; CREATE VIEW mails AS SELECT email AS x FROM customers`,
  );
  await set('table:db/public.customers#email', 'tag:PII', true);
  await set('table:db/tagged.public.orders', 'owner', 'payments');
  await set('table:db/orders#id', 'description', 'Invoice number');
  await set('store:db', 'owner', 'dba');
  expect(await search('customers')).toEqual(['customers', 'db/public.customers']);
  expect(await search('email')).toEqual(['db/public.customers#email', 'db/public.orders#buyer']);
  for (const query of [
    'tag:pii',
    'customers email',
    'customers.email',
    'db/public.customers#email',
    'kind:column tag:',
  ])
    expect(await search(query), query).toEqual(['db/public.customers#email']);
  expect([
    await search('owner:payments'),
    await search('invoice'),
    await search('kind:view'),
    await search('owner:dba'),
  ]).toEqual([['db/public.orders'], ['db/public.orders#id'], ['db/public.mails'], ['db']]);
  expect(await call('datasets.list', { query: 'tag:pii' })).toMatchObject([
    { relation: 'customers', fieldTags: ['PII'] },
  ]);
  for (const entity of [
    'table:db/custmers',
    'table:db/Customers',
    'table:db/customers#emial',
    'table:bd/orders',
    'index:db/orders',
    'store:bd',
  ])
    expect((await refusal('entities.get', { entity })).code, entity).toBe('not-found');

  await psql('DROP TABLE customers CASCADE');
  await refresh();
  expect(await search('tag:PII')).toEqual(['db/public.customers#email (gone)']);
  expect(await detail('table:db/customers')).toMatchObject({
    dataset: null,
    fields: [{ tags: ['PII'], present: false }],
  });
  await psql('CREATE TABLE customers (email text)');
  await refresh();
  expect(await search('tag:PII')).toEqual(['db/public.customers#email']);
});

test('the CLI adds, lists, shows and removes a store', async () => {
  const { dataDir, call } = await catalogOf('cli', 'CREATE TABLE customers (email text)');
  await call('stores.remove', { name: 'db' });
  const cli = openCli(dataDir, { SECRET: 'n', HEADWATER_KEYCHAIN: 'off' });
  const url = `postgres://nobody@${pg.host}:${pg.port}/cli`;
  expect(await cli.run('store', 'add', 'shop', url)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('wants a password'),
  });
  expect(await cli.json('store', 'update', 'shop', '--password-env', 'SECRET')).toMatchObject([
    { state: 'ok' },
  ]);
  await cli.json('tag', 'table:shop/public.customers#email', 'PII');
  expect((await cli.run('tables')).stdout).toMatch(/table:shop\/public.customers +table +1 +unknown .* PII/);
  expect((await cli.run('show', 'table:shop/customers')).stdout).toMatch(
    /email +text +PII[^]*postgres +yes +Superuser/,
  );
  await cli.json('store', 'remove', 'shop');
  expect(await cli.json('search', 'tag:PII')).toMatchObject([
    { id: 'postgres://shop/cli.public.customers#email' },
  ]);
});
