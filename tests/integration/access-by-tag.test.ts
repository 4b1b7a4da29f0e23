import { afterAll, beforeAll, expect, test } from 'vitest';
import type { Grant } from '../../shared/contract/changes.ts';
import { columnId, tableId } from '../../shared/store-ids.ts';
import { startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { diffOf, operator } from '../support/changes.ts';
import { approvedPolicy, setTag } from '../support/policies.ts';
import { startPostgres } from '../support/stores.ts';

const PASSWORD = 'secret';
let broker: OwnBroker;
let pg: Awaited<ReturnType<typeof startPostgres>>;

beforeAll(async () => {
  [broker, pg] = await Promise.all([startOwnBroker(), startPostgres()]);
});
afterAll(() => Promise.all([broker.dispose(), pg.stop()]));

const addRoles = (...roles: string[]) =>
  roles.map((role) => `CREATE ROLE ${role} LOGIN PASSWORD '${PASSWORD}';`).join('');

/** Whether psql, as this role, may run it. */
const may = (user: string, sql: string) =>
  pg.psql(sql, { user, password: PASSWORD }).then(
    () => true,
    (error) => (/permission denied/.test(error.message) ? false : Promise.reject(error)),
  );

async function steward(username = pg.user, password = pg.password) {
  const ana = await operator({ bootstrap: [broker.bootstrap] });
  const variable = `HEADWATER_TEST_PG_${username}`;
  process.env[variable] = password;
  await ana.call('sync.run', { sample: 'none' });
  await ana.call('stores.add', {
    name: 'shop',
    url: `postgres://${pg.host}:${pg.port}/${pg.database}`,
    login: { type: 'basic', username, password: { from: 'env', variable } },
  });
  return ana;
}

const table = (schema: string, name: string) => tableId('shop', pg.database, schema, name);
const selectFor = (role: string, more = {}, tag = 'shared') =>
  ({ tag, do: 'grant-access', with: { postgres: { roles: [role], ...more } } }) as const;

test('a tag opens a table to a role and its removal closes it, whatever the names, sparing older grants', async () => {
  const [role, schema, name] = ['Bi "x"; --', 'Sa.les', 'a"; DROP TABLE t; --'];
  const [sqlRole, sqlTable] = ['"Bi ""x""; --"', '"Sa.les"."a""; DROP TABLE t; --"'];
  await pg.psql(`${addRoles(sqlRole)} CREATE SCHEMA "Sa.les"; CREATE TABLE ${sqlTable} (id int, total int);
    CREATE TABLE older (id int); GRANT SELECT ON older TO ${sqlRole}; GRANT SELECT (id) ON ${sqlTable} TO ${sqlRole}`);
  const ana = await steward();
  const ids = [table(schema, name), table('public', 'older')];
  await setTag(ana, 'shared', true, ...ids);
  const policy = await approvedPolicy(ana, selectFor(role));
  expect(await may(role, `SELECT total FROM ${sqlTable}`)).toBe(false);

  expect((await policy.apply()).flatMap(diffOf)).toEqual([
    [`SELECT ON ${sqlTable} TO ${sqlRole}`, null, 'granted'],
    [`USAGE ON SCHEMA "Sa.les" TO ${sqlRole}`, null, 'granted'],
  ]);
  expect([
    await may(role, `SELECT total FROM ${sqlTable}`),
    await may(role, `DELETE FROM ${sqlTable}`),
  ]).toEqual([true, false]);
  expect(await policy.apply()).toEqual([]);

  await setTag(ana, 'shared', false, ...ids);
  const [withdrawn] = await policy.apply();
  expect([await may(role, `SELECT total FROM ${sqlTable}`), await may(role, 'SELECT * FROM older')]).toEqual([
    false,
    true,
  ]);
  expect(await pg.psql(`SELECT has_column_privilege('${role}', '${sqlTable}', 'id', 'SELECT')`)).toEqual([
    't',
  ]);
  await ana.undo(withdrawn!);
  expect(await may(role, `SELECT total FROM ${sqlTable}`)).toBe(true);
});

test('a tagged column is withdrawn by itself, and is granted only with a person', async () => {
  await pg.psql(`${addRoles('analyst')} CREATE TABLE people (id int, "E.mail" text, phone text)`);
  const [ana, people] = [await steward(), table('public', 'people')];
  const readable = async () => {
    const columns = ['id', 'E.mail', 'phone'];
    const answers = await Promise.all(
      columns.map((column) => may('analyst', `SELECT "${column}" FROM people`)),
    );
    return columns.filter((_, at) => answers[at]);
  };
  await setTag(ana, 'shared', true, people);
  await setTag(ana, 'pii', true, columnId(people, 'E.mail'));
  const policy = await approvedPolicy(ana, selectFor('analyst', { exceptTagged: ['PII'] }), {
    automatic: true,
  });
  await policy.apply();
  expect(await readable()).toEqual(['id', 'phone']);
  expect((await policy.plan()).entities).toMatchObject([
    { detail: '2 grants made by this policy. Left out: E.mail.' },
  ]);

  await setTag(ana, 'pii', true, columnId(people, 'phone'));
  await setTag(ana, 'pii', false, columnId(people, 'E.mail'));
  await policy.run();
  expect(await readable()).toEqual(['id']);
  await policy.apply();
  expect(await readable()).toEqual(['id', 'E.mail']);

  await pg.psql('GRANT SELECT ON people TO PUBLIC');
  expect((await policy.plan()).entities).toMatchObject([
    {
      state: 'failed',
      detail: expect.stringContaining('phone is left out, but another grant opens it to analyst'),
    },
  ]);
});

test('a grant is followed through a rename, handed to a policy that wants it, and not found again in a new table', async () => {
  await pg.psql(
    `${addRoles('bi')} CREATE TABLE moved (id int); CREATE TABLE remade (id int); CREATE TABLE common (id int)`,
  );
  const [ana, ids] = [await steward(), ['moved', 'remade', 'common'].map((name) => table('public', name))];
  await setTag(ana, 'shared', true, ...ids);
  await setTag(ana, 'other', true, columnId(ids[1]!, 'absent'), ids[2]!);
  const first = await approvedPolicy(ana, selectFor('bi'));
  const second = await approvedPolicy(ana, selectFor('bi', {}, 'other'));
  await first.apply();
  await pg.psql(
    'ALTER TABLE moved RENAME TO renamed; DROP TABLE remade; CREATE TABLE remade (id int); GRANT SELECT ON remade TO bi',
  );

  await ana.call('policies.remove', { name: first.name });
  expect((await first.apply()).flatMap(diffOf)).toEqual([
    ['SELECT ON public.renamed TO bi', 'granted', null],
  ]);
  expect(
    await Promise.all(['renamed', 'remade', 'common'].map((name) => may('bi', `SELECT * FROM ${name}`))),
  ).toEqual([false, true, true]);
  expect((await second.get()).owned).toMatchObject([{ label: 'SELECT ON public.common TO bi' }]);
  expect((await second.plan()).entities).toMatchObject([{ state: 'failed' }, { state: 'ok' }]);
});

test("a GRANT that only warns changes nothing and is not owned, and a REVOKE leaves another grantor's", async () => {
  await pg.psql(`${addRoles('deputy', 'guest')} CREATE TABLE lent (id int); CREATE TABLE kept (id int);
    GRANT SELECT ON lent TO deputy WITH GRANT OPTION; GRANT SELECT ON kept TO deputy`);
  const ana = await steward('deputy', PASSWORD);
  await setTag(ana, 'shared', true, table('public', 'lent'), table('public', 'kept'));
  const policy = await approvedPolicy(ana, selectFor('guest'));
  expect(await policy.apply()).toMatchObject([
    {
      outcome: 'failed',
      problem: { message: expect.stringContaining('no privileges were granted for "kept"') },
    },
  ]);
  expect([await may('guest', 'SELECT * FROM lent'), (await policy.get()).made]).toEqual([false, 0]);

  await setTag(ana, 'shared', false, table('public', 'kept'));
  await policy.apply();
  await pg.psql('GRANT SELECT ON lent TO guest');
  await setTag(ana, 'shared', false, table('public', 'lent'));
  expect((await policy.plan()).plans[0]?.warnings).toEqual([
    expect.stringContaining('stays as granted by postgres'),
  ]);
  expect(await policy.apply()).toMatchObject([{ outcome: 'done' }]);
  expect(
    await pg.psql("SELECT grantor FROM information_schema.table_privileges WHERE grantee = 'guest'"),
  ).toEqual(['postgres']);
});

test('USAGE that would wake other grants takes a typed name, and a read-only connection grants nothing', async () => {
  await pg.psql(
    `${addRoles('intern')} CREATE SCHEMA hr; CREATE TABLE hr.pay (id int); GRANT SELECT ON hr.pay TO PUBLIC`,
  );
  const ana = await steward();
  const usage: Grant = { role: 'intern', privilege: 'USAGE', schema: 'hr', table: null, column: null };
  expect(
    await ana.planRefusal({ kind: 'grants', store: 'shop', grant: [{ ...usage, role: 'public' }] }),
  ).toMatchObject({
    message: 'shop has no role named public.',
  });
  await ana.call('clusters.update', { cluster: 'test', changes: { mode: 'read-only' } });
  const plan = await ana.plan({ kind: 'grants', store: 'shop', grant: [usage] });
  expect(plan).toMatchObject({ confirm: 'shop', warnings: [expect.stringContaining('privileges on pay')] });
  expect(await ana.applyRefusal(plan)).toMatchObject({ code: 'read-only' });
  expect(await may('intern', 'SELECT * FROM hr.pay')).toBe(false);
});
