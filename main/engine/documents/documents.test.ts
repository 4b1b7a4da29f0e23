import { expect, test } from 'vitest';
import { edgesOf, flowsOf, ingest, shopWith } from '../../../tests/support/lineage.ts';

const TOPICS = ['orders', 'refunds', 'invoices', 'credits'];
const kafka = (name: string, facets = {}) => ({ namespace: 'kafka://kafka.invalid:9092', name, facets });

test('OpenLineage gives a job, its datasets and its columns', async () => {
  const laptop = await shopWith(TOPICS);
  const from = (field: string, masking = false) => ({
    inputFields: [{ ...kafka('orders'), field, transformations: [{ type: 'DIRECT', masking }] }],
  });
  const event = {
    eventType: 'COMPLETE',
    eventTime: '2026-01-05T10:00:00Z',
    run: { runId: '0190b2a4-0000-7000-8000-000000000001' },
    job: { namespace: 'etl', name: 'load-facts' },
    inputs: [kafka('orders')],
    outputs: [
      {
        namespace: 'postgres://db:5432',
        name: 'shop.public.facts',
        facets: { columnLineage: { fields: { amount: from('total'), buyer: from('mail', true) } } },
      },
    ],
  };
  expect(await ingest(laptop, event)).toMatchObject({ kinds: ['openlineage'], apps: ['load-facts'] });
  await ingest(laptop, event);
  expect(await edgesOf(laptop)).toEqual([
    expect.stringMatching(/^load-facts > postgres:.*facts/),
    expect.stringMatching(/^orders > load-facts/),
  ]);
  expect(Object.values(await flowsOf(laptop, 'load-facts'))).toEqual([
    ['feeds', 'value.mail → buyer (masked)', 'value.total → amount'],
  ]);
});

test.each([
  // In version 2 the verbs are those of the application's clients.
  [
    '2.6.0',
    'channels:\n  orders: { publish: { message: {} } }\n  out: { bindings: { kafka: { topic: invoices } }, subscribe: { message: {} } }',
  ],
  [
    '3.0.0',
    `channels:\n  in: { address: orders }\n  out: { address: invoices }\noperations:
  take: { action: receive, channel: { $ref: '#/channels/in' } }\n  give: { action: send, channel: { $ref: '#/channels/out' } }`,
  ],
])('AsyncAPI %s says which way each channel goes', async (version, body) => {
  const laptop = await shopWith(TOPICS);
  await ingest(laptop, `asyncapi: ${version}\ninfo: { title: billing, version: 1.2.0 }\n${body}\n`);
  expect(await edgesOf(laptop)).toEqual(['billing > invoices (declared)', 'orders > billing (declared)']);
  expect(await laptop.call('apps.list', {})).toMatchObject([
    { name: 'billing', version: '1.2.0', registered: false },
  ]);
});

test('Backstage gives owners, and a person outranks it', async () => {
  const laptop = await shopWith(TOPICS);
  const catalog = `apiVersion: backstage.io/v1alpha1
kind: Component
metadata: { name: billing }
spec: { type: service, lifecycle: production, owner: 'group:default/finance', providesApis: [billing-events] }
---
apiVersion: backstage.io/v1alpha1
kind: API
metadata: { name: billing-events }
spec:
  type: asyncapi
  owner: finance
  definition: |
    asyncapi: 2.6.0
    info: { title: Billing events, version: '1' }
    channels: { invoices: { subscribe: { message: {} } } }
`;
  await ingest(laptop, catalog);
  expect(await laptop.call('apps.list', {})).toMatchObject([
    { name: 'billing', owner: 'finance', outputs: ['invoices'] },
  ]);
  await laptop.call('apps.register', { apps: [{ name: 'billing', owner: 'treasury' }] });
  await ingest(laptop, catalog);
  expect(await laptop.call('apps.list', {})).toMatchObject([{ owner: 'treasury' }]);
});

const TOPOLOGY = `Topologies:
   Sub-topology: 0
    Source: a (topics: [orders])
      --> b
    Sink: b (topic: by-buyer-repartition)
      <-- a

  Sub-topology: 1
    Source: c (topics: [by-buyer-repartition])
      --> d
    Sink: d (topic: invoices)
      <-- c

  Sub-topology: 2
    Source: e (topics: [refunds])
      --> f
    Sink: f (topic: credits)
      <-- e
`;

test("a Streams topology keeps its sub-topologies apart, and needs the application's id", async () => {
  const laptop = await shopWith([...TOPICS, 'billing-by-buyer-repartition']);
  await expect(ingest(laptop, TOPOLOGY)).rejects.toThrow(/application/);
  await ingest(laptop, TOPOLOGY, { app: 'billing' });
  expect(await flowsOf(laptop, 'billing')).toMatchObject({
    'orders > invoices': ['feeds'],
    'refunds > credits': ['feeds'],
    'orders > credits': ['ruled-out'],
    'refunds > invoices': ['ruled-out'],
  });
  expect(
    (await laptop.call('topology.impact', { entity: 'refunds' })).affected.map(({ name }) => name),
  ).toEqual(['billing', 'credits']);
});

test('a damaged document is refused with its line, and nothing is kept', async () => {
  const laptop = await shopWith(TOPICS);
  await expect(ingest(laptop, 'asyncapi: 3.0.0\ninfo: { title: billing\nchannels: [\n')).rejects.toThrow(
    /line \d/,
  );
  expect(await laptop.call('apps.list', {})).toEqual([]);
});

test('a version and a name keep the digits that they are written with', async () => {
  const laptop = await shopWith(TOPICS);
  await ingest(laptop, 'asyncapi: 3.0.0\ninfo: { title: 007, version: 1.10 }\n');
  expect(await laptop.call('apps.list', {})).toMatchObject([{ name: '007', version: '1.10' }]);
});

const JOB = { eventTime: '2026-01-05T10:00:00Z', job: { namespace: 'etl', name: 'load' } };

test.each([
  ['Spark', '26/01/05 10:00:00 INFO ConsoleTransport: '],
  ['Airflow', '[2026-01-05T10:00:00.000+0000] {console.py:35} INFO - '],
])("OpenLineage events are found among the other lines of %s's log", async (_, prefix) => {
  const laptop = await shopWith(TOPICS);
  const event = JSON.stringify({ ...JOB, inputs: [kafka('orders')] });
  const log = ['Starting: a: b', '--------', prefix + event, 'Stopping', prefix + event.slice(0, 70)];
  expect(await ingest(laptop, log.join('\n'))).toMatchObject({
    events: 1,
    skips: [{ reason: 'cut off or damaged', count: 1, firstLine: 5 }],
  });
  expect(await edgesOf(laptop)).toEqual(['orders > load (declared)']);
});

test("Spark's columns of a topic are the parts of a record, and not fields of its value", async () => {
  const laptop = await shopWith(TOPICS);
  const from = (field: string) => ({ inputFields: [{ ...kafka('orders'), field }] });
  const fields = { key: from('key'), value: from('value'), timestamp: from('timestamp') };
  await ingest(laptop, {
    ...JOB,
    job: { ...JOB.job, facets: { jobType: { integration: 'SPARK' } } },
    outputs: [kafka('invoices', { columnLineage: { fields } })],
  });
  expect(await flowsOf(laptop, 'load')).toEqual({
    'orders > invoices': ['feeds', 'key → key', 'value → value'],
  });
});

test('the older column lineage says that a column is masked', async () => {
  const laptop = await shopWith(TOPICS);
  const buyer = { inputFields: [{ ...kafka('orders'), field: 'mail' }], transformationType: 'MASKED' };
  await ingest(laptop, { ...JOB, outputs: [kafka('invoices', { columnLineage: { fields: { buyer } } })] });
  expect(await flowsOf(laptop, 'load')).toEqual({
    'orders > invoices': ['feeds', 'value.mail → value.buyer (masked)'],
  });
});

test('the nodes of a Streams topology may have spaces in their names', async () => {
  const laptop = await shopWith(TOPICS);
  await ingest(laptop, TOPOLOGY.replace(/\b[ab]\b(?!y)/g, 'Step $&'), { app: 'billing' });
  expect(await flowsOf(laptop, 'billing')).toMatchObject({ 'orders > invoices': ['feeds'] });
});

test('a stream that only looks into a table does not feed what the table feeds', async () => {
  const laptop = await shopWith([...TOPICS, 'billing-known-changelog']);
  const topology = `Topologies:
   Sub-topology: 0
    Source: a (topics: [orders])
      --> KSTREAM-LEFTJOIN-0000000005
    Processor: KSTREAM-LEFTJOIN-0000000005 (stores: [known])
      --> b
    Sink: b (topic: invoices)
    Source: c (topics: [refunds])
      --> KTABLE-SOURCE-0000000002
    Processor: KTABLE-SOURCE-0000000002 (stores: [known])
      --> d
    Sink: d (topic: credits)
`;
  await ingest(laptop, topology, { app: 'billing' });
  const flows = await flowsOf(laptop, 'billing');
  expect(flows).toMatchObject({ 'refunds > invoices': ['feeds'], 'orders > credits': ['ruled-out'] });
});

test('a job with no usable name is skipped, and the others are kept', async () => {
  const events = [{ ...JOB, job: { namespace: 'etl', name: 'select '.repeat(50) } }, JOB];
  expect(await ingest(await shopWith([]), events)).toMatchObject({ apps: ['load'], skipped: 1 });
});

test.each([
  ['openlineage', JSON.stringify({ ...JOB, inputs: [kafka('refunds')] }), 'refunds > load (declared)'],
  ['streams-topology', TOPOLOGY, 'refunds > billing (declared)'],
])("%s is found far into an application's log", async (kind, printed, edge) => {
  const laptop = await shopWith(TOPICS);
  const log = `${'10:00:00 INFO Still starting\n'.repeat(10_000)}10:00:01 INFO ${printed}\n`;
  expect(await ingest(laptop, log, { app: 'billing' })).toMatchObject({ kinds: [kind] });
  expect(await edgesOf(laptop)).toContain(edge);
});

test('an AsyncAPI address with parameters fits only topics that have all its fixed parts', async () => {
  const laptop = await shopWith(['eu-orders-v1', 'eu-refunds-v1', 'invoices', 'a.ba']);
  const channels = { '{region}-orders-{version}': { subscribe: {} }, 'a.ba{x}a': { subscribe: {} } };
  await ingest(laptop, { asyncapi: '2.6.0', info: { title: 'billing' }, channels });
  expect(await edgesOf(laptop)).toEqual(['billing > eu-orders-v1 (inferred)']);
});

test('two AsyncAPI documents about one application add up', async () => {
  const laptop = await shopWith(TOPICS);
  for (const topic of ['invoices', 'credits']) {
    const document = { asyncapi: '2.6.0', info: { title: topic }, channels: { [topic]: { subscribe: {} } } };
    await ingest(laptop, document, { app: 'billing' });
  }
  expect(await edgesOf(laptop)).toEqual(['billing > credits (declared)', 'billing > invoices (declared)']);
});

const worker = (namespace: string, owner: string, topic: string) => `apiVersion: backstage.io/v1alpha1
kind: Component
metadata: { name: worker, namespace: ${namespace} }
spec: { owner: ${owner}, providesApis: [events] }
---
apiVersion: backstage.io/v1alpha1
kind: API
metadata: { name: events, namespace: ${namespace} }
spec: { type: asyncapi, definition: '{ asyncapi: 2.6.0, channels: { ${topic}: { subscribe: {} } } }' }
`;

test('Backstage components of one name in two namespaces keep their own owners', async () => {
  const [first, second] = [worker('billing', 'finance', 'invoices'), worker('shop', 'sales', 'orders')];
  const [together, apart] = [await shopWith(TOPICS), await shopWith(TOPICS)];
  const [finance, sales] = [
    { owner: 'finance', outputs: ['invoices'] },
    { owner: 'sales', outputs: ['orders'] },
  ];
  await ingest(together, `${first}---\n${second}`);
  expect(await together.call('apps.list', {})).toMatchObject([
    { name: 'billing/worker', ...finance },
    { name: 'shop/worker', ...sales },
  ]);
  for (const file of [first, second, first, second]) await ingest(apart, file);
  expect(await apart.call('apps.list', {})).toMatchObject([
    { name: 'shop/worker', ...sales },
    { name: 'worker', ...finance },
  ]);
});

test('a document that gives another owner than an earlier source is warned of', async () => {
  const laptop = await shopWith(TOPICS);
  const warningsOf = async (owner: string) =>
    (await ingest(laptop, { asyncapi: '2.6.0', info: { title: 'worker', 'x-owner': owner } })).warnings;
  await ingest(laptop, worker('default', 'finance', 'invoices'));
  expect(await warningsOf('sales')).toMatchObject([
    { message: expect.stringMatching(/worker.*finance.*backstage\/component\/worker.*sales/) },
  ]);
  expect(await laptop.call('apps.get', { name: 'worker' })).toMatchObject({
    app: { owner: null },
    ownerCandidates: expect.arrayContaining(
      ['sales', 'finance'].map((owner) => expect.objectContaining({ owner })),
    ),
  });
  expect(await warningsOf('finance')).toEqual([]);
  expect(await laptop.call('apps.list', {})).toMatchObject([{ owner: 'finance' }]);
  await laptop.call('apps.register', { apps: [{ name: 'worker', owner: 'treasury' }] });
  expect(await warningsOf('sales')).toEqual([]);
});
