import { afterAll, beforeAll, expect, test } from 'vitest';
import type { StoreLogin } from '../../shared/contract/stores.ts';
import { serveHttp } from '../support/http-server.ts';
import { laptopWithStore } from '../support/store-laptop.ts';
import { startOpenSearch, type TestOpenSearch } from '../support/stores.ts';

let search: TestOpenSearch;
beforeAll(async () => {
  search = await startOpenSearch();
  const { ask } = search;
  const properties = {
    name: { type: 'text', fields: { raw: { type: 'keyword' } } },
    items: { type: 'nested', properties: { sku: { type: 'keyword' } } },
    buyer: { properties: { 'e mail': { type: 'keyword', meta: { description: 'For receipts' } } } },
    total: { type: 'long' },
  };
  await ask('PUT', '/orders-1', {
    aliases: { orders: {} },
    mappings: { _meta: { description: 'Paid' }, properties },
  });
  await ask('PUT', '/orders-2', {
    aliases: { orders: {} },
    mappings: { properties: { total: { type: 'double' } } },
  });
  for (const total of [1, 2, 3]) await ask('POST', '/orders-1/_doc?refresh', { total });
  await ask('PUT', `/${encodeURIComponent('größe.v1%')}`, {
    mappings: { properties: { kept: { type: 'long' } } },
  });
  await ask('POST', `/${encodeURIComponent('größe.v1%')}/_close`);
  await ask('PUT', '/.internal', { aliases: { 'of-internal': {} } });
  await ask('PUT', '/quiet', { settings: { 'index.hidden': true } });
  await ask('PUT', '/_index_template/logs', { index_patterns: ['logs'], data_stream: {} });
  await ask('POST', '/logs/_doc?refresh', { '@timestamp': 1, level: 1 });
  await ask('POST', '/logs/_rollover');
  await ask('POST', '/logs/_doc?refresh', { '@timestamp': 2, pid: 7 });
});
afterAll(() => search?.stop());

test('indexes, aliases and data streams are found with their fields, and hidden ones are left out', async () => {
  const laptop = await laptopWithStore({ name: 'search', url: search.url });
  expect(laptop.first.summary).toMatch(/^OpenSearch [\d.]+, 3 indexes, 1 alias, 1 data stream$/);
  const countOf = async (name: string) => (await search.ask('GET', `/${name}/_count`)).count;
  expect(
    (await laptop.call('datasets.list', {})).map(({ label, type, rows }) => [label, type, rows]),
  ).toEqual([
    ['größe.v1%', 'index', null],
    ['logs', 'data-stream', await countOf('logs')],
    ['orders', 'alias', null],
    ['orders-1', 'index', await countOf('orders-1')],
    ['orders-2', 'index', 0],
  ]);
  const fieldsOf = async (name: string) =>
    (await laptop.detail(`index:search/${name}`)).fields.map(({ path, type }) => `${path} ${type}`);
  expect(await fieldsOf('orders')).toEqual([
    'buyer object',
    'buyer.e%20mail keyword',
    'items nested',
    'items.sku keyword',
    'name text',
    'name.raw keyword',
    'total long | double',
  ]);
  expect(await fieldsOf('logs')).toEqual(['%40timestamp date', 'level long', 'pid long']);
  expect(await fieldsOf('größe.v1%')).toEqual(['kept long']);
  const { dataset, readers } = await laptop.detail('index:search/orders-1');
  expect([dataset?.comment, dataset!.sizeBytes! > 0, readers]).toEqual(['Paid', true, null]);
  expect(laptop.feeds().map(({ from, to }) => `${from}>${to}`)).toEqual([
    'orders-1>orders',
    'orders-2>orders',
  ]);

  await laptop.set('index:search/orders-1#buyer.e mail', 'tag:PII', true);
  expect(await laptop.search('receipts tag:PII')).toEqual(['search/orders-1#buyer.e mail']);
});

// This OpenSearch has no security plugin, so a proxy in front of it stands in for one.
test('each kind of login is sent, and one that may not monitor still gets the mappings', async () => {
  const allowed = [`Basic ${btoa('ana:p@ss')}`, 'Bearer t0ken', `ApiKey ${btoa('id:key')}`];
  const proxy = await serveHttp((request, response) => {
    const path = request.url!.replace('/behind', '');
    if (!allowed.includes(request.headers.authorization ?? '')) return void response.writeHead(401).end();
    if (path === '/' || path.startsWith('/_stats')) return void response.writeHead(403).end();
    void fetch(search.url + path).then(async (answer) =>
      response.writeHead(answer.status).end(await answer.text()),
    );
  });
  const url = `${proxy.url}/behind`;
  const { first, call, refusal } = await laptopWithStore({
    name: 'search',
    url: url.replace('//', '//ana:p%40ss@'),
  });
  expect(first).toMatchObject({ state: 'ok', url, gaps: { length: 2 } });
  expect(await call('datasets.list', { query: 'sku kind:index orders-1' })).toMatchObject([
    { rows: null, sizeBytes: null },
  ]);
  const login = (type: 'bearer' | 'api-key', value: string): StoreLogin => ({
    type,
    token: { from: 'value', value },
  });
  for (const each of [login('bearer', 't0ken'), login('api-key', 'id:key'), login('api-key', btoa('id:key'))])
    expect((await call('stores.try', { name: 'new', url, login: each })).summary).toContain('3 indexes');
  expect((await refusal('stores.try', { name: 'new', url, login: login('bearer', 'no') })).message).toContain(
    'refused the login',
  );
  expect((await refusal('stores.try', { name: 'new', url })).message).toContain('wants a login');
  const web = await serveHttp((_, response) => response.end('<html>'));
  expect((await refusal('stores.try', { name: 'new', url: web.url })).code).toBe('store-unexpected');
});
