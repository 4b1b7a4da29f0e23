import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'lossless-json';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { FUNCTIONS_FILE } from '../../shared/wording/flink.ts';
import { bareKcat, createTopic, produce, testBroker, unique } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';
import * as data from '../support/flink-data.ts';
import { startFlink } from '../support/flink.ts';
import { policyText } from '../support/policies.ts';
import { startRegistry, type TestRegistry } from '../support/registry.ts';
import { filesHolding } from '../support/scratch.ts';
import { startService } from '../support/service.ts';
import { startSharedBroker } from '../support/shared-broker.ts';

const KEY = 'f1a7'.repeat(16);
const SOON = { timeout: 120_000, interval: 500 };
const governanceTopic = unique('_headwater');
const folder = mkdtempSync(join(tmpdir(), 'headwater-flink-'));
const env = { HEADWATER_KEYCHAIN: 'off', KEY, OTHER_KEY: 'x'.repeat(32), PASSWORD: 'admin-secret' };
const cli = openCli(join(folder, 'ana'), env);
const stops: (() => Promise<unknown>)[] = [];
let flink: Awaited<ReturnType<typeof startFlink>>;
let registry: TestRegistry;
let framed: Buffer;

beforeAll(async () => {
  const withBroker = async () => {
    if (process.env.HEADWATER_TEST_BROKER) return;
    const { file, stop } = await startSharedBroker();
    process.env.HEADWATER_TEST_BROKER = file;
    stops.push(stop);
  };
  const withFlink = async () => {
    await cli.json('flink', 'functions', folder);
    writeFileSync(join(folder, 'key'), `${KEY}\n`);
    const module = 'org.apache.flink.kafka.shaded.org.apache.kafka.common.security.plain.PlainLoginModule';
    flink = await startFlink(join(folder, FUNCTIONS_FILE), {
      HEADWATER_PSEUDONYM_KEY_FILE: join(folder, 'key'),
      HEADWATER_KAFKA_JAAS: `${module} required username="admin" password="${env.PASSWORD}";`,
    });
    stops.push(flink.stop);
  };
  const withRegistry = async () => stops.push((registry = await startRegistry()).stop);
  const started = await Promise.allSettled([withBroker(), withFlink(), withRegistry()]);
  for (const each of started) if (each.status === 'rejected') throw each.reason;

  const id = await registry.register(unique('person'), { schema: data.SCHEMAS.first });
  framed = data.avroRecord(data.SCHEMAS.first, id, 'avro@example.com');
  const login = ['--sasl', 'PLAIN', '--username', 'admin', '--password-env', 'PASSWORD'];
  const settings = ['--mode', 'full', '--registry', registry.url, '--governance-topic', governanceTopic];
  await cli.json('cluster', 'add', 'test', '--bootstrap', testBroker().saslPlaintext, ...login, ...settings);
  await cli.json('endpoint', 'add', 'flink', flink.rest);
  await cli.json('endpoint', 'add', 'flink-gateway', flink.gateway);
  await cli.json('pseudonym', 'key', '--env', 'KEY');
});

afterAll(async () => {
  await Promise.all(stops.map((stop) => stop()));
  rmSync(folder, { recursive: true, force: true });
});

const kcat = async (topic: string, ...format: string[]) =>
  (
    await bareKcat([
      '-b',
      testBroker().plaintext,
      '-C',
      '-e',
      '-q',
      '-t',
      topic,
      '-X',
      'fetch.wait.max.ms=20',
      ...format,
    ])
  ).stdoutBytes;

/** By time, which a job keeps. Bytes are Latin-1, so that nothing is lost. */
async function read(topic: string) {
  const [between, end] = ['<|>', '<end>'];
  const text = (
    await kcat(topic, '-f', `${['%T', '%K', '%k', '%S', '%s', '%h'].join(between)}${end}`)
  ).toString('latin1');
  return text
    .split(end)
    .slice(0, -1)
    .map((line) => {
      const [time, keySize, key, size, value = '', headers = ''] = line.split(between);
      return {
        n: (Number(time) - data.START_MS) / 1000,
        key: keySize === '-1' ? null : key,
        value: size === '-1' ? null : value,
        headers: headers
          .split(',')
          .filter((each) => each && !each.startsWith('headwater.copy.'))
          .sort(),
      };
    })
    .sort((a, b) => a.n - b.n);
}

const parseLosslessly = (json: string) => parse(json, null, { onDuplicateKey: ({ newValue }) => newValue });
const exactly = (json: string | null) => json && parseLosslessly(Buffer.from(json, 'latin1').toString());
const jobNamed = async (name: string, by = cli) =>
  jsonLines((await by.run('--json', 'flink', 'list')).stdout).find((job) => job.name === name);

async function submit(name: string) {
  expect(await cli.json('flink', 'submit', name, '--yes')).toMatchObject([{ state: 'done' }]);
}

test('a pseudonymising job writes what the local copy does, and only then stops a tag', async () => {
  const source = await createTopic(unique('people'), { partitions: 2 });
  const [local, target] = [
    `${source}.pseudonymised`,
    await createTopic(`${source}.safe`, { partitions: 2, config: { 'max.message.bytes': 50_000 } }),
  ];
  const records = data.toPseudonymise(framed);
  await produce(source, data.timed(records));
  await cli.json('tag', `${source}#value.mail`, 'PII');
  const fields = Object.entries(data.TREATMENTS).flatMap((each) => ['--field', each.join('=')]);
  const [script] = await cli.json(
    'flink',
    'pseudonymise',
    'safe',
    source,
    target,
    ...fields,
    '--out',
    folder,
  );
  expect(readFileSync(join(folder, 'safe.sql'), 'utf8')).toBe(script.sql);
  const holders = async () => (await cli.json('sensitive', '--tag', 'PII')).map(({ name }) => name);
  expect(await jobNamed('safe')).toMatchObject({ state: 'absent' });
  expect(await holders()).toContain(target);

  await submit('safe');
  const later = await registry.register(unique('person'), { schema: data.SCHEMAS.tagged });
  records.push({ key: 'c-8', value: data.avroRecord(data.SCHEMAS.tagged, later, null) });
  await produce(source, data.timed(records).slice(-1));
  await cli.json('tag', source, 'copied');
  const policy = join(folder, 'policy.yaml');
  writeFileSync(
    policy,
    policyText({ name: 'local', tag: 'copied', do: 'pseudonymise', with: { fields: data.TREATMENTS } }),
  );
  await cli.json('policy', 'add', policy);
  await cli.json('policy', 'approve', 'local', '--yes');
  await cli.json('policy', 'run', 'local', '--yes');
  const parsed = async (topic: string) =>
    (await read(topic)).map((each) => ({ ...each, value: exactly(each.value) }));
  const expected = await parsed(local);
  expect(expected).toHaveLength(records.length - data.LEFT_OUT);
  await expect.poll(() => parsed(target), SOON).toEqual(expected);

  // The local copy waits at the first of these, and the target refuses the second.
  await produce(source, [
    { value: '{"mail":"leak@example.com"}', headers: { from: 'leak@example.com' } },
    { value: `"${'x'.repeat(60_000)}"` },
  ]);
  await expect
    .poll(() => jobNamed('safe'), SOON)
    .toMatchObject({ state: 'running', leftOut: data.LEFT_OUT + 2 });
  expect((await kcat(target, '-J')).toString()).not.toMatch(
    /(?:ana|leak|first|second|list)@example|nickname|4111111/,
  );
  expect(await holders()).not.toContain(target);
  expect(await cli.json('apps')).toContainEqual(
    expect.objectContaining({
      name: 'safe',
      type: 'Flink job',
      health: 'running',
      inputs: [source],
      outputs: [target],
    }),
  );

  const [{ jid }] = (await flink.get('/jobs/overview')).jobs;
  const seenByOthers =
    script.sql + JSON.stringify(await flink.get(`/jobs/${jid}/config`)) + (await kcat(governanceTopic));
  for (const secret of [KEY, env.PASSWORD]) {
    expect(seenByOthers).not.toContain(secret);
    expect(filesHolding(cli.dataDir, secret)).toEqual([]);
  }

  await cli.json('tag', `${source}#value.n`, 'PII');
  expect(await jobNamed('safe')).toMatchObject({ unmasks: ['value.n'] });
  expect(await cli.json('flink', 'stop', 'safe', '--yes')).toMatchObject([{ state: 'done' }]);
  expect(await jobNamed('safe')).toMatchObject({ state: 'stopped' });
  expect(await cli.json('apps', 'health:stopped')).toMatchObject([{ name: 'safe' }]);
  expect(await cli.run('flink', 'submit', 'safe', '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('value.n'),
  });

  // Nobody knows how the records that are already in a target were treated.
  expect(script.warnings.join()).not.toContain('in the clear');
  const [second] = await cli.json('flink', 'pseudonymise', 'second', source, target, ...fields, '--dry-run');
  expect(second.warnings.join()).toContain(`Earlier records of ${target}`);
  const [moved] = await cli.json(
    'flink',
    'pseudonymise',
    'safe',
    source,
    `${target}2`,
    ...fields,
    '--dry-run',
  );
  expect(moved.warnings.join()).toContain(`${target}2 will lack`);

  // With another key it must write nothing, and is not taken to run.
  await cli.json('pseudonym', 'key', '--env', 'OTHER_KEY', '--replace');
  const other = await createTopic(`${source}.other`);
  await cli.json('flink', 'pseudonymise', 'rekeyed', source, other, ...fields);
  await submit('rekeyed');
  await expect
    .poll(() => jobNamed('rekeyed'), SOON)
    .toMatchObject({ state: 'failing', reason: expect.stringContaining('another pseudonym key') });
  await cli.json('flink', 'stop', 'rekeyed', '--yes');
  expect(await read(other)).toEqual([]);
});

test("filter jobs write the local query's rows", async () => {
  const source = await createTopic(unique('odd'), { partitions: 2 });
  const records = data.toFilter(framed);
  await produce(source, data.timed(records));
  // kafkajs cannot write a header without a value.
  const headers = ['h=1', 'h=42', 'none'].flatMap((each) => ['-H', each]);
  await bareKcat(['-b', testBroker().plaintext, '-P', '-t', source, '-k', 'two', ...headers], {
    stdin: '{"v":3}',
  });
  async function start(name: string, query: string) {
    const target = await createTopic(`${source}.${name}`);
    await cli.json('sql', query, '--save', name);
    await cli.json('flink', 'filter', name, name, target);
    await submit(name);
    return target;
  }
  const columns = data.EXPRESSIONS.map((each) => `${each} AS "${each.replaceAll('"', '""')}"`);
  const everything = `SELECT timestamp_ms, ${columns.join(', ')} FROM "${source}"`;
  const condition = `NOT (o.value.v > 1 OR value.v LIKE 'a%') AND offset <> 2 OR value IS NULL OR value.level = 'HIGH' OR key < 0`;
  const [rows, some] = [
    await start('rows', everything),
    await start('some', `SELECT * FROM "${source}" o WHERE ${condition}`),
  ];

  const { stdout } = await cli.run('--json', 'sql', `${everything} ORDER BY 1`);
  const expected = stdout
    .trimEnd()
    .split('\n')
    .map((line) => parseLosslessly(line));
  expect(expected).toHaveLength(records.length + 1);
  await expect.poll(async () => (await read(rows)).length, SOON).toBe(expected.length);
  expect((await read(rows)).map(({ value }) => exactly(value))).toEqual(expected);

  expect((await read(rows)).find(({ key }) => key === 'two')?.headers).toEqual(['h=42']);

  const passing = await cli.json('sql', `SELECT timestamp_ms AS ms FROM "${source}" o WHERE ${condition}`);
  const originals = (await read(source)).filter(({ n }) =>
    passing.some(({ ms }) => ms === data.START_MS + n * 1000),
  );
  expect(originals.length).toBeGreaterThan(8);
  expect(originals).toContainEqual(expect.objectContaining({ key: 'gone', value: null }));
  await expect.poll(() => read(some), SOON).toEqual(originals);
  for (const name of ['rows', 'some']) await cli.json('flink', 'stop', name, '--yes');
});

test("a detection job's findings are the local scan's, and reach a teammate with the state that the service sees", async () => {
  const [source, twin] = [await createTopic(unique('orders')), await createTopic(unique('orders'))];
  const records = Array.from({ length: 60 }, (_, n) => ({
    key: `order-${n}`,
    value: JSON.stringify(data.toDetect(n)),
    headers: { authorization: `Bearer ${'aB3'.repeat(8)}${n}` },
  }));
  for (const topic of [source, twin]) await produce(topic, [...records, { key: 'gone', value: null }]);
  const quiet = await createTopic(unique('quiet'));
  const [{ notes }] = await cli.json('flink', 'detect', 'watch', source, quiet);
  await submit('watch');
  // After the job was made: a field of common words, one under a name that is data, and Avro.
  const late = [
    { value: '{"backupEmail":"late@example.com","jdoe77":"jane@example.com"}' },
    { value: framed },
  ];
  await produce(source, late);

  const named = (findings: any[]) => findings.map(({ field, kind }) => `${field} ${kind}`).sort();
  const scanned = named(jsonLines((await cli.run('--json', 'pii', 'scan', twin)).stdout));
  expect(scanned).toHaveLength(12);
  expect(scanned).toContain('value.customer.surname name');
  expect(notes.join()).toContain('cannot find name');
  const expected = [
    ...scanned.filter((each) => !each.endsWith(' name')),
    ...['value.backupEmail', 'value[]', 'value.mail', 'value[].mail'].map((path) => `${path} email`),
  ].sort();

  const ben = openCli(join(folder, 'ben'), env);
  const cluster = { name: 'test', bootstrap: testBroker().plaintext, governanceTopic };
  await ben.json(
    'cluster',
    'add',
    'test',
    '--bootstrap',
    cluster.bootstrap,
    '--governance-topic',
    governanceTopic,
  );
  const findings = async () => (await ben.json('sync'), ben.json('pii', 'findings', source));
  await expect.poll(async () => named(await findings()), SOON).toEqual(expected);
  await expect.poll(findings, SOON).toContainEqual(
    expect.objectContaining({
      field: 'value.customer.contact',
      state: 'open',
      reason: expect.stringContaining('10 of the first 10'),
    }),
  );
  const sent = jsonLines((await kcat(governanceTopic)).toString()).filter((event) =>
    event.source.endsWith('flink-scan/watch'),
  );
  const byFinding = Map.groupBy(sent, ({ subject, data }) => subject + data.field);
  expect(byFinding.size).toBe(expected.length);
  for (const events of byFinding.values()) {
    const counts = events.map(({ data }) => data.value.count);
    expect(counts).toEqual([...new Set(counts)].sort((a, b) => a - b));
  }
  expect(
    (await kcat(governanceTopic)).toString().match(/@example|jdoe|hunter|44 7911|37040044|aB3aB3/g),
  ).toBeNull();

  expect(await jobNamed('watch', ben)).toMatchObject({ state: 'unknown', checkedAt: null, spec: null });
  const service = await startService({
    config: { clusters: [cluster], flink: [{ url: flink.rest, everySeconds: 1 }] },
  });
  stops.push(service.close);
  await expect
    .poll(() => jobNamed('watch', ben), SOON)
    .toMatchObject({ state: 'running', checkedBy: 'service' });
  await flink.stop();
  await expect
    .poll(() => jobNamed('watch', ben), SOON)
    .toMatchObject({ state: 'unknown', checkedBy: 'service' });
});
