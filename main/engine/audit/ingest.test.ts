import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { edgesOf, ingest, shopWith, ticketFor } from '../../../tests/support/lineage.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { BATCH_LINES } from './read-file.ts';

const stamp = (second: number) =>
  new Date(Date.UTC(2026, 0, 5) + second * 1000).toISOString().replace('T', ' ').slice(0, -1);

const check = (
  second: number,
  user: string,
  verdict: string,
  operation: string,
  topic: string,
  request = operation === 'WRITE' ? 'Produce' : 'Fetch',
) =>
  `[${stamp(second).replace('.', ',')}] INFO Principal = User:${user} is ${verdict} operation = ${operation} from host = 10.0.0.7 ` +
  `on resource = Topic:LITERAL:${topic} for request = ${request} with resourceRefCount = 1 based on rule DefaultDeny (kafka.authorizer.logger)`;

const ranger = (second: number, reqUser: string, access: string, resource: string, more = {}) => ({
  repoType: 9,
  repo: 'prod_kafka',
  reqUser,
  evtTime: stamp(second),
  access,
  resource,
  resType: 'topic',
  action: access,
  result: 1,
  cliIP: '10.0.0.7',
  id: `event-${second}`,
  event_count: 1,
  ...more,
});

const produced = (second: number, clientId: string, user: string, name: string, errorCode = 0) =>
  `[${stamp(second).replace('.', ',')}] DEBUG Completed request:${JSON.stringify({
    requestHeader: { requestApiKey: 0, requestApiVersion: 9, clientId, requestApiKeyName: 'PRODUCE' },
    request: {
      transactionalId: null,
      acks: -1,
      topicData: [{ name, partitionData: [{ index: 0, recordsSizeInBytes: 75 }] }],
    },
    response: {
      responses: [{ name, partitionResponses: [{ index: 0, errorCode, baseOffset: second }] }],
      throttleTimeMs: 0,
    },
    connection: '10.0.0.1:9092-10.0.0.7:5000-0-1',
    principal: `User:${user}`,
  })} (kafka.request.logger)`;

const LINES = [
  check(1, 'checkout', 'Allowed', 'WRITE', 'orders'),
  check(2, 'billing', 'Allowed', 'READ', 'orders'),
  check(3, 'nosy', 'Denied', 'READ', 'orders'),
  check(4, 'nosy', 'Denied', 'READ', 'orders'),
  check(5, 'lister', 'Allowed', 'DESCRIBE', 'orders', 'Metadata'),
];
const EDGES = ['User:checkout > orders (observed)', 'orders > User:billing (observed)'];
const text = (lines: string[], end = '\n') => lines.join(end) + end;

test.each<[string, string | Buffer]>([
  ['plain', text(LINES)],
  ['gzipped', gzipSync(text(LINES))],
  ['with CRLF, a BOM and blank lines', `\ufeff${text(LINES, '\r\n\r\n')}`],
  ['in UTF-16', Buffer.from(`\ufeff${text(LINES)}`, 'utf16le')],
  ['with a prefix on each line', text(LINES.map((line) => `kafka-1  | ${line}`))],
  ['wrapped by Docker', text(LINES.map((log) => JSON.stringify({ log: `${log}\n`, stream: 'stdout' })))],
])(
  'an authorizer log, %s, gives edges for what was allowed and findings for what was not',
  async (_, content) => {
    const laptop = await shopWith(['orders']);
    expect(await ingest(laptop, content)).toMatchObject({
      kinds: ['authorizer-log'],
      events: 5,
      denied: 2,
      skipped: 0,
    });
    expect(await edgesOf(laptop)).toEqual(EDGES);
    expect(await laptop.call('denials.list', {})).toMatchObject([
      {
        principal: 'User:nosy',
        operation: 'READ',
        resource: 'orders',
        count: 2,
        firstSeen: '2026-01-05T00:00:03.000Z',
      },
    ]);
  },
);

test('a second ingest, a grown file and an overlapping one count nothing twice', async () => {
  const laptop = await shopWith(['orders']);
  const denied = async () => (await laptop.call('denials.list', {}))[0]?.count;
  const next = check(6, 'nosy', 'Denied', 'READ', 'orders');
  expect(await ingest(laptop, text(LINES) + next.slice(0, 70))).toMatchObject({ events: 5, skipped: 1 });
  expect(await ingest(laptop, text(LINES))).toMatchObject({ events: 0, alreadyRead: 5 });
  expect(await ingest(laptop, text([...LINES, next]))).toMatchObject({ events: 1 });
  await ingest(laptop, text([...LINES.slice(3), next]));
  await ingest(laptop, text(LINES), { again: true });
  expect(await denied()).toBe(3);
});

test('an ingest that is cut short goes on from its last batch', async () => {
  const laptop = await shopWith(['orders']);
  const total = BATCH_LINES + 5000;
  const log = text(Array.from({ length: total }, (_, at) => check(at, 'nosy', 'Denied', 'READ', 'orders')));
  for await (const { done } of laptop.engine.stream(
    'ingest.file',
    { file: ticketFor(laptop, log) },
    new AbortController().signal,
  )) {
    expect(done).toBe(false);
    break;
  }
  await laptop.engine.close();
  const reopened = openLaptop({ dataDir: laptop.dataDir });
  const { alreadyRead, events } = await ingest(reopened, log);
  expect([alreadyRead >= BATCH_LINES, alreadyRead + events]).toEqual([true, total]);
  expect(await reopened.call('denials.list', {})).toMatchObject([{ count: total }]);
}, 60_000);

test.each<[string, (events: object[]) => string]>([
  ['one a line', (events) => text(events.map((each) => JSON.stringify(each)))],
  [
    'behind a log4j prefix',
    (events) => text(events.map((each) => `2026-01-05 00:00:09,000 INFO xaaudit: ${JSON.stringify(each)}`)),
  ],
  ['as an array', (events) => JSON.stringify(events, null, 2)],
])('Ranger events, %s, create what nobody registered', async (_, write) => {
  const laptop = await shopWith([]);
  await ingest(
    laptop,
    write([
      ranger(1, 'checkout', 'publish', 'orders'),
      ranger(2, 'billing', 'consume', 'orders'),
      ranger(3, 'nosy', 'publish', 'secrets', { result: 0, event_count: 4 }),
      ranger(4, 'billing', 'consume', 'billing-group', { resType: 'consumergroup' }),
    ]),
  );
  expect(await edgesOf(laptop)).toEqual(EDGES);
  expect(await laptop.call('denials.list', {})).toMatchObject([
    { principal: 'User:nosy', operation: 'WRITE', count: 4 },
  ]);
  expect(await laptop.call('entities.get', { entity: 'orders' })).toMatchObject({
    kind: 'topic',
    name: 'orders',
  });
  expect((await laptop.call('catalog.search', { query: 'checkout' })).map(({ name }) => name)).toEqual([
    'User:checkout',
  ]);
});

test('a refused produce in a request log is no edge, and a log can be forgotten', async () => {
  const laptop = await shopWith(['orders']);
  await ingest(
    laptop,
    text([produced(1, 'checkout-1', 'checkout', 'orders'), produced(2, 'script', 'nosy', 'orders', 29)]),
  );
  expect(await edgesOf(laptop)).toEqual([EDGES[0]]);
  expect(await laptop.call('denials.list', {})).toMatchObject([{ clientId: 'script', operation: 'WRITE' }]);
  await laptop.call('ingested.forget', { source: 'request-log' });
  expect([await edgesOf(laptop), await laptop.call('denials.list', {})]).toEqual([[], []]);
});

test('with two clusters it asks which, and a file of something else says what it takes', async () => {
  const laptop = await shopWith(['orders']);
  await expect(ingest(laptop, 'name,price\ntea,3\n')).rejects.toMatchObject({
    problem: { code: 'unknown-file' },
  });
  await recordCluster(laptop, 'staging', {});
  await expect(ingest(laptop, text(LINES))).rejects.toMatchObject({ problem: { code: 'which-cluster' } });
});

test("Kafka 2.8's fetch answers give readers and denials", async () => {
  const laptop = await shopWith(['orders']);
  const fetched = (user: string, errorCode: number) =>
    `[2026-01-05 00:00:01,000] DEBUG Completed request:${JSON.stringify({
      requestHeader: { requestApiKey: 1, requestApiVersion: 12, clientId: user },
      request: { replicaId: -1, topics: [] },
      response: { responses: [{ topic: 'orders', partitionResponses: [{ partition: 0, errorCode }] }] },
      principal: `User:${user}`,
    })} (kafka.request.logger)`;
  await ingest(laptop, text([fetched('billing', 0), fetched('nosy', 29)]));
  expect(await edgesOf(laptop)).toEqual([EDGES[1]]);
  expect(await laptop.call('denials.list', {})).toMatchObject([{ principal: 'User:nosy' }]);
});

test('a request log from before Kafka 2.8 is refused as that, and not as damaged', async () => {
  const line =
    '[2026-01-05 00:00:01,000] DEBUG Completed request:RequestHeader(apiKey=PRODUCE, apiVersion=8, clientId=a, correlationId=4) -- {acks=1,timeout=30000,numPartitions=1},response:{responses=[]} (kafka.request.logger)';
  await expect(ingest(await shopWith([]), text([line]))).rejects.toThrow(/before 2\.8/);
});

const probe = check(6, 'lister', 'Denied', 'DESCRIBE', 'secrets', 'Metadata');
test.each([
  ['plain', probe.replace('INFO', 'TRACE')],
  ['in a JSON layout', JSON.stringify({ level: 'TRACE', message: probe.replace(/^.*INFO /, '') })],
])('what the authorizer only probes, %s, is no denial', async (_, line) => {
  const laptop = await shopWith(['orders']);
  expect(await ingest(laptop, text([line]))).toMatchObject({ events: 1, denied: 0 });
  expect(await laptop.call('denials.list', {})).toEqual([]);
});

const bare = check(3, 'nosy', 'Denied', 'READ', 'orders').replace(/^.*INFO /, '');
test.each([
  ["log4j 2's JsonLayout", { instant: { epochSecond: 1767571203, nanoOfSecond: 0 }, message: bare }],
  ['journalctl', { __REALTIME_TIMESTAMP: '1767571203000000', MESSAGE: bare }],
])('a line from %s keeps its time', async (_, wrapped) => {
  const laptop = await shopWith(['orders']);
  await ingest(laptop, text([JSON.stringify(wrapped)]));
  expect(await laptop.call('denials.list', {})).toMatchObject([{ lastSeen: '2026-01-05T00:00:03.000Z' }]);
});

test('a time that cannot be read is warned of', async () => {
  const { warnings } = await ingest(await shopWith([]), text([`05/01/2026 00:00:03 INFO ${bare}`]));
  expect(warnings).toMatchObject([{ code: 'undated' }]);
});

test.each<[string, (docs: object[]) => string]>([
  ['Solr', (docs) => JSON.stringify({ responseHeader: { status: 0 }, response: { docs } }, null, 2)],
  [
    'Elasticsearch',
    (docs) => JSON.stringify({ took: 1, hits: { hits: docs.map((_source) => ({ _source })) } }),
  ],
  [
    'elasticdump',
    (docs) => text(docs.map((_source) => JSON.stringify({ _index: 'ranger_audits', _source }))),
  ],
])("Ranger's events are read as %s gives them", async (_, write) => {
  const laptop = await shopWith([]);
  const docs = [ranger(1, 'checkout', 'publish', 'orders'), ranger(2, 'billing', 'consume', 'orders')];
  await ingest(laptop, write(docs));
  expect(await edgesOf(laptop)).toEqual(EDGES);
});

test("Ranger's numbers may be written as text", async () => {
  const laptop = await shopWith([]);
  await ingest(laptop, ranger(1, 'nosy', 'publish', 'orders', { result: '0', event_count: '4' }));
  expect(await laptop.call('denials.list', {})).toMatchObject([{ count: 4 }]);
});
