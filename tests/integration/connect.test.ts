import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { startOwnBroker, unique, type OwnBroker } from '../support/broker.ts';
import { startConnect } from '../support/connect-worker.ts';
import { operatorOf } from '../support/changes.ts';
import { openCli } from '../support/cli.ts';
import { connectedLaptop } from '../support/laptop.ts';
import { edgesOf, flowsOf } from '../support/lineage.ts';
import { filesHolding } from '../support/scratch.ts';

const PATIENCE = { timeout: 90_000, interval: 1000 };
const TRANSFORMS = 'org.apache.kafka.connect.transforms';
const PASSWORD = 'correct-horse-battery';

let broker: OwnBroker;
let connect: Awaited<ReturnType<typeof startConnect>>;
beforeAll(async () => {
  broker = await startOwnBroker();
  connect = await startConnect(broker.bootstrap);
}, 600_000);
afterAll(async () => {
  await connect?.stop();
  await broker?.dispose();
});

async function laptopWithConnect() {
  const laptop = await connectedLaptop({ bootstrap: [broker.bootstrap], mode: 'full' });
  await laptop.call('sync.run', {});
  await laptop.call('endpoints.add', { name: 'workers', kind: 'connect', url: connect.url });
  const synced = async <T>(read: () => Promise<T>) => laptop.call('sync.run', {}).then(read);
  return { ...laptop, synced };
}

async function create(name: string, settings: Record<string, string>) {
  await connect.create(name, settings);
  onTestFinished(() => connect.ask('DELETE', `/connectors/${name}`).catch(() => {}));
}

test('connectors are applications with their datasets, renames and masks, and no password is kept', async () => {
  await broker.createTopic('customers');
  await broker.createTopic('lines');
  await broker.produce('customers', [{ value: '{"mail":"ana@example.com","name":"Ana"}' }]);
  writeFileSync(join(connect.dir, 'in.txt'), 'one\ntwo\n');
  await create('importer', {
    'connector.class': 'FileStreamSource',
    file: join(connect.dir, 'in.txt'),
    topic: 'lines',
  });
  await create('archiver', {
    'connector.class': 'FileStreamSink',
    file: join(connect.dir, 'out.txt'),
    topics: 'customers',
    'connection.password': PASSWORD,
    'connection.url': `jdbc:postgresql://db.invalid/shop?password=${PASSWORD}`,
    transforms: 'rename,mask',
    'transforms.rename.type': `${TRANSFORMS}.ReplaceField$Value`,
    'transforms.rename.renames': 'mail:contact,name:label',
    'transforms.mask.type': `${TRANSFORMS}.MaskField$Value`,
    'transforms.mask.fields': 'contact',
  });
  const laptop = await laptopWithConnect();
  const { call, synced } = laptop;

  await expect
    .poll(() => synced(() => edgesOf(laptop)), PATIENCE)
    .toEqual([
      expect.stringMatching(/^archiver > file:.*out\.txt \(declared\)$/),
      'customers > archiver (observed)',
      expect.stringMatching(/^file:.*in\.txt > importer \(declared\)$/),
      'importer > lines (observed)',
    ]);
  expect(await call('connectors.list', {})).toMatchObject([
    { name: 'archiver', type: 'sink', state: 'RUNNING', tasks: [{ id: 0, state: 'RUNNING' }] },
    { name: 'importer', type: 'source', state: 'RUNNING' },
  ]);
  expect(Object.values(await flowsOf(laptop, 'archiver'))).toEqual([
    ['feeds', 'value.mail → contact (masked)', 'value.name → label'],
  ]);
  expect((await call('producers.refresh', { topic: 'lines' })).producers).toMatchObject([
    { app: 'importer' },
  ]);
  expect(filesHolding(laptop.dataDir, PASSWORD)).toEqual([]);
  const [{ governanceTopic }] = (await call('clusters.list', {})) as any;
  const { stdout: shared } = await broker.kcat(['-C', '-t', governanceTopic, '-e', '-q']);
  expect(shared).toContain('archiver');
  expect(shared).not.toContain(PASSWORD);

  await connect.ask('DELETE', '/connectors/importer');
  await expect
    .poll(() => synced(() => call('apps.list', {})), PATIENCE)
    .toMatchObject([{ name: 'archiver', health: 'running' }]);
}, 300_000);

test('a failed task degrades its application, and a Connect that is gone leaves what it showed', async () => {
  await broker.createTopic('broken');
  await broker.produce('broken', [{ value: `not json ${PASSWORD}` }]);
  await create('choker', {
    'connector.class': 'FileStreamSink',
    file: join(connect.dir, 'never.txt'),
    topics: 'broken',
  });
  const { call, synced, dataDir } = await laptopWithConnect();
  await expect
    .poll(() => synced(() => call('attention.list', {})), PATIENCE)
    .toMatchObject([{ title: 'Degraded: choker' }]);
  expect(filesHolding(dataDir, PASSWORD)).toEqual([]);

  await call('endpoints.update', { name: 'workers', changes: { url: `${connect.url}/nowhere` } });
  expect(await call('endpoints.test', { name: 'workers' })).toMatchObject({ state: 'failed' });
  expect((await call('apps.list', {})).map(({ name }) => name)).toContain('choker');
}, 300_000);

test('MirrorMaker joins a topic of one cluster to its copy on another', async () => {
  const topic = unique('orders');
  const east = await startOwnBroker();
  onTestFinished(() => east.dispose());
  await east.createTopic(topic);
  await east.produce(topic, [{ value: '1' }]);
  const bytes = 'org.apache.kafka.connect.converters.ByteArrayConverter';
  await create('mirror', {
    'connector.class': 'org.apache.kafka.connect.mirror.MirrorSourceConnector',
    'source.cluster.alias': 'east',
    'source.cluster.bootstrap.servers': east.bootstrap,
    'target.cluster.bootstrap.servers': broker.bootstrap,
    topics: topic,
    'replication.factor': '1',
    'emit.offset-syncs.enabled': 'false',
    'sync.topic.acls.enabled': 'false',
    'key.converter': bytes,
    'value.converter': bytes,
  });
  const laptop = await laptopWithConnect();
  await laptop.call('clusters.add', {
    name: 'east',
    bootstrap: [east.bootstrap],
    governanceTopic: unique('_headwater'),
  });
  const downstream = async () =>
    (await laptop.call('topology.impact', { cluster: 'east', entity: topic })).affected;
  await expect
    .poll(() => laptop.synced(downstream), PATIENCE)
    .toMatchObject([
      { name: 'mirror', possible: false },
      { name: `east.${topic}`, cluster: 'test', possible: false },
    ]);
}, 300_000);

test('a connector is created, paused, edited and restarted, and its password is shown and stored nowhere', async () => {
  const [topic, connector] = [await broker.createTopic('exports'), 'export sink'];
  const laptop = await laptopWithConnect();
  const { plan, change, apply, undo, planRefusal, call } = operatorOf(laptop);
  const real = (what: string) => connect.ask('GET', `/connectors/${encodeURIComponent(connector)}/${what}`);
  const config = {
    'connector.class': 'FileStreamSink',
    topics: topic,
    file: join(connect.dir, 'exports.txt'),
    'db.password': PASSWORD,
  };

  const invalid = await planRefusal({
    kind: 'connector-create',
    connector,
    config: { ...config, 'tasks.max': PASSWORD },
  });
  expect(invalid).toMatchObject({ code: 'invalid-connector', message: expect.stringContaining('tasks.max') });
  expect(
    (await planRefusal({ kind: 'connector-create', connector, config: { 'connector.class': 'Nothing' } }))
      .message,
  ).toMatch(/refused: .*Nothing/);
  const creation = await plan({ kind: 'connector-create', connector, config });
  const created = await apply(creation);
  expect([created.outcome, await real('config')]).toEqual(['done', { ...config, name: connector }]);
  await expect
    .poll(() => real('status').catch(() => null), PATIENCE)
    .toMatchObject({ tasks: [{ state: 'RUNNING' }] });

  const paused = await change({ kind: 'connector-state', connector, action: 'pause' });
  expect(await real('status')).toMatchObject({
    connector: { state: 'PAUSED' },
    tasks: [{ state: 'PAUSED' }],
  });
  await undo(paused);
  const stopped = await change({ kind: 'connector-state', connector, action: 'stop' });
  await undo(await change({ kind: 'connector-state', connector, action: 'resume' }));
  expect(await real('status')).toMatchObject({ connector: { state: 'STOPPED' }, tasks: [] });
  await undo(stopped);

  const shown = await call('connectors.config', { connector });
  const missing = join(connect.dir, 'missing');
  const edited = await change({
    kind: 'connector-config',
    connector,
    config: { ...shown, file: join(missing, 'exports.txt') },
  });
  expect([edited.steps.length, (await real('config'))['db.password']]).toEqual([1, PASSWORD]);
  const attention = () => laptop.synced(() => call('attention.list', {}));
  await expect
    .poll(attention, PATIENCE)
    .toContainEqual(expect.objectContaining({ title: `Degraded: ${connector}` }));
  expect(await apply(await plan({ kind: 'connector-state', connector, action: 'restart' }))).toMatchObject({
    problem: { code: 'failed-again' },
  });
  mkdirSync(missing);
  expect(await change({ kind: 'connector-state', connector, action: 'restart' })).toMatchObject({
    steps: [{ what: 'Task 0', before: 'FAILED' }],
  });
  await undo(edited);
  expect(await real('config')).toEqual({ ...config, name: connector });

  const file = join(connect.dir, 'password.properties');
  writeFileSync(file, Buffer.from(`\uFEFFdb.password=${PASSWORD}-2\r\n`, 'utf16le'));
  const [rotated] = await openCli(laptop.dataDir).json(
    'connector',
    'edit',
    connector,
    '--file',
    file,
    '--yes',
  );
  expect([rotated.noUndo, (await real('config'))['db.password']]).toEqual([
    expect.stringContaining('secret'),
    `${PASSWORD}-2`,
  ]);
  await undo(created, true);
  await expect(real('config')).rejects.toThrow('404');

  const { governanceTopic } = await call('clusters.get', {});
  const published = (await broker.kcat(['-C', '-t', governanceTopic, '-e', '-q'])).stdout;
  expect(published).toContain('connector-config');
  expect(
    JSON.stringify([invalid, creation, shown, rotated, published, await call('changes.list', {})]),
  ).not.toContain(PASSWORD);
  expect(filesHolding(laptop.dataDir, PASSWORD)).toEqual([]);
});
