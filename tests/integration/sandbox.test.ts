// Kafka's own tools and kcat judge what docs/reference/sandbox.md claims.
import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { run } from '../../scripts/kafka/java.ts';
import { sandboxDown, sandboxStatus, sandboxUp, type Sandbox } from '../../scripts/sandbox/index.ts';
import { loginOf, requireSettings } from '../../scripts/sandbox/settings.ts';
import { applications } from '../../scripts/sandbox/shop/applications.ts';
import { topics } from '../../scripts/sandbox/shop/topics.ts';
import { bareKcat, kafkaTool, until } from '../support/broker.ts';

const dir = mkdtempSync(join(tmpdir(), 'headwater sandbox-'));
const notices: string[] = [];
const options = { dir, onProgress: (message: string) => void notices.push(message) };
const squatter = createServer();
let takenPort: number;
let sandbox: Sandbox;

beforeAll(async () => {
  await new Promise<void>((resolve) => squatter.listen(0, '127.0.0.1', resolve));
  takenPort = (squatter.address() as AddressInfo).port;
  sandbox = await sandboxUp({ ...options, port: takenPort });
}, 400_000);

afterAll(async () => {
  squatter.close();
  await sandboxDown(options);
  rmSync(dir, { recursive: true });
});

const TOOLS = {
  acls: 'org.apache.kafka.tools.AclCommand',
  configs: 'kafka.admin.ConfigCommand',
  groups: 'org.apache.kafka.tools.consumer.group.ConsumerGroupCommand',
  topics: 'org.apache.kafka.tools.TopicCommand',
};

async function tool(name: keyof typeof TOOLS, args: string, login = sandbox.clientProperties) {
  const connection = ['--bootstrap-server', sandbox.bootstrap, '--command-config', login];
  return (await kafkaTool(TOOLS[name], [...connection, ...args.split(' ')])).stdout;
}

const lines = (text: string) => text.split('\n').filter((line) => line.trim());
const table = (text: string) => lines(text).map((line) => line.trim().split(/\s+/));

async function read(topic: string, ...args: string[]) {
  const { stdout } = await bareKcat(['-F', sandbox.kcatConfig, '-C', '-e', '-J', '-t', topic, ...args]);
  return lines(stdout).map((line) => JSON.parse(line));
}

const command = (...args: string[]) =>
  run(process.execPath, ['scripts/run.js', 'sandbox', '--dir', dir, ...args], { allowFailure: true });

test('moves off a port that is taken, and says so', () => {
  const port = sandbox.bootstrap.split(':')[1];
  expect(notices).toContain(`Port ${takenPort} is taken, so the sandbox uses ${port}.`);
});

test('lets nobody in without a login', async () => {
  const attempt = (...args: string[]) => bareKcat([...args, '-L', '-m', '2'], { allowFailure: true });
  const [anonymous, wrongPassword] = await Promise.all([
    attempt('-b', sandbox.bootstrap),
    attempt('-F', sandbox.kcatConfig, '-X', 'sasl.password=wrong'),
  ]);
  expect(anonymous).toMatchObject({ code: 1, stdout: '' });
  expect(wrongPassword.stderr).toContain('Authentication failed');
});

test('every topic has records, but the unused one', async () => {
  const empty = [];
  for (const topic of Object.keys(topics)) if ((await read(topic, '-c', '1')).length === 0) empty.push(topic);
  expect(empty).toEqual(['legacy.orders-v1']);
});

test('orders go back hours, with exact ids and a trace that reaches the shipment', async () => {
  const shipments = await read('shipping.shipments');
  const orders = await read('orders.created');
  expect(Date.now() - Math.min(...orders.map(({ ts }) => ts))).toBeGreaterThan(2.5 * 3_600_000);
  expect(BigInt(/"ledgerId":(\d+)/.exec(orders[0].payload)![1]!)).toBeGreaterThan(2n ** 53n);
  expect(JSON.parse(orders[0].payload).customer.email).toMatch(/@example\.com$/);

  const traceOf = ({ headers }: any) => headers[headers.indexOf('traceparent') + 1].split('-')[1];
  const traces = new Map(orders.map((order) => [order.key, traceOf(order)]));
  expect(shipments.filter((shipment) => traceOf(shipment) !== traces.get(shipment.key))).toEqual([]);
  expect(new Set(shipments.map(({ key }) => key)).size, 'no order ships twice').toBe(shipments.length);
});

test('a new order really passes through the applications', async () => {
  const sinceMs = Date.now();
  const isNewAndShipped = async () => {
    const orders = await read('orders.created', '-o', `s@${sinceMs}`);
    const statuses = await read('orders.status', '-o', `s@${sinceMs}`);
    return statuses.find(
      ({ key, payload }) => payload.includes('shipped') && orders.some((o) => o.key === key),
    );
  };
  const status = await until('a new order to ship', isNewAndShipped, {
    timeoutMs: 110_000,
    intervalMs: 1000,
  });
  expect(status.ts).toBeGreaterThan(sinceMs);
});

test('holds tombstones, aborted records and all four codecs', async () => {
  expect((await read('checkout.carts')).some(({ payload }) => payload === null)).toBe(true);

  // The first aborted transaction may hold no authorised payment, and the next comes a dozen later.
  async function wasTriedAgain() {
    const all = await read('payments.authorized', '-X', 'isolation.level=read_uncommitted');
    const committed = await read('payments.authorized');
    const positions = new Set(committed.map(({ partition, offset }) => `${partition}:${offset}`));
    const keys = new Set(committed.map(({ key }) => key));
    const aborted = all.filter(({ partition, offset }) => !positions.has(`${partition}:${offset}`));
    return aborted.some(({ key }) => keys.has(key));
  }
  await expect.poll(wasTriedAgain, { timeout: 120_000, interval: 2000 }).toBe(true);

  const segments = ['web.clickstream', 'orders.created', 'payments.authorized', 'shipping.shipments'].map(
    (topic) => join(dir, 'node-1', 'data', `${topic}-0`, `${'0'.repeat(20)}.log`),
  );
  const { stdout } = await kafkaTool('org.apache.kafka.tools.DumpLogSegments', ['--files', segments.join()]);
  for (const codec of ['lz4', 'snappy', 'zstd', 'gzip']) expect(stdout).toContain(`compresscodec: ${codec}`);
});

test('a dead letter from Connect names the record that it is a copy of', async () => {
  const letters = await read('payments.dlq');
  const { headers, payload } = letters.findLast(({ headers }) => headers.includes('__connect.errors.topic'));
  const origin = (name: string) => headers[headers.indexOf(`__connect.errors.${name}`) + 1];
  const [original] = await read(
    origin('topic'),
    '-p',
    origin('partition'),
    '-o',
    origin('offset'),
    '-c',
    '1',
  );
  expect(original.payload).toBe(payload);
  expect(letters.some(({ headers }) => headers.includes('kafka_dlt-original-offset'))).toBe(true);
});

test('one group uses KIP-848, one is abandoned and one lags', async () => {
  const listed = table(await tool('groups', '--list --state --type')).slice(1);
  expect(listed).toHaveLength(applications.filter(({ reader }) => reader).length);
  expect(listed.filter(([, type, state]) => type !== 'Classic' || state !== 'Stable').sort()).toEqual([
    ['fraud-detector', 'Consumer', 'Stable'],
    ['recommendations-v1', 'Classic', 'Empty'],
  ]);

  const lags: Record<string, number> = {};
  for (const [group, , , , , lag] of table(await tool('groups', '--describe --all-groups')))
    if (listed.some(([name]) => name === group)) lags[group!] = (lags[group!] ?? 0) + Number(lag);
  expect(Object.values(lags), 'every partition has a commit').not.toContain(NaN);
  const behind = Object.keys(lags).filter((group) => lags[group]! > 200);
  expect(behind.sort()).toEqual(['analytics-etl', 'recommendations-v1']);
});

test('the broker throttles the supplier import', async () => {
  const quotas = await tool('configs', '--describe --entity-type users --entity-name supplier-import');
  expect(quotas).toContain('producer_byte_rate=2048');

  const logger = '--alter --broker-logger 1 --add-config kafka.request.logger=DEBUG';
  await tool('configs', logger, sandbox.adminProperties);
  const throttled = await until('a throttled request in the log', () =>
    lines(readFileSync(join(dir, 'node-1', 'kafka-request.log'), 'utf8')).find((line) =>
      /"throttleTimeMs":[1-9]/.test(line),
    ),
  );
  expect(throttled).toContain('"requestApiKeyName":"PRODUCE"');
  expect(throttled).toContain('User:supplier-import');
});

test('the stray ACL is the only one that belongs to no application or login', async () => {
  const acls = await tool('acls', '--list');
  const users = new Set([...acls.matchAll(/principal=User:([\w-]+)/g)].map(([, user]) => user));
  const known = new Set(['operator', 'viewer', ...applications.map(({ user }) => user)]);
  expect([...users.difference(known)]).toEqual(['contractor-temp']);
  expect(acls).toMatch(/name=payments\., patternType=PREFIXED[^C]*contractor-temp, host=\*, operation=READ/);
});

test("the operator writes only Headwater's topics, and the viewer sees little", async () => {
  await tool('topics', '--create --topic _headwater-governance');
  const write = (topic: string) =>
    bareKcat(['-F', sandbox.kcatConfig, '-P', '-t', topic], { stdin: '{}', allowFailure: true });
  expect((await write('_headwater-governance')).code).toBe(0);
  expect((await write('orders.created')).stderr).toContain('Topic authorization failed');

  const visible = lines(await tool('topics', '--list', sandbox.viewerProperties));
  const prefixes = new Set(visible.map((topic) => topic.split('.')[0]));
  expect(prefixes).toEqual(new Set(['_headwater-governance', 'catalog', 'inventory', 'orders']));
  await expect(tool('acls', '--list', sandbox.viewerProperties)).rejects.toThrow(/ClusterAuthorization/);

  const viewer = ['--bootstrap-server', sandbox.bootstrap, '--command-config', sandbox.viewerProperties];
  const args = [
    ...viewer,
    '--topic',
    '_headwater-governance',
    '--command-property',
    'enable.idempotence=false',
  ];
  const refused = await kafkaTool('org.apache.kafka.tools.ConsoleProducer', args, {
    stdin: '{}\n',
    allowFailure: true,
  });
  expect(refused.stderr).toContain('TopicAuthorizationException');
});

test('the applications carry on after losing their sessions, as when a laptop sleeps', async () => {
  const { shopPid } = await sandboxStatus({ dir });
  const isExpired = async () => (await tool('groups', '--list --state Empty')).includes('fraud-detector');
  process.kill(shopPid!, 'SIGSTOP');
  try {
    // It answers the fetch that is waiting, so the member wakes with a record to commit.
    const { username, password } = loginOf(requireSettings(dir), 'admin');
    const asAdmin = [
      '-F',
      sandbox.kcatConfig,
      '-X',
      `sasl.username=${username}`,
      '-X',
      `sasl.password=${password}`,
    ];
    await bareKcat([...asAdmin, '-P', '-t', 'customers.logins'], { stdin: '{}' });
    await until('the sessions to expire', isExpired, { intervalMs: 5000 });
  } finally {
    process.kill(shopPid!, 'SIGCONT');
  }
  const sinceMs = Date.now();
  const isScored = async () => {
    const orders = await read('orders.created', '-o', `s@${sinceMs}`);
    const scores = await read('fraud.scores', '-o', `s@${sinceMs}`);
    return scores.find(({ key }) => orders.some((order) => order.key === key));
  };
  const score = await until('a new order to be scored', isScored, { timeoutMs: 110_000, intervalMs: 1000 });
  expect(JSON.parse(score.payload)).toHaveProperty('risk');
}, 240_000);

test('a second `up` changes nothing', async () => {
  const before = await sandboxStatus({ dir });
  expect(before).toMatchObject({ state: 'up', bootstrap: sandbox.bootstrap });
  expect(JSON.parse((await command('up', '--json')).stdout)).toEqual(before);
});

test('`down` stops both processes, and `up` returns to the same data whatever the pid files say', async () => {
  const { brokerPid, shopPid } = await sandboxStatus({ dir });
  expect(await command('down')).toMatchObject({ code: 0, stdout: 'The sandbox is down.\n' });
  // An orphan that has ended keeps its id until init collects it.
  for (const pid of [brokerPid, shopPid])
    await vi.waitFor(() => expect(() => process.kill(pid!, 0)).toThrow(/ESRCH/), 5000);

  // As after a reboot, when the recorded ids have gone to other programs.
  const bystander = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)']);
  onTestFinished(() => void bystander.kill());
  const plantPids = () =>
    ['broker.pid', 'shop.pid'].forEach((name) => writeFileSync(join(dir, name), `${bystander.pid}`));
  plantPids();
  expect(await command('status')).toMatchObject({ code: 0, stdout: 'The sandbox is down.\n' });
  expect(await sandboxDown(options)).toEqual({ wasRunning: false });
  plantPids();
  sandbox = await sandboxUp(options);
  expect(await read('_headwater-governance')).toHaveLength(1);
  expect(bystander).toMatchObject({ exitCode: null, signalCode: null });
}, 400_000);

test("refuses a folder that holds someone's own client.properties", async () => {
  const other = mkdtempSync(join(tmpdir(), 'headwater-own-'));
  onTestFinished(() => rmSync(other, { recursive: true }));
  writeFileSync(join(other, 'client.properties'), 'mine');
  await expect(sandboxUp({ dir: other, port: 0 })).rejects.toThrow(/is not a sandbox/);
  expect(readdirSync(other)).toEqual(['client.properties']);
  expect(readFileSync(join(other, 'client.properties'), 'utf8')).toBe('mine');
});
