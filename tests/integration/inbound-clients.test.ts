// What other people's programs send: OpenLineage's client, Monte Carlo's signature, curl, Java and our own client.
import * as fc from 'fast-check';
import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { loads } from '../../main/engine/inbound/monte-carlo/python-json.ts';
import { urlencode } from '../../main/engine/inbound/monte-carlo/signature.ts';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { ensureBuild } from '../../scripts/setup/build.ts';
import { ensureJava } from '../../scripts/setup/java.ts';
import { ensureOpenLineageClient } from '../../scripts/setup/python-client.ts';
import { startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { openLaptop } from '../support/laptop.ts';
import { flowsOf } from '../support/lineage.ts';
import { incidentBody, postIncident, WEBHOOK } from '../support/monte-carlo.ts';
import { scratchDir } from '../support/scratch.ts';
import { startService, type TestService } from '../support/service.ts';

const SECRET = 'sécret';
const HEALTH_URL = 'http://replica.invalid/health';
let broker: OwnBroker;
let service: TestService;
let token: string;

beforeAll(async () => {
  broker = await startOwnBroker();
  const clusters = [{ name: 'test', bootstrap: broker.bootstrap, sampling: false }];
  service = await startService({
    env: { SECRET },
    config: { clusters, monteCarlo: { secret: { env: 'SECRET' } } },
  });
  token = await service.token('ci');
});
afterAll(async () => {
  await service?.close();
  await broker?.dispose();
});

async function run(command: string, args: string[], { input = '', cwd = ROOT } = {}): Promise<string> {
  const env = { ...process.env, HEADWATER_URL: service.url, HEADWATER_TOKEN: token, HEALTH_URL };
  const running = promisify(execFile)(command, args, { cwd, env, maxBuffer: 1 << 26 });
  running.child.stdin!.on('error', () => {}).end(input);
  return (await running).stdout;
}

const python = async (action: string, given: unknown) =>
  JSON.parse(
    await run(await ensureOpenLineageClient(), ['tests/integration/inbound-clients.py', action], {
      input: JSON.stringify(given),
    }),
  );

async function newLaptop() {
  const laptop = openLaptop();
  await laptop.call('clusters.add', { name: 'test', bootstrap: [broker.bootstrap] });
  await laptop.call('governance.exchange', { cluster: 'test' });
  return laptop;
}

test("what is signed is what Python's urlencode gives, for any JSON", async () => {
  const char = fc.oneof(
    fc.constantFrom(...'\'"\\ \n\t\r\0\x7f\x85\xa0\xad~*+%&=é\u2028\u200b\ufeff😀'),
    fc.string({ unit: 'binary', minLength: 1, maxLength: 1 }),
    fc.string({ maxLength: 3 }),
  );
  const text = fc.oneof(
    { arbitrary: fc.string({ unit: char, maxLength: 5 }), weight: 30 },
    { arbitrary: fc.constant('\ud800'), weight: 1 },
  );
  const string = text.map((each) => JSON.stringify(each));
  const key = fc.oneof(string, fc.constantFrom('"2"', '"10"', '"1"', '"a"', '"\\u0061"', '"__proto__"'));
  const number = fc.oneof(
    fc.double().map(String),
    fc.bigInt({ min: -(10n ** 40n), max: 10n ** 40n }).map(String),
    fc.tuple(fc.integer(), fc.integer({ min: -25, max: 25 })).map(([digits, power]) => `${digits}E${power}`),
    fc.integer().map((each) => `${each}.00`),
    fc.constantFrom(
      '-0',
      '-0.0',
      '1e999',
      '1e-999',
      '1e16',
      '9999999999999998.0',
      '0.0001',
      '0.00001',
      'NaN',
    ),
  );
  const { object } = fc.letrec<Record<'value' | 'object', string>>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      number,
      string,
      fc.constantFrom('null', 'true', 'false'),
      fc.array(tie('value'), { maxLength: 3 }).map((items) => `[${items.join(' ,\n')}]`),
      tie('object'),
    ),
    object: fc
      .array(fc.tuple(key, tie('value')), { maxLength: 5 })
      .map((pairs) => `{ ${pairs.map((pair) => pair.join(': '))}}`),
  }));
  const texts = await fc.sample(object, { seed: 8, numRuns: 5000 });
  const answers: { encoded: string | null; unknown: string }[] = await python('encode', texts);
  // Whether a character is printable depends on the version of Unicode.
  const judged = answers.flatMap(({ encoded, unknown }, at) =>
    /\P{Cn}/u.test(unknown) ? [] : { text: texts[at]!, encoded },
  );
  expect(judged.length).toBeGreaterThan(4500);
  expect(judged.filter(({ text, encoded }) => urlencode(loads(text)) !== encoded).slice(0, 3)).toEqual([]);
});

test("OpenLineage's client and a webhook as Monte Carlo signs it outlive the service's cache", async () => {
  await python('emit', { url: service.url, token, broker: broker.bootstrap });
  const body = JSON.stringify(
    incidentBody('1', { 'acme:mart.revenue': 'It\'s "late" für 2 h' }, { threshold: 'FLOAT' }),
  ).replace('"FLOAT"', '49.0');
  const headers = { 'x-mcd-signature': await python('sign', { body, secret: SECRET }) };
  expect((await service.request('POST', WEBHOOK, { body: body.replace('49.0', '49'), headers })).status).toBe(
    401,
  );
  expect((await service.request('POST', WEBHOOK, { body, headers })).status).toBe(200);

  await service.kill();
  for (const ending of ['', '-wal', '-shm'])
    rmSync(join(service.dataDir, `headwater.db${ending}`), { force: true });
  await service.restart();
  const records = async () =>
    (await broker.kcat(['-C', '-t', '_headwater-governance', '-e', '-f', '%s\n'])).stdout
      .split('\n')
      .filter((line) => /openlineage|monte-carlo/.test(line));
  const before = await records();
  await python('emit', { url: service.url, token, broker: broker.bootstrap });
  expect((await service.request('POST', WEBHOOK, { body, headers })).body).toMatchObject({ written: 0 });
  expect(await records()).toEqual(before);

  const laptop = await newLaptop();
  expect((await laptop.call('apps.get', { name: 'load-revenue' }))?.row).toMatchObject({
    owner: 'analytics',
    inputs: ['orders'],
  });
  expect(Object.values(await flowsOf(laptop, 'load-revenue'))).toEqual([
    ['feeds', 'value.mail → buyer (masked)'],
  ]);
  expect(await laptop.call('entities.get', { entity: 'bigquery://acme.mart.revenue' })).toMatchObject({
    description: 'Revenue by day',
  });
  expect(await laptop.call('dataIncidents.list', { entity: 'app:dashboard' })).toMatchObject([
    { title: 'It\'s "late" für 2 h', bearing: { distance: 1 } },
  ]);
});

test('the curl and Java examples register their applications', async () => {
  await run('sh', ['resources/examples/register.sh']);
  expect(await run(await ensureJava(), ['resources/examples/Register.java'])).toContain('"outcome":"new"');
  const laptop = await newLaptop();
  const row = async (name: string) => (await laptop.call('apps.get', { name }))?.row;
  expect(await row('billing')).toMatchObject({
    tags: ['tier-1'],
    clientIds: ['billing-*'],
    runners: [HEALTH_URL],
  });
  expect(await row('shipping')).toMatchObject({ owner: 'logistics', groups: ['shipping'], runners: [] });
  expect(
    (await laptop.call('metadata.history', { entity: 'app:shipping' })).filter(
      ({ field }) => field === `runner:${HEALTH_URL}`,
    ),
  ).toHaveLength(2);
});

const CONSUMER = `
import { Headwater, HeadwaterError, type Registration } from 'headwater/client';
declare const process: { env: Record<string, string | undefined> };

const headwater = new Headwater({ url: process.env.HEADWATER_URL, token: process.env.HEADWATER_TOKEN });
const app = { name: 'checkout/web', type: 'service', clientIds: ['checkout-*'], groups: ['checkout'] } as const;
const first: Registration = await headwater.register({ ...app, healthUrl: 'http://first.invalid/health' });
await headwater.register({ ...app, healthUrl: 'http://second.invalid/health', healthIntervalMs: 5000 });
await first.leave();
const receipts = await headwater.sendAll([{ subject: first.id, field: 'owner', value: 'web' }]);
await headwater.register({ name: 'gone' });
await headwater.deregister('gone');
// @ts-expect-error An application has a name.
const error = await headwater.register({ owner: 'web' }).catch((thrown: unknown) => thrown);
console.log(JSON.stringify([first.outcome, receipts[0]?.outcome, error instanceof HeadwaterError && error.path]));
`;

test('headwater/client works and type-checks, from a checkout and from its own folder', async () => {
  await ensureBuild(['library']);
  const outputs = [];
  for (const install of [
    (to: string) => symlinkSync(ROOT, to),
    (to: string) => cpSync(join(ROOT, 'dist/client'), to, { recursive: true }),
  ]) {
    const cwd = scratchDir();
    mkdirSync(join(cwd, 'node_modules'));
    install(join(cwd, 'node_modules/headwater'));
    writeFileSync(join(cwd, 'app.mts'), CONSUMER);
    await run(
      process.execPath,
      [
        join(ROOT, 'node_modules/typescript/bin/tsc'),
        '--strict',
        '--module',
        'nodenext',
        '--skipDefaultLibCheck',
        'app.mts',
      ],
      { cwd },
    );
    outputs.push(JSON.parse(await run(process.execPath, ['app.mjs'], { cwd })));
  }
  expect(outputs).toEqual([
    ['new', 'written', 'name'],
    ['changed', 'unchanged', 'name'],
  ]);
  const laptop = await newLaptop();
  expect(await laptop.call('apps.get', { name: 'gone' })).toBeNull();
  expect(await laptop.call('apps.get', { name: 'checkout/web' })).toMatchObject({
    row: { owner: 'web', type: 'service', clientIds: ['checkout-*'] },
    health: { runners: [{ url: 'http://second.invalid/health', intervalMs: 5000 }] },
  });
});

test('with Kafka down each route answers 503, and keeps nothing for later', async () => {
  await broker.kill();
  const answers = await Promise.all([
    service.request('POST', '/api/v1/apps/external', { token, body: { name: 'refused', metadata: {} } }),
    service.request('DELETE', '/api/v1/apps/external/billing', { token }),
    service.request('POST', '/api/v1/lineage', {
      token,
      body: { eventTime: '2026-01-05T10:00:00Z', job: { namespace: 'etl', name: 'refused' } },
    }),
    postIncident(service, SECRET, incidentBody('refused', {})),
  ]);
  expect(answers.map(({ status, headers }) => [status, headers.has('retry-after')])).toEqual(
    Array(4).fill([503, true]),
  );
  await broker.start();
  const register = async () =>
    (await service.request('POST', '/api/v1/apps/external', { token, body: { name: 'later', metadata: {} } }))
      .status;
  await expect.poll(register, { timeout: 90_000 }).toBeLessThan(300);
  const { stdout } = await broker.kcat(['-C', '-t', '_headwater-governance', '-e']);
  expect([stdout.includes('app://later'), /(app:\/|monte-carlo)\/refused/.test(stdout)]).toEqual([
    true,
    false,
  ]);
});
