// The sandbox with real Connect, Debezium, Iceberg, PostgreSQL and S3. psql, kcat and Iceberg's reader are the judges.
import { mkdtempSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFailed, test } from 'vitest';
import { parse } from 'yaml';
import { addServers } from '../../scripts/demo/servers.ts';
import { QUICK_START_FLAGS, run } from '../../scripts/kafka/java.ts';
import { ARCHIVE_POLICY_FILE } from '../../scripts/sandbox/connect.ts';
import {
  sandboxDispose,
  sandboxDown,
  sandboxStatus,
  sandboxUp,
  type Sandbox,
} from '../../scripts/sandbox/index.ts';
import { requireSettings } from '../../scripts/sandbox/settings.ts';
import { postgresLogin, s3Login } from '../../scripts/sandbox/stores.ts';
import { jsonApi } from '../../scripts/servers/launch.ts';
import { psql } from '../../scripts/servers/postgres.ts';
import { askS3 } from '../../scripts/servers/s3.ts';
import { ensureIceberg } from '../../scripts/setup/connect-plugins.ts';
import { ensureJava } from '../../scripts/setup/java.ts';
import { kafkaId } from '../../shared/ids.ts';
import { bareKcat, unique } from '../support/broker.ts';
import { operatorOf } from '../support/changes.ts';
import { openLaptop, type Laptop } from '../support/laptop.ts';
import { edgesOf } from '../support/lineage.ts';
import { approvedPolicy, policyOn, policyText } from '../support/policies.ts';
import { filesHolding } from '../support/scratch.ts';

const PATIENCE = { timeout: 90_000, interval: 1000 };
const dir = mkdtempSync(join(tmpdir(), 'headwater sandbox-'));
let sandbox: Sandbox;

beforeAll(async () => {
  sandbox = await sandboxUp({ dir, port: 0, with: ['postgres', 'connect', 's3'], onProgress: () => {} });
}, 900_000);
afterAll(() => sandboxDispose(dir));

const askConnect = (method: string, path: string, body?: object) =>
  jsonApi('Connect', sandbox.connect!.url)<any>(method, path, body);
const consume = async (topic: string, ...args: string[]) =>
  (await bareKcat(['-F', sandbox.kcatConfig, '-C', '-e', '-q', '-t', topic, ...args])).stdout
    .trim()
    .split('\n');

async function laptopIn(governanceTopic: string) {
  const laptop = openLaptop();
  const { security } = await laptop.call('clusters.import', { path: sandbox.adminProperties });
  await laptop.call('clusters.add', {
    name: 'test',
    mode: 'full',
    bootstrap: [sandbox.bootstrap],
    security,
    governanceTopic,
  });
  await laptop.call('sync.run', {});
  return operatorOf(laptop);
}

const tag = ({ call }: Laptop, name: string, entities: string[], value = true) =>
  call('metadata.edit', {
    targets: entities.map((entity) => ({ cluster: 'test', entity })),
    changes: [{ field: `tag:${name}`, value }],
  });

/** Where a field goes, as in `shop.crm.contacts#phone masked`. */
const onward = async ({ call }: Laptop, entity: string) =>
  (await call('sensitivity.get', { entity })).held
    .flatMap((held) => held.onward)
    .map(({ to, stop, certain }) =>
      [to.id.replace(/^.*\//, ''), stop ?? (certain ? '' : 'possible')].join(' ').trim(),
    )
    .sort();

test('lineage says what the connectors really do to each field, under the name of the store', async () => {
  const [row] = await psql(
    postgresLogin(requireSettings(dir)),
    'SELECT row_to_json(c) FROM crm.contacts c LIMIT 1',
  );
  expect(JSON.parse(row!)).toMatchObject({
    email_address: expect.stringContaining('@'),
    phone: '***',
    address_city: expect.any(String),
  });
  expect(row).not.toMatch(/birth/i);
  const [change] = await consume('cdc.support.tickets', '-c', '1');
  expect(JSON.parse(change!).after).toMatchObject({
    requester_email: expect.stringContaining('@'),
    callback_phone: '********',
  });
  expect(change).not.toContain('internal_notes');

  const workspace = unique('_headwater');
  const ana = await laptopIn(workspace);
  const connectEdges = async (laptop: Laptop) =>
    (await laptop.call('topology.graph', {})).edges
      .flatMap(({ from, to }) => [from, to])
      .filter((id) => /^postgres:.*\.(contacts|tickets)$/.test(id));
  const servers = async (laptop: Laptop) => [
    ...new Set((await connectEdges(laptop)).map((id) => id.split('/')[2])),
  ];
  await addServers(ana.call, 'test', { ...sandbox, postgres: undefined });
  await ana.call('sync.run', {});
  expect(await servers(ana)).toEqual([expect.stringMatching(/^server-/)]);
  await addServers(ana.call, 'test', sandbox);
  await ana.call('stores.test', { name: 'shop' });
  expect(await servers(ana)).toEqual(['shop']);

  const [profile, ticket] = ['customers.profiles#value.', 'table:shop/support.tickets#'];
  const expected = {
    [`${profile}email`]: ['shop.crm.contacts#email_address', 'shop.crm.newsletter_audience#email_address'],
    [`${profile}phone`]: ['shop.crm.contacts#phone masked'],
    [`${profile}dateOfBirth`]: ['shop.crm.contacts dropped'],
    [`${profile}address.city`]: ['shop.crm.contacts#address_city', 'shop.crm.newsletter_audience dropped'],
    [`${ticket}requester_email`]: [
      'cdc.support.tickets#value.after.requester_email',
      'cdc.support.tickets#value.before.requester_email',
    ],
    [`${ticket}callback_phone`]: [
      'cdc.support.tickets#value.after.callback_phone masked',
      'cdc.support.tickets#value.before.callback_phone masked',
    ],
    [`${ticket}internal_notes`]: ['cdc.support.tickets dropped'],
  };
  await ana.call('fields.sample', { topic: 'customers.profiles' });
  await tag(ana, 'PII', Object.keys(expected));
  const found = await Promise.all(
    Object.keys(expected).map(async (field) => [field, await onward(ana, field)]),
  );
  expect(Object.fromEntries(found)).toEqual(expected);

  // Ben has the Connect but not the store.
  await ana.call('sync.run', {});
  const ben = await laptopIn(workspace);
  await addServers(ben.call, 'test', { ...sandbox, postgres: undefined });
  await ben.call('sync.run', {});
  expect(await servers(ben)).toEqual(['shop']);
});

async function icebergRows(config: Record<string, string>, ...columns: string[]) {
  const settings = requireSettings(dir);
  const { accessKeyId, secretAccessKey } = s3Login(settings);
  const catalog = {
    ...Object.fromEntries(
      Object.entries(config).flatMap(([name, value]) =>
        name.startsWith('iceberg.catalog.') ? [[name.slice(16), value]] : [],
      ),
    ),
    'jdbc.password': postgresLogin(settings, 'lake').password,
    's3.access-key-id': accessKeyId,
    's3.secret-access-key': secretAccessKey,
  };
  const source = join(import.meta.dirname, '../support/java/IcebergRows.java');
  const args = [...columns, ...Object.entries(catalog).map((pair) => pair.join('='))];
  const env = { ...process.env, AWS_EC2_METADATA_DISABLED: 'true' };
  const classPath = join(await ensureIceberg(), 'libs', '*');
  const { stdout } = await run(
    await ensureJava(),
    [...QUICK_START_FLAGS, '-cp', classPath, source, ...args],
    { env },
  );
  return stdout.trim().split('\n');
}

test('the Archive policy sends tagged topics to S3, once, and touches only its own connectors', async () => {
  onTestFailed(() =>
    console.error(readFileSync(join(dir, 'connect', 'worker.log'), 'utf8').replace(/\n\s.*/g, '')),
  );
  const workspace = unique('_headwater');
  const ana = await laptopIn(workspace);
  await addServers(ana.call, 'test', { ...sandbox, postgres: undefined });
  const sink = { ...parse(readFileSync(join(dir, ARCHIVE_POLICY_FILE), 'utf8')).with, everySeconds: 2 };
  const foreign = {
    ...(await askConnect('GET', '/connectors/crm-contacts-sink/config')),
    name: 'lake-catalog.prices',
  };
  await askConnect('POST', '/connectors', { name: foreign.name, config: foreign, initial_state: 'STOPPED' });
  await tag(ana, 'lake', ['catalog.products', 'catalog.prices']);
  const [{ clusterId }] = await ana.call('clusters.list', {});
  // A topic that does not exist gets no sink.
  await tag(ana, 'raw', ['customers.consents', kafkaId(clusterId!, 'topic', 'no.such.topic')]);
  const fields = { name: 'lake', tag: 'lake', do: 'archive', with: sink } as const;
  const policy = await approvedPolicy(ana, fields);
  const raw = await approvedPolicy(ana, {
    name: 'raw',
    tag: 'raw',
    do: 'archive',
    with: { ...sink, values: 'bytes' },
  });
  const states = async (of = policy) =>
    Object.fromEntries(
      (await of.plan()).entities.map(({ name, state, detail }) => [name, `${state}: ${detail}`]),
    );

  expect((await policy.plan()).plans).toHaveLength(1);
  expect(await askConnect('GET', '/connectors')).not.toContain('lake-catalog.products');
  expect(await policy.apply()).toMatchObject([{ outcome: 'done' }]);
  expect(await policy.apply()).toEqual([]);

  // The sink commits its offsets before the table, so the catalog tells when there are rows.
  const settings = requireSettings(dir);
  const committed = () =>
    psql(
      postgresLogin(settings, 'lake', 'lake'),
      'SELECT 1 FROM iceberg_tables WHERE previous_metadata_location IS NOT NULL',
    );
  await expect.poll(committed, PATIENCE).toHaveLength(1);
  // Only now, since two sinks would race to make the catalog's own tables.
  expect(await raw.apply()).toMatchObject([{ outcome: 'done' }]);
  await expect.poll(committed, PATIENCE).toHaveLength(2);
  const config = await askConnect('GET', '/connectors/lake-catalog.products/config');
  const [skus, consents] = [
    await consume('catalog.products', '-f', '%k\n'),
    await consume('customers.consents', '-c', '5'),
  ];
  expect(skus).toHaveLength(48);
  await expect
    .poll(() => icebergRows(config, 'kafka.catalog_products:sku', 'kafka.customers_consents:value'), {
      timeout: 40_000,
    })
    .toEqual(expect.arrayContaining([...skus, ...consents]));
  const objects = await (await askS3(s3Login(settings), 'GET', '/shop-archive?list-type=2')).text();
  expect(objects).toMatch(/<Key>topics\/kafka\/catalog_products\/data\/[^<]+\.parquet/);
  await ana.call('sync.run', {});
  expect(await states()).toEqual({
    'catalog.products': 'ok: lake-catalog.products is running, and had caught up at the last refresh.',
    'catalog.prices': expect.stringMatching(/^failed: .*not this policy's/),
  });
  expect(await edgesOf(ana)).toContainEqual(
    expect.stringMatching(/^lake-catalog.products > .*shop-archive\/topics\/kafka\/catalog_products/),
  );

  // Ben approves the same text, and neither makes the sink again nor takes it away.
  const ben = await laptopIn(workspace);
  await addServers(ben.call, 'test', { ...sandbox, postgres: undefined });
  const bens = policyOn(ben, 'lake');
  await bens.approve();
  expect((await states(bens))['catalog.products']).toMatch(/^ok: .*not made from here/);

  await askConnect('PUT', '/connectors/lake-catalog.products/pause');
  await expect
    .poll(() => states(), PATIENCE)
    .toMatchObject({ 'catalog.products': expect.stringMatching(/^failed: .*paused/) });
  await ana.call('policies.save', {
    text: policyText({ ...fields, with: { ...sink, everySeconds: 60 } }),
    over: (await policy.get()).text,
  });
  await policy.approve();
  expect(await policy.apply()).toMatchObject([
    { outcome: 'done', steps: [{ what: 'iceberg.control.commit.interval-ms', after: '60000' }] },
  ]);

  await tag(ana, 'lake', ['catalog.products', 'catalog.prices'], false);
  await ben.call('sync.run', {});
  expect(await bens.apply()).toEqual([]);
  expect(await policy.apply()).toMatchObject([{ outcome: 'done' }]);
  expect((await askConnect('GET', '/connectors')).filter((name: string) => name.startsWith('lake-'))).toEqual(
    [foreign.name],
  );
  const { secretAccessKey } = s3Login(settings);
  expect([
    filesHolding(ana.dataDir, secretAccessKey),
    (await consume(workspace)).filter((line) => line.includes(secretAccessKey)),
  ]).toEqual([[], []]);
}, 600_000);

test('status knows each server, and down stops them all', async () => {
  const { state, postgres, connect, s3 } = await sandboxStatus({ dir });
  expect(state).toBe('up');
  process.kill(s3!.pid!, 'SIGKILL');
  await expect.poll(() => sandboxStatus({ dir })).toMatchObject({ state: 'partial', s3: { pid: null } });
  await sandboxDown({ dir, onProgress: () => {} });
  expect(await sandboxStatus({ dir })).toMatchObject({ state: 'down' });
  await expect(fetch(connect!.url)).rejects.toThrow();
  await expect(psql(postgresLogin(requireSettings(dir)), 'SELECT 1')).rejects.toThrow(
    new URL(postgres!.url).port,
  );
});
