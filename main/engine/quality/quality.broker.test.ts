import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Input } from '../../../shared/contract/index.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { HOUR_MS } from '../../../shared/time.ts';
import {
  createTopic,
  kafka,
  kcat,
  produce,
  testBroker,
  unique,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { connectedLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { approvedPolicy } from '../../../tests/support/policies.ts';
import { openTransaction } from '../../../tests/support/transaction.ts';

type Check = Input<'quality.save'>['check'];

const write = (topic: string, ...lines: string[]) => kcat(['-P', '-t', topic], { stdin: lines.join('\n') });
const sync = (laptop: Laptop) => laptop.call('sync.run', { sample: 'none' });
const edit = (laptop: Laptop, entity: string, field: string, value: unknown) =>
  laptop.call('metadata.edit', { targets: [{ entity }], changes: [{ field, value }] });
const never = new AbortController().signal;

/** By its id, which needs no sync. */
function checksOn(laptop: Laptop, name: string) {
  const topic = kafkaId(testBroker().clusterId, 'topic', name);
  return {
    add: (check: Check, unmask = false) => laptop.call('quality.save', { topic, check, unmask }),
    try: async (check: Check) =>
      (await Array.fromAsync(laptop.engine.stream('quality.try', { topic, check }, never)))[0],
    run: async () =>
      (await Array.fromAsync(laptop.engine.stream('quality.run', { topics: [topic] }, never))).at(-1)?.checks,
    list: () => laptop.call('quality.checks', { topic }),
  };
}

test('freshness and volume count committed records, not markers, aborts or wrong clocks', async () => {
  let aheadMs = 0;
  const laptop = await connectedLaptop({}, { clock: () => Date.now() + aheadMs });
  const topic = await createTopic(unique('stamps'), {
    partitions: 2,
    config: { 'message.timestamp.after.max.ms': 1e12 },
  });
  const orders = checksOn(laptop, topic);
  const fresh = { kind: 'freshness', within: '1h' } as const;
  const volume = { kind: 'volume', window: '1h', min: 3 } as const;
  expect(await orders.try(fresh)).toMatchObject({
    state: 'breach',
    reason: expect.stringContaining('never had'),
  });

  await produce(topic, [{ value: 'old', partition: 0, timestamp: String(Date.now() - 3 * HOUR_MS) }]);
  await (await openTransaction(kafka(), topic, ['aborted', 'aborted'])).abort();
  await expect
    .poll(() => orders.try(fresh))
    .toMatchObject({ state: 'breach', reason: 'The newest committed record was 3 h old.' });

  await (await openTransaction(kafka(), topic, ['a', 'b'])).commit();
  await expect.poll(() => orders.try(volume)).toMatchObject({ state: 'breach', figure: 2 });
  const { stdout } = await kcat(['-C', '-e', '-q', '-t', topic, '-X', 'isolation.level=read_committed']);
  expect(stdout.trim().split('\n').sort()).toEqual(['a', 'b', 'old']);

  const future = { value: 'future', partition: 0, timestamp: String(Date.now() + 1000 * HOUR_MS) };
  await produce(topic, [...Array(30).fill(future), { value: 'now', partition: 1 }]);
  expect([await orders.try(fresh), await orders.try(volume)]).toMatchObject([
    { state: 'ok' },
    { state: 'ok', figure: 3 },
  ]);
  aheadMs = 2 * HOUR_MS;
  expect(await orders.try(fresh)).toMatchObject({
    state: 'breach',
    reason: expect.stringContaining('in the future'),
  });

  await withAdmin(async (admin) => {
    await admin.fetchTopicMetadata({ topics: [topic] });
    await admin.deleteTopicRecords({
      topic,
      partitions: [0, 1].map((partition) => ({ partition, offset: '-1' })),
    });
  });
  expect(await orders.try(fresh)).toMatchObject({ reason: expect.stringContaining('have all been deleted') });
  expect(await checksOn(laptop, unique('absent')).try(fresh)).toMatchObject({ state: 'unknown' });
});

test('a compacted topic that has lost nothing of the window can be in breach of its volume', async () => {
  const laptop = await connectedLaptop();
  const topic = await createTopic(unique('gap'), { config: { 'cleanup.policy': 'compact' } });
  await produce(topic, [{ key: 'a', value: 'old', timestamp: String(Date.now() - 3 * HOUR_MS) }]);
  await produce(topic, [{ key: 'a', value: 'new' }]);
  expect(await checksOn(laptop, topic).try({ kind: 'volume', window: '1h', min: 2 })).toMatchObject({
    state: 'breach',
    figure: 1,
  });
});

test('a schema check is unknown with no schema, and follows the registry or a file', async () => {
  const topic = await createTopic(unique('typed'));
  await write(topic, '{"sku":"a"}', '{"sku":7}');
  const schema = JSON.stringify({ type: 'object', properties: { sku: { type: 'string' } } });
  let answers: Record<string, unknown> = {};
  const registry = await serveHttp(({ url = '' }, response) => {
    response.writeHead(url in answers ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answers[url] ?? { error_code: 40401, message: 'Subject not found' }));
  });
  const laptop = await connectedLaptop({ registryUrl: registry.url });
  const judged = () => checksOn(laptop, topic).try({ kind: 'schema' });
  expect(await judged()).toMatchObject({
    state: 'unknown',
    reason: expect.stringContaining('No schema is known'),
  });

  const subject = `${topic}-value`;
  answers = {
    [`/subjects/${subject}/versions`]: [1],
    [`/subjects/${subject}/versions/1`]: { subject, version: 1, id: 9, schemaType: 'JSON', schema },
  };
  expect(await judged()).toMatchObject({
    state: 'breach',
    examined: 2,
    samples: [{ partition: 0, offset: '1' }],
  });

  const schemaFile = join(laptop.dataDir, 'lenient.schema.json');
  writeFileSync(schemaFile, '{"type":"object","required":["sku"]}');
  await laptop.call('decoding.set', { topic, value: { schemaFile } });
  expect(await judged()).toMatchObject({ state: 'ok', examined: 2 });
});

test('a team shares checks and states, but a masked field answers only where its rule is approved', async () => {
  const [governanceTopic, topic] = [unique('_headwater'), await createTopic(unique('staff'))];
  let aheadMs = 0;
  const ana = await connectedLaptop({ governanceTopic }, { user: 'ana' });
  const bo = await connectedLaptop({ governanceTopic }, { user: 'bo', clock: () => Date.now() + aheadMs });
  const [hers, his] = [checksOn(ana, topic), checksOn(bo, topic)];
  await produce(topic, ['{"name":"Zebedee","pay":87654321}', { key: 'gone', value: null }]);
  await Promise.all([sync(ana), sync(bo)]);
  await edit(ana, `${topic}#value.pay`, 'tag:PII', true);
  await Promise.all([
    hers.add({ kind: 'pattern', field: 'value.name', pattern: '^A' }),
    his.add({ kind: 'range', field: 'value.pay', max: 5 }),
    edit(bo, topic, 'quality:check:junk', { kind: 'sql' }),
  ]);
  const first = await hers.run();
  expect(first).toMatchObject([
    { name: 'range:value.pay', state: 'unknown', result: { masked: true, failing: 0 } },
    { state: 'breach', result: { examined: 1 } },
    { name: 'junk', state: 'unknown', check: null },
  ]);

  const { name = '', digest = '' } = first?.[0] ?? {};
  await ana.call('quality.approve', { topic, name, digest });
  expect((await hers.run())?.[0]).toMatchObject({ state: 'breach', result: { failing: 1 } });
  const shared = async () => (await kcat(['-C', '-e', '-q', '-t', governanceTopic])).stdout;
  const before = await shared();
  await hers.run();
  expect(await shared()).toBe(before);
  const onDisk = readdirSync(ana.dataDir).map((file) => readFileSync(join(ana.dataDir, file), 'latin1'));
  expect([before, ...onDisk].join()).not.toMatch(/Zebedee|87654321/);

  await sync(bo);
  expect((await his.list()).slice(0, 2)).toMatchObject([
    { state: 'breach', result: { by: 'ana', failing: null, samples: [] } },
    { state: 'breach', result: { by: 'ana', failing: 1 } },
  ]);
  await his.add({ kind: 'range', field: 'value.pay', max: 9e7 });
  expect((await hers.run())?.[0]).toMatchObject({ state: 'unknown', approved: false });
  expect(await ana.refusal('quality.approve', { topic, name, digest })).toMatchObject({ code: 'changed' });
  aheadMs = 3 * HOUR_MS;
  expect((await his.list()).map(({ state }) => state)).toEqual(['unchecked', 'stale', 'unknown']);
});

test('under the High SLA policy bad records open one incident, and good ones close it', async () => {
  const laptop = await connectedLaptop();
  const topic = await createTopic(unique('orders'));
  const id = kafkaId(testBroker().clusterId, 'topic', topic);
  await write(topic, '{"total":1}');
  await sync(laptop);
  await edit(laptop, topic, 'tag:high-sla', true);
  await edit(laptop, 'app:billing', `edge:reads:${id}`, true);
  await edit(laptop, 'app:billing', 'owner', 'payments');
  await edit(laptop, 'team:payments', 'chat', '#payments');
  await checksOn(laptop, topic).add({ kind: 'range', field: 'value.total', min: 0, records: 2 });
  const policy = await approvedPolicy(laptop, {
    tag: 'high-sla',
    do: 'check-quality',
    with: { checks: [{ kind: 'not-null', field: 'value.total', records: 2 }] },
  });
  async function incidents() {
    await policy.run();
    return laptop.call('alerts.incidents', { state: 'all' });
  }
  expect(await incidents()).toEqual([]);
  await laptop.call('alerts.add', { kind: 'quality' });

  // One that can never tell must not keep the incident open.
  await checksOn(laptop, topic).add({ kind: 'schema' });

  await write(topic, '{"total":-5}', '{}');
  await incidents();
  expect(await incidents()).toMatchObject([
    {
      state: 'firing',
      entity: id,
      detail: expect.stringMatching(/1 other check fails too\. Downstream: payments \(#payments\)/),
    },
  ]);
  await write(topic, '{"total":2}', '{"total":3}');
  expect(await incidents()).toMatchObject([{ state: 'closed', ending: 'resolved' }]);

  await edit(laptop, topic, 'tag:high-sla', false);
  await policy.run();
  expect(await checksOn(laptop, topic).list()).toMatchObject([
    { name: 'schema' },
    { name: 'range:value.total' },
  ]);
  expect(await laptop.call('alerts.rules', {})).toMatchObject([{ target: '*' }]);
});

test('the command exits 3 on a breach', async () => {
  const cli = await connectedCli();
  const topic = await createTopic(unique('checked'));
  await write(topic, '{"currency":"EUR"}', '{"currency":"eur"}');
  await cli.json('quality', 'add', topic, 'allowed', 'value.currency', '--value', 'EUR', '--value', 'USD');
  const { code, stdout } = await cli.run('--json', 'quality', 'check', topic);
  expect([code, ...jsonLines(stdout)]).toMatchObject([
    3,
    { topic, state: 'breach', result: { samples: [{ offset: '1' }] } },
  ]);
});
