// Against a stand-in for what Apicurio lacks: contexts, GUIDs, tags beside the schema, short pages, and faults.
import type { ServerResponse } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { ClusterSettings } from '../../../shared/contract/clusters.ts';
import { attempt } from '../../../shared/problem.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { Connections } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { listSubjects } from '../schemas/subjects.ts';
import { syncSubjects } from '../schemas/sync-subjects.ts';
import { Store } from '../store/store.ts';
import { RegistryClient } from './client.ts';
import { findSchema } from './lookup.ts';
import type { SchemaId } from './types.ts';

type Answer = object | ((response: ServerResponse, url: URL) => unknown);
const signal = new AbortController().signal;
const avro = (name: string) => JSON.stringify({ type: 'record', name, fields: [] });

async function setUp(routes: Record<string, Answer>, settings: Partial<ClusterSettings> = {}) {
  const asked: string[] = [];
  const server = await serveHttp((request, response) => {
    const url = new URL(request.url!, 'http://registry');
    const [path, query] = [decodeURIComponent(url.pathname), decodeURIComponent(url.search)];
    asked.push(path);
    const route = routes[path + query] ?? routes[path];
    if (typeof route === 'function') route(response, url);
    else response.writeHead(route ? 200 : 404).end(JSON.stringify(route ?? { error_code: 40401 }));
  });
  const store = new Store(scratchDir());
  onTestFinished(() => store.close());
  const connections = new Connections(store);
  let minutes = 0;
  const now = () => new Date(Date.UTC(2026, 0, 1, 0, minutes)).toISOString();
  const context = { store, connections, now, closing: signal } as Context;
  const base = { name: 'test', color: 'blue', bootstrap: ['a:1'], registryUrl: server.url };
  const connection = connections.save(
    ClusterSettings.parse({
      ...base,
      ...settings,
      registryFallbacks: settings.registryUrl ? [server.url] : [],
    }),
  );
  function find(id: SchemaId) {
    minutes++;
    return findSchema(context, connection, { ...id, topic: 'orders', side: 'value' }, signal);
  }
  async function sync() {
    minutes++;
    await syncSubjects(context, connection, signal);
    return { ...readParts(store, connection.key, ['schemas'])[0], subjects: listSubjects(store, connection) };
  }
  return { ...server, asked, find, sync, connection, connections };
}

const version = (subject: string, id: number, schema = avro('R'), more = {}) => ({
  subject,
  version: 1,
  id,
  schema,
  ...more,
});
const subject = (found: ReturnType<typeof version>) => ({
  [`/subjects/${found.subject}/versions`]: [1],
  [`/subjects/${found.subject}/versions/1`]: found,
});

test('a GUID, tags beside the schema, and references that lead in a circle', async () => {
  const to = (name: string) => ({ references: [{ name, subject: name, version: 1 }] });
  const { find } = await setUp({
    '/schemas/guids/ab-cd': {
      schema: 'root',
      schemaType: 'PROTOBUF',
      metadata: { tags: { '**.iban': ['PII'] } },
      ...to('a'),
    },
    ...subject(version('a', 2, 'A', to('b'))),
    ...subject(version('b', 3, 'B', to('a'))),
  });
  expect(await find({ guid: 'ab-cd' })).toEqual({
    type: 'protobuf',
    text: 'root',
    guid: 'ab-cd',
    pathTags: { '**.iban': ['PII'] },
    references: [
      { name: 'b', text: 'B' },
      { name: 'a', text: 'A' },
    ],
  });
});

test("an id and its references are looked up in the context of the topic's subject", async () => {
  const inContext = version(':.eu:orders-value', 1, avro('Eu'), {
    references: [{ name: 'x', subject: 'x', version: 1 }],
  });
  const { find, sync } = await setUp({
    '/subjects': (response, url) =>
      response.end(JSON.stringify(url.searchParams.has('subjectPrefix') ? [inContext.subject] : [])),
    ...subject(inContext),
    ...subject(version(':.eu:x', 2, avro('X'))),
    '/schemas/ids/1': { schema: avro('Default') },
    '/schemas/ids/1?subject=:.eu:orders-value': inContext,
  });
  await sync();
  expect(await find({ id: 1 })).toMatchObject({ text: avro('Eu'), references: [{ text: avro('X') }] });
});

test('a saved schema serves while the registry is down, and a reused id never passes silently', async () => {
  const routes = { '/schemas/ids/1': { schema: avro('First') } };
  const { find, stop } = await setUp(routes);
  expect((await find({ id: 1 })).caveat).toBeUndefined();
  routes['/schemas/ids/1'] = { schema: avro('AfterWipe') };
  for (const schema of [await find({ id: 1 }), await find({ id: 1 })])
    expect(schema).toMatchObject({
      text: avro('AfterWipe'),
      caveat: expect.stringContaining('another schema under this id'),
    });
  stop();
  expect(await find({ id: 1 })).toMatchObject({
    text: avro('AfterWipe'),
    caveat: expect.stringContaining('on 2026-01-01 00:03 UTC'),
  });
  await expect(find({ id: 2 })).rejects.toMatchObject({ problem: { code: 'registry-unreachable' } });
});

test('a registry that hangs keeps a read waiting for one saved schema, not for each', async () => {
  const paths = ['/schemas/ids/1', '/schemas/ids/2'];
  const routes: Record<string, Answer> = Object.fromEntries(
    paths.map((path) => [path, { schema: avro('R') }]),
  );
  const { find, asked } = await setUp(routes);
  for (const id of [1, 2]) await find({ id });
  for (const path of paths) routes[path] = () => {};
  asked.length = 0;
  for (const id of [1, 2]) expect((await find({ id })).caveat).toContain('slow to answer');
  expect(asked).toEqual(['/schemas/ids/1']);
});

test('a sync that meets a wiped registry replaces the subject, and lookups learn of it', async () => {
  const routes: Record<string, Answer> = {
    '/subjects': ['orders-value'],
    ...subject(version('orders-value', 1)),
  };
  const { find, sync } = await setUp(routes);
  await sync();
  const fresh = version('orders-value', 1, '{}', { schemaType: 'JSON' });
  Object.assign(routes, subject(fresh), { '/schemas/ids/1': fresh });
  expect((await sync()).subjects).toMatchObject([{ type: 'json-schema' }]);
  expect((await find({ id: 1 })).caveat).toContain('another schema');
});

test('a sync reads short pages, asks again only for what may have changed, and survives a denied subject', async () => {
  const all = Array.from({ length: 260 }, (_, index) => version(`s${index}`, index));
  const paged =
    (items: unknown[]): Answer =>
    (response, url) =>
      response.end(JSON.stringify(items.slice(Number(url.searchParams.get('offset'))).slice(0, 100)));
  const { sync, asked, stop } = await setUp({
    '/subjects': paged([...all.map((each) => each.subject), 'zz']),
    '/schemas': paged(all),
    '/config': { compatibilityLevel: 'BACKWARD' },
    '/config/s0': { compatibilityLevel: 'FULL' },
    ...Object.assign({}, ...all.map(subject)),
    '/subjects/zz/versions': (response) => response.writeHead(403).end(),
  });
  const { state, subjects } = await sync();
  expect([state, subjects.length, subjects.at(-1)?.problem?.code]).toEqual([
    'partial',
    261,
    'registry-denied',
  ]);
  expect(subjects.slice(0, 2).map(({ compatibility }) => compatibility)).toEqual(['FULL', 'BACKWARD']);
  asked.length = 0;
  await sync();
  expect(asked.filter((path) => path.includes('/versions'))).toHaveLength(201);
  stop();
  expect(await sync()).toMatchObject({
    state: 'failed',
    syncedAt: '2026-01-01T00:02:00.000Z',
    subjects: { length: 261 },
  });
});

test('a dead address is passed over, and a 429 is waited out', async () => {
  const dead = await serveHttp((request) => request.destroy());
  let refusals = 2;
  const busy: Answer = (response) =>
    refusals-- > 0
      ? response.writeHead(429, { 'retry-after': '0' }).end()
      : response.end('{"schema":"\\"int\\""}');
  const { find } = await setUp({ '/schemas/ids/1': busy }, { registryUrl: dead.url });
  expect((await find({ id: 1 })).text).toBe('"int"');
});

test('a redirect is followed within the origin, and never to another', async () => {
  let visits = 0;
  const other = await serveHttp((_, response) => response.end(String(++visits)));
  const to =
    (location: string): Answer =>
    (response) =>
      response.writeHead(307, { location }).end();
  const { find } = await setUp({
    '/schemas/ids/1': to('/moved'),
    '/moved': { schema: 'x' },
    '/schemas/ids/2': to(other.url),
  });
  expect((await find({ id: 1 })).text).toBe('x');
  await expect(find({ id: 2 })).rejects.toThrow(`redirects to ${other.url}, which was not followed`);
  expect(visits).toBe(0);
});

test.each<[string, Answer]>([
  ['not-a-registry', (response) => response.end('<html>Sign in</html>')],
  ['registry-login', (response) => response.writeHead(401).end()],
  ['registry-busy', (response) => response.writeHead(429, { 'retry-after': '0' }).end()],
  ['registry-too-large', (response) => response.end(Buffer.alloc(33 * 2 ** 20))],
  ['bad-schema', { schema: '', schemaType: 'XSD' }],
])('a bad answer is named: %s', async (code, answer) => {
  const { find } = await setUp({ '/schemas/ids/1': answer });
  expect(await attempt(() => find({ id: 1 }))).toMatchObject({ problem: { code } });
});

test('an answer that stalls is given up', async () => {
  const { connection, connections } = await setUp({ '/subjects': (response) => response.write('[') });
  const asking = new RegistryClient(connection, connections.vault, 100).ask(
    { path: '/subjects', what: 'subjects' },
    signal,
  );
  await expect(asking).rejects.toThrow('did not answer within 0.1 s');
});
