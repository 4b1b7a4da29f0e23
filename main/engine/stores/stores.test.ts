import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { canonicalId } from '../../../shared/ids.ts';
import { columnId, joinNames, splitNames, tableId } from '../../../shared/store-ids.ts';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { Connections } from '../clusters/connections.ts';
import { tidyAccess } from './address.ts';
import { traceView } from './postgres/view-columns.ts';
import { storeFinder } from './saved.ts';

const tidy = (url: string) => tidyAccess({ url, login: null, tls: null });

test("a table's name can be split again, and its id has one spelling", async () => {
  const name = fc.string({ unit: fc.constantFrom(...'aA."%/#[] é'), minLength: 1 });
  await fc.assert(
    fc.property(fc.tuple(name, name, name), name, (parts, column) => {
      expect(splitNames(joinNames(...parts))).toEqual(parts);
      const id = columnId(tableId('my store', ...parts), column);
      expect(canonicalId(id)).toBe(id);
    }),
    { seed: 7 },
  );
});

test('the login and the TLS mode move out of an address', () => {
  expect(tidy('postgresql://an%40a:p%2Fw@db:6432/shop?sslmode=require&application_name=x')).toMatchObject({
    url: 'postgres://db:6432/shop',
    login: { username: 'an@a', password: { value: 'p/w' } },
    tls: { verify: 'none' },
  });
  expect(
    tidy('jdbc:postgresql://db/shop?user=ana&password=a+b&sslmode=require&sslrootcert=/ca.pem'),
  ).toMatchObject({
    login: { username: 'ana', password: { value: 'a+b' } },
    tls: { verify: 'ca-only', ca: { path: '/ca.pem' } },
  });
});

test.each([
  ['postgres://ana:12/hunter2@db/shop', 'percent-encode'],
  ['postgres://ana:12?hunter2@db/shop', 'percent-encode'],
  ['postgres://ana:#hunter2@db/shop', 'percent-encode'],
  ['postgres://ana:hunter2@a,b/shop', 'one host'],
  ['postgres:///shop', 'one host'],
  ['postgres://ana:hunter2@db', 'no database'],
  ['postgres://db/shop', 'needs a user'],
  ['postgres://ana@db/shop?sslmode=yes', 'sslmode=yes'],
  ['postgres://ana@db/shop?host=other', 'host is not supported'],
  ['mysql://ana:hunter2@db/shop', 'neither'],
  ['https://hunter2@search', 'needs a user and a password'],
])('%s is refused', async (url, words) => {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', {});
  const { message, remedy } = await laptop.refusal('stores.add', { name: 'shop', url });
  expect(message + remedy).toContain(words);
  expect(message + remedy).not.toContain('hunter2');
});

test('an address gives a name only if one store is there', async () => {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', {});
  const urls = {
    shop: 'postgres://a@DB/shop',
    crm: 'postgres://a@db:5432/crm',
    search: 'https://find.example',
  };
  for (const [name, url] of Object.entries(urls)) await laptop.call('stores.add', { name, url });
  expect((await laptop.refusal('stores.add', { name: 'shop', url: urls.crm })).code).toBe('name-taken');
  const { store } = evidenceOf(laptop);
  const storeAt = storeFinder({ store, connections: new Connections(store) });
  expect([
    storeAt('postgres', 'db:5432', 'shop'),
    storeAt('postgres', 'other,db', 'crm'),
    storeAt('opensearch', 'https://find.example:443/'),
    storeAt('postgres', 'db'),
    storeAt('postgres', 'db:5433', 'shop'),
    storeAt('mysql', 'db:5432', 'shop'),
  ]).toEqual(['shop', 'crm', 'search', null, null, null]);
});

test('a tag, an environment or a table with no store can be named only if something knows it', async () => {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', { topics: { orders: {} } });
  const changes = [
    { field: 'tag:Gold', value: true },
    { field: 'environment', value: 'staging' },
    { field: 'edge:writes:postgres://dwh/main.public.sales', value: true },
  ];
  await laptop.call('metadata.edit', { targets: [{ entity: 'app:loader' }], changes });
  const outcome = async (entity: string) => {
    const reply = await laptop.engine.call('entities.get', { entity });
    return reply.ok ? reply.value.visible && reply.value.id : reply.problem.code;
  };
  const expected = {
    'tag:gold': 'tag://Gold',
    'tag:PII': 'tag://PII',
    'environment:staging': 'environment://staging',
    'table:dwh/sales#total': 'postgres://dwh/main.public.sales#total',
    'tag:Glod': 'not-found',
    'environment:stagin': 'not-found',
    'rule:none': 'not-found',
    'table:dwh/sale': 'not-found',
    'table:sales': 'bad-input',
  };
  for (const [entity, id] of Object.entries(expected)) expect(await outcome(entity), entity).toBe(id);
});

test.each([
  '',
  '({QUERY :targetList (',
  '({QUERY :rtable ({NEW :rtekind 99}) :targetList ({T :resno 1 :expr {VAR :varno 1 :varattno 1 :varlevelsup 0}})})',
])('a view that is not understood gives no lineage: %s', (tree) => expect(traceView(tree)).toBeNull());
