import { expect, test } from 'vitest';
import { AtlasClient } from '../../main/engine/atlas/client.ts';
import { Glossary } from '../../main/engine/atlas/wire.ts';
import { Connections } from '../../main/engine/clusters/connections.ts';
import type { Context } from '../../main/engine/context.ts';
import { metricHistory } from '../../main/engine/diagnosis/prometheus.ts';
import { readParts } from '../../main/engine/discovery/parts.ts';
import { parseAnswer } from '../../main/engine/endpoints/answers.ts';
import { listEndpoints } from '../../main/engine/endpoints/saved.ts';
import type { Job } from '../../main/engine/flink/description.ts';
import { getterOf, runStatements } from '../../main/engine/flink/rest.ts';
import { askFlinks, flinkNameOf, Report } from '../../main/engine/flink/runs.ts';
import { askPrometheus } from '../../main/engine/lag/prometheus.ts';
import { RangerClient } from '../../main/engine/ranger/client.ts';
import { nativeSchema } from '../../main/engine/registry/apicurio.ts';
import { RegistryClient } from '../../main/engine/registry/client.ts';
import { requestToken } from '../../main/engine/registry/oauth.ts';
import { syncSubjects } from '../../main/engine/schemas/sync-subjects.ts';
import type { Input } from '../../shared/contract/index.ts';
import { fail, ProblemError, type Problem } from '../../shared/problem.ts';
import { avroRecord } from '../formats/decoding.ts';
import { atlasForTest, bridgeOrders, recordedWithAtlas } from '../support/atlas-scene.ts';
import { evidenceOf } from '../support/evidence.ts';
import { serveHttp } from '../support/http-server.ts';
import { openLaptop } from '../support/laptop.ts';
import { rangerEndpoint, shopRanger } from '../support/ranger-policies.ts';
import { RANGER_PASSWORD, startRanger } from '../support/ranger.ts';
import { recordCluster } from '../support/recorded-cluster.ts';
import { laptopWithStore } from '../support/store-laptop.ts';
import { answers, fuzzConversation, standInAt, textOf, type Server } from './conversation.ts';
import { FUZZ_TIMEOUT_MS } from './harness.ts';

const { signal } = new AbortController();

const fuzzed = (server: string, run: () => Promise<void>) =>
  test(`an answer of the wrong shape from ${server} is read or clearly refused`, run, FUZZ_TIMEOUT_MS);

function raise({ problem }: { problem: Problem | null }): void {
  if (problem) throw new ProblemError(problem);
}

async function recordedLaptop() {
  const laptop = openLaptop();
  await recordCluster(laptop, 'prod', { topics: { orders: {} } });
  const { store, facts } = evidenceOf(laptop);
  const connections = new Connections(store);
  const now = () => new Date().toISOString();
  const context = { store, connections, now, closing: signal, logError() {} } as unknown as Context;
  const stated = () => facts().map(({ subject, field, value }) => [subject, field, value]);
  return { ...laptop, store, context, connection: connections.choose('prod'), stated };
}

async function laptopWith(settings: Omit<Input<'endpoints.add'>, 'name'>) {
  const laptop = await recordedLaptop();
  const { name } = await laptop.call('endpoints.add', { ...settings, name: 'server' });
  return {
    ...laptop,
    endpoint: listEndpoints(laptop.context, laptop.connection)[0]!,
    contact: async () => raise(await laptop.call('endpoints.test', { name })),
  };
}

/** For a reader that saves nothing: what it last returned. */
function remembering(ask: () => Promise<unknown>) {
  let last: unknown = [];
  return { read: async () => (last = await ask()), known: () => last };
}

const schema = (subject: string, more: object) => ({ subject, version: 1, id: 7, guid: 'a', ...more });
const LINE = schema('line', { id: 6, schema: JSON.stringify(avroRecord({ sku: 'string' }, 'Line')) });
const ORDER = schema('orders-value', {
  schemaType: 'AVRO',
  schema: JSON.stringify(avroRecord({ line: 'Line' })),
  references: [{ name: 'Line', subject: 'line', version: 1 }],
  metadata: { tags: { 'R.line': ['PII'] } },
});

fuzzed('a schema registry', () =>
  fuzzConversation(
    answers({
      '/subjects\\?offset=0': ['orders-value'],
      '/schemas\\?.*offset=0': [ORDER],
      'offset=': [],
      '/orders-value/versions$': [1],
      '/orders-value/versions/1': ORDER,
      '/line/versions/1': LINE,
      '/config/orders-value': { compatibilityLevel: 'NONE' },
      '/config$': { compatibilityLevel: 'FULL' },
    }),
    async (registryUrl) => {
      const { call, context, store } = await recordedLaptop();
      await call('clusters.update', { cluster: 'prod', changes: { registryUrl } });
      const connection = context.connections.choose('prod');
      return {
        async read() {
          await syncSubjects(context, connection, signal);
          raise(readParts(store, connection.key, ['schemas'])[0]!);
        },
        // A level may become unknown, but never the registry's in place of its own.
        known: () =>
          store.all("SELECT name, type, latest, digest, compatibility IS 'FULL' FROM cache_subjects"),
      };
    },
  ),
);

fuzzed('Apicurio’s own API', () =>
  fuzzConversation(
    answers({
      '/globalIds/7/references': [{ name: 'Line', groupId: 'shop', artifactId: 'line', version: '1' }],
      '/references': [],
      '/globalIds/7': { type: 'array', items: avroRecord({ line: 'Line' }) },
      '/content': avroRecord({ sku: 'string' }, 'Line'),
    }),
    async (registryUrl) => {
      const { connection, context } = await recordedLaptop();
      const client = new RegistryClient({ ...connection, registryUrl }, context.connections.vault);
      // Any text may be a schema, so only the references can be told from another server's answer.
      return remembering(async () =>
        (await nativeSchema(client, 'globalId', '7', signal)).references.map(({ name }) => name),
      );
    },
  ),
);

const tokenFrom = (tokenUrl: string) =>
  requestToken({ tokenUrl, clientId: 'a' } as never, 'secret', { tls: undefined, timeoutMs: 60_000, signal });

fuzzed('an OAuth issuer', () =>
  fuzzConversation(
    answers({ POST: { access_token: 'a.e30.c', token_type: 'Bearer', expires_in: 600 } }),
    async (url) =>
      remembering(async () => {
        const { value } = await tokenFrom(url);
        expect(value).toMatch(/^[ -~]+$/);
        return value;
      }),
  ),
);

test.each([
  [600, 599],
  ['600', 599],
  [null, 299],
  ['', 299],
  [[], 299],
  [-1, 299],
])('a token whose life is given as %j is kept for %i s', async (life, seconds) => {
  const { url } = await serveHttp((_, response) =>
    response.end(JSON.stringify({ access_token: 'a', expires_in: life })),
  );
  const { renewAtMs, expiresAtMs } = await tokenFrom(url);
  // It is renewed with a fifth of its life left.
  expect(5 * (expiresAtMs - renewAtMs)).toBeCloseTo(seconds * 1000, 0);
});

const RUNNING = { state: 'RUNNING', worker_id: 'a:8083' };

fuzzed('Kafka Connect', () =>
  fuzzConversation(
    answers({
      'GET /$': { version: '4.3.0', kafka_cluster_id: 'prod-id' },
      '/connectors\\?': {
        feed: {
          info: {
            type: 'source',
            config: { 'connector.class': 'com.shop.FeedSource', 'tasks.max': '1', name: 'feed' },
          },
          status: { connector: RUNNING, tasks: [{ id: 0, ...RUNNING, trace: 'a.BException: c' }] },
        },
      },
      '/topics$': { feed: { topics: ['orders'] } },
    }),
    async (url) => {
      const { call, contact, stated } = await laptopWith({ kind: 'connect', url });
      return { read: () => contact().then(() => call('connectors.list', {})), known: stated };
    },
  ),
);

fuzzed('Prometheus', () => {
  const metric = { __name__: 'kafka_server_produce_byte_rate', user: 'ana', instance: 'kafka.invalid:7071' };
  const answer = (result: object) => ({ status: 'success', data: { result: [{ metric, ...result }] } });
  return fuzzConversation(
    answers({
      query_range: answer({ values: [[1767571200, '5']] }),
      query: answer({ value: [1767571200, '7.5'] }),
    }),
    async (url) => {
      const { context, connection, endpoint, contact } = await laptopWith({ kind: 'prometheus', url });
      const still = { ...context, now: () => '2026-01-05T00:00:00Z' };
      return remembering(async () => [
        await contact(),
        await metricHistory(still, connection, { user: 'ana', clientId: null }),
        await askPrometheus(
          still,
          { connection, endpoint, group: 'a' },
          { fromMs: 0, untilMs: 9, stepMs: 1 },
        ),
      ]);
    },
  );
});

const [JOB_ID, VERTEX_ID] = ['a'.repeat(32), 'b'.repeat(32)];
const JOB = { name: 'big-orders', digest: '0123456789ab' } as Job;
const WORKSPACE = { clusterId: 'prod-id', governanceTopic: '_headwater' };
const RUN = { jid: JOB_ID, state: 'RUNNING', 'start-time': 1, tasks: { total: 1, running: 1 } };

fuzzed('Flink', () =>
  fuzzConversation(
    answers({
      'GET /overview': { 'flink-version': '2.2.1', 'slots-total': 1 },
      '/jobs/overview': { jobs: [{ ...RUN, name: flinkNameOf(WORKSPACE, JOB) }] },
      '/exceptions': { exceptionHistory: { entries: [{ stacktrace: 'NoResourceAvailable', timestamp: 1 }] } },
      'agg=sum': [{ sum: 3 }],
      '/metrics': [{ id: 'a.headwaterLeftOut' }],
      '/jobs/': { now: 1_000_000, vertices: [{ id: VERTEX_ID }] },
    }),
    async (url) => {
      const { context, endpoint } = await laptopWith({ kind: 'flink', url });
      return remembering(async () => {
        const reports = await askFlinks([getterOf(context, endpoint, signal)], WORKSPACE, [JOB]);
        // The team reads a report by this shape.
        const { state, reason, leftOut } = Report.parse(reports.get(JOB.name));
        // The count may become unknown.
        if (state !== 'unknown') return [state, leftOut ?? 3];
        fail(reason.startsWith('Unexpected') ? 'internal' : state, reason, 'It is shown with the job.');
      });
    },
  ),
);

fuzzed('Flink’s SQL Gateway', () =>
  fuzzConversation(
    answers({
      '/v1/info': { productName: 'Apache Flink', version: '2.2.1' },
      '/sessions$': { sessionHandle: 'a' },
      '/statements$': { operationHandle: 'b' },
      '/result/0': { resultType: 'PAYLOAD' },
    }),
    async (url) => {
      const { context, endpoint } = await laptopWith({ kind: 'flink-gateway', url });
      return remembering(() => runStatements(context, endpoint, ['SELECT 1']).then(() => 'done'));
    },
  ),
);

const MAPPING = { mappings: { _meta: { description: 'a' }, properties: { email: { type: 'keyword' } } } };

fuzzed('a search server', () =>
  fuzzConversation(
    answers({
      'GET /$': { version: { number: '2.19.0', distribution: 'opensearch' } },
      _resolve: {
        indices: [{ name: 'orders', attributes: ['open'] }],
        aliases: [{ name: 'latest', indices: ['orders'] }],
        data_streams: [{ name: 'clicks', backing_indices: ['.ds-1'] }],
      },
      _mapping: { orders: MAPPING, '.ds-1': MAPPING },
      _stats: { indices: { orders: { primaries: { docs: { count: 5 }, store: { size_in_bytes: 9 } } } } },
    }),
    async (url) => {
      const { call, refresh, search, feeds } = await laptopWithStore({ name: 'search', url });
      return {
        read: async () => [raise(await refresh()), await call('datasets.list', {})],
        known: async () => [await search('orders'), await search('email'), feeds()],
      };
    },
  ),
);

fuzzed('Ranger', async () => {
  const item = { users: ['ana'], groups: ['payments'], accesses: [{ type: 'consume' }] };
  const ranger = await startRanger({
    policies: {
      prod_kafka: [{ id: 1, name: 'a', resources: { topic: { values: ['orders'] } }, policyItems: [item] }],
    },
    users: [{ name: 'ana', groups: ['payments'] }],
    groups: [{ name: 'payments', description: 'a' }],
    roles: [{ name: 'readers', users: [{ name: 'ana' }] }],
    zones: [{ name: 'eu', services: { prod_kafka: { resources: [{ topic: ['eu.*'] }] } } }],
  });
  process.env.HEADWATER_TEST_RANGER_PASSWORD = RANGER_PASSWORD;
  const password = { from: 'env', variable: 'HEADWATER_TEST_RANGER_PASSWORD' } as const;
  await fuzzConversation(standInAt(ranger.url), async (url) => {
    const login = { type: 'basic', username: 'admin', password } as const;
    const { call, contact, store } = await laptopWith({ kind: 'ranger', url, login });
    return {
      read: () => contact().then(() => call('ranger.policies', {})),
      known: () => store.all('SELECT digest FROM rangers'),
    };
  }).finally(ranger.stop);
});

fuzzed('Atlas', async () => {
  const atlas = await atlasForTest();
  const { others } = atlas;
  bridgeOrders(atlas, ['email']);
  others.topic('orders', { description: 'From the shop', owner: 'checkout' });
  others.classify('email@orders-value@v1@primary', 'PII');
  others.put('Process', { qualifiedName: 'job-1', name: 'loader' }, { inputs: ['orders@primary'] });
  others.term('Business', { name: 'Order', shortDescription: 'a', abbreviation: 'b' }, ['orders@primary']);
  await fuzzConversation(standInAt(atlas.url), async (url) => {
    const { pull, schema, evidence } = await recordedWithAtlas({ ...atlas, url }, { topics: { orders: {} } });
    schema('orders', 1, { 'value.email': [] });
    return {
      read: () => pull(),
      known: () => evidence.facts().map(({ subject, field, value }) => [subject, field, value]),
    };
  });
});

/** A stand-in, and the different writes that it has been sent. */
function notingWrites(url: string) {
  const writes = new Set<string>();
  const server: Server = (question) => {
    const { method, path } = question;
    if (method !== 'GET' && !path.includes('/search/')) writes.add(textOf(question));
    return standInAt(url)(question);
  };
  return { server, known: () => [...writes] };
}

const tagOf = (entity: string) => ({ targets: [{ entity }], changes: [{ field: 'tag:PII', value: true }] });

fuzzed('Ranger, during a push', async () => {
  const ranger = await startRanger(shopRanger());
  ranger.tags.tagsync('replace', { orders: [{ type: 'Gold', attributes: { level: '3' } }] });
  const { server, known } = notingWrites(ranger.url);
  await fuzzConversation(server, async (url) => {
    const { call, store } = await recordedLaptop();
    store.run("UPDATE connections SET settings = json_set(settings, '$.mode', 'full')");
    await call('endpoints.add', rangerEndpoint(url));
    await call('metadata.edit', tagOf('orders'));
    const read = async () => call('ranger.push', await call('ranger.planPush', {}));
    return { read, known };
  }).finally(ranger.stop);
});

fuzzed('Atlas, during a push', async () => {
  const atlas = await atlasForTest();
  atlas.others.topic('orders', { description: 'From the shop' });
  const { server, known } = notingWrites(atlas.url);
  await fuzzConversation(server, async (url) => {
    const { call, schema, push } = await recordedWithAtlas({ ...atlas, url }, { topics: { orders: {} } });
    schema('orders', 1, { 'value.email': [] });
    await call('metadata.edit', tagOf('orders#value.email'));
    await call('terms.save', { name: 'Order' });
    await call('terms.link', { name: 'Order', entities: ['orders'], linked: true });
    await call('apps.register', { apps: [{ name: 'shop', outputs: ['orders'] }] });
    return { read: () => push(), known };
  });
});

test('half of a surrogate pair in an answer is replaced, and nothing else', () => {
  expect(parseAnswer(String.raw`{"\ud800":"\udc00 \ud83d\ude00 \\ud800 \ud7ff"}`)).toEqual({
    '\ufffd': '\ufffd 😀 \\ud800 \ud7ff',
  });
});

test('a list whose pages never end is refused', async () => {
  let count = 0;
  const page = async () => ({ status: 200, json: [{ guid: `${count++}`, name: `${count}` }], who: 'It' });
  await expect(new AtlasClient(page, signal).list(Glossary, '/glossary')).rejects.toThrow('does not end');
  await expect(new RangerClient(page, null).services('kafka')).rejects.toThrow('does not end');
  expect(count).toBe(10_000);
});
