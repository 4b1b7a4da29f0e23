import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import type { SearchedTopic } from '../../shared/contract/messages.ts';
import type { Problem } from '../../shared/problem.ts';
import { HOUR_MS } from '../../shared/time.ts';
import { startOwnBroker, unique, until, type OwnBroker } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';
import { commit } from '../support/commits.ts';
import { newScene, PATIENT, withRemedy } from '../support/faults.ts';
import { askKafka } from '../support/kafka-tools.ts';
import { connectedLaptop, type Laptop } from '../support/laptop.ts';
import { readAll, valuesOf } from '../support/messages.ts';
import { startWiretap } from '../support/wiretap.ts';

const cluster = 'test';
const TIMED_OUT = withRemedy('timeout', /network or VPN/);
const SOONER_THAN_TIMEOUT = { timeout: 20_000 };
/** Longer than the engine takes for other work holding its thread. */
const SLEEP_MS = 11_000;

let kafka: OwnBroker;
beforeAll(async () => {
  kafka = await startOwnBroker();
});
afterAll(() => kafka?.dispose());

async function search({ engine }: Laptop, pattern: string) {
  const topics = new Map<string, SearchedTopic>();
  const waits: Problem[] = [];
  const query = { topics: [pattern], contains: 'needle' };
  for await (const update of engine.stream('messages.search', query, new AbortController().signal)) {
    for (const each of update.topics) topics.set(each.topic, each);
    if (update.status.waiting) waits.push(update.status.waiting);
  }
  return { topics: [...topics.values()], waits };
}

async function haystacks(count: number): Promise<string> {
  const prefix = unique('hay');
  for (let at = 0; at < count; at++)
    await kafka.produce(await kafka.createTopic(`${prefix}-${at}`), ['needle']);
  return `${prefix}-*`;
}

async function stalledTail() {
  const scene = await newScene(kafka);
  const { tap, tail } = await scene.tappedLaptop();
  const { seen } = await tail();
  tap.stall();
  await kafka.produce(scene.topic, ['during']);
  expect(await until('a word of the wait', () => seen.status?.waiting)).toMatchObject(
    withRemedy('silent', /network or VPN/),
  );
  expect(await until('the time-out', () => seen.status?.unavailable[0]?.problem, PATIENT)).toMatchObject(
    TIMED_OUT,
  );
  tap.abandonSockets();
  await kafka.produce(scene.topic, ['after']);
  await until('the tail to catch up', () => seen.messages.length >= 3, PATIENT);
  expect(valuesOf(seen.messages)).toEqual(await scene.values());
  expect(seen).toMatchObject({ failure: undefined, gaps: [], status: { unavailable: [], waiting: null } });
}

async function stalledSearch() {
  const pattern = await haystacks(12);
  const ana = await (await newScene(kafka)).tappedLaptop();
  ana.tap.stallAt = { request: 'Fetch' };
  const { topics, waits } = await search(ana, pattern);
  expect(waits[0]).toMatchObject({ remedy: expect.stringMatching(/network or VPN/) });
  expect(topics).toMatchObject(Array(12).fill({ matched: 0, problem: TIMED_OUT }));
  ana.tap.flow();
  await until('a whole search', async () =>
    (await search(ana, pattern)).topics.every(({ matched }) => matched === 1),
  );
}

async function stalledSync() {
  const { topic, tappedLaptop } = await newScene(kafka);
  const { tap, sync, call } = await tappedLaptop();
  const records = async () => (await call('topics.get', { cluster, name: topic }))?.topic.recordsAtMost;
  tap.stallAt = { request: 'DescribeConfigs' };
  expect((await sync()).parts).toContainEqual(
    expect.objectContaining({
      part: 'offsets',
      state: 'failed',
      problem: expect.objectContaining(TIMED_OUT),
    }),
  );
  expect(await records()).toBeNull();
  expect(await sync()).toMatchObject({ reachable: false, problem: TIMED_OUT });
  tap.abandonSockets();
  expect(await sync()).toMatchObject({ reachable: true });
  expect(await records()).toBe(1);
}

async function stalledPublish() {
  const scene = await newScene(kafka);
  const ana = await scene.tappedLaptop();
  const first = await ana.set('owner', 'payments');
  ana.tap.stallAt = { answer: 'Produce' };
  const second = await ana.set('sla', 'gold');
  expect(second).toMatchObject({ state: 'queued', problem: TIMED_OUT });
  ana.tap.abandonSockets();
  await until('the edit to go', async () => (await ana.exchange()).queued === 0);
  expect(await scene.published()).toEqual([...first.events, ...second.events]);
  expect(await (await scene.laptop()).history()).toHaveLength(2);
}

async function stalledChange() {
  const { topic, tappedLaptop } = await newScene(kafka);
  const ana = await tappedLaptop();
  const change = { kind: 'topic-config', topic, configs: { 'retention.ms': '99999999999' } } as const;
  const plan = await ana.plan(change);
  ana.tap.stallAt = { answer: 'IncrementalAlterConfigs' };
  const unknown = {
    outcome: 'incomplete',
    steps: [{ confirmed: null }],
    problem: {
      ...withRemedy('timeout', /plan it again/),
      message: expect.stringContaining('may have been made'),
    },
  };
  expect(await ana.apply(plan)).toMatchObject(unknown);
  expect(await ana.call('changes.list', {})).toMatchObject([unknown]);
  expect(await ana.planRefusal(change)).toMatchObject(TIMED_OUT);
  expect(await askKafka(kafka.bootstrap, 'configs', `--describe --topic ${topic}`)).toContain(
    'retention.ms=99999999999',
  );
  ana.tap.abandonSockets();
  expect(await until('a plan', () => ana.plan(change))).toMatchObject({ steps: [] });
}

async function stalledFollower() {
  const scene = await newScene(kafka);
  const ben = await scene.laptop();
  await ben.set('owner', 'payments');
  const ana = await scene.tappedLaptop({ background: true });
  ana.tap.stall();
  await ben.set('sla', 'gold');
  expect(await ana.set('tag:PII', true)).toMatchObject({ state: 'queued', problem: TIMED_OUT });
  expect(await ana.status()).toMatchObject({ readProblem: TIMED_OUT });
  ana.tap.abandonSockets();
  await until('both edits to cross unasked', async () => (await ana.status()).queued === 0, PATIENT);
  expect(await ana.show()).toMatchObject({ sla: 'gold', tags: ['PII'] });
  expect(await scene.published()).toHaveLength(3);
}

async function slowAnswer() {
  const scene = await newScene(kafka);
  await kafka.produce(scene.topic, ['x'.repeat(200_000)]);
  const ana = await scene.tappedLaptop();
  ana.tap.slow = { fromBytes: 200_000, overMs: 34_000 };
  const { messages, status } = await readAll(ana, { topic: scene.topic });
  expect([messages.length, status.unavailable]).toEqual([2, []]);
}

/** A listener that is stopped, with its queue full, answers no SYN: what a VPN that is down looks like. */
async function hangingConnect() {
  const script = `const server = require('net').createServer().listen({ host: '127.0.0.1', port: 0, backlog: 1 }, () => {
    console.log(server.address().port);
    process.kill(process.pid, 'SIGSTOP');
  })`;
  const listener = spawn(process.execPath, ['-e', script]);
  onTestFinished(() => void listener.kill('SIGKILL'));
  const port = Number(String(await once(listener.stdout, 'data')));
  const fillers = Array.from({ length: 8 }, () => connect(port, '127.0.0.1').on('error', () => {}));
  onTestFinished(() => fillers.forEach((socket) => socket.destroy()));
  await once(fillers[0]!, 'connect');

  const laptop = await connectedLaptop({ bootstrap: [`127.0.0.1:${port}`] });
  const problem = { ...TIMED_OUT, message: `127.0.0.1:${port} did not answer within 8 seconds.` };
  expect(await laptop.call('sync.run', {})).toMatchObject([{ reachable: false, problem }]);
  await laptop.call('clusters.update', {
    cluster,
    changes: { bootstrap: [`127.0.0.1:${port}`, kafka.bootstrap] },
  });
  expect(await laptop.call('sync.run', { sample: 'none' })).toMatchObject([{ reachable: true }]);
}

// Each waits out real time-outs, so they run side by side.
test('whatever a stalled or slow network holds up says so, ends, and works again afterwards', async () => {
  const cases = [
    stalledTail,
    stalledSearch,
    stalledSync,
    stalledPublish,
    stalledChange,
    stalledFollower,
    slowAnswer,
    hangingConnect,
  ];
  const outcomes = await Promise.allSettled(cases.map((each) => each()));
  const failures = outcomes.flatMap((outcome) => (outcome.status === 'rejected' ? outcome.reason : []));
  if (failures.length > 0) throw new AggregateError(failures);
});

test('a read or a search that waits for a stalled broker to begin with can be stopped', async () => {
  const { topic, tappedLaptop } = await newScene(kafka);
  const { engine, tap } = await tappedLaptop();
  tap.stall();
  tap.requests.length = 0;
  const stop = new AbortController();
  let ended = 0;
  for (const stream of [
    engine.stream('messages.read', { topic, start: { kind: 'earliest' } }, stop.signal),
    engine.stream('messages.search', { topics: [topic], contains: 'x' }, stop.signal),
  ])
    void Array.fromAsync<unknown>(stream).then(() => ended++);
  await expect.poll(() => tap.count('Metadata')).toBe(2);
  stop.abort();
  await expect.poll(() => ended, SOONER_THAN_TIMEOUT).toBe(2);
});

test('when the network drops, everything says so at once, and picks up unasked when it is back', async () => {
  const scene = await newScene(kafka);
  const ana = await scene.tappedLaptop({ background: true });
  const { seen } = await ana.tail();
  const plan = await ana.plan({ kind: 'topic-partitions', topic: scene.topic, partitions: 2 });
  ana.tap.goOffline();
  await kafka.produce(scene.topic, ['during']);

  const refused = withRemedy('unreachable', /port-forward is running/);
  await expect.poll(() => seen.status?.unavailable).toMatchObject([{ problem: refused }]);
  expect(await ana.sync()).toMatchObject({ reachable: false, problem: refused });
  await expect(search(ana, '*')).rejects.toMatchObject({ problem: refused });
  expect(await ana.applyRefusal(plan)).toMatchObject(refused);
  const edit = await ana.set('owner', 'payments');
  expect(edit).toMatchObject({ state: 'queued', problem: refused });

  await ana.tap.goOnline();
  await until('the edit to go', async () => (await ana.status()).queued === 0);
  await expect.poll(() => valuesOf(seen.messages)).toEqual(await scene.values());
  expect(await scene.published()).toEqual(edit.events);
});

test('commands that sleep through their work repeat no record, and invent no lag', async () => {
  const [{ topic, values }, group] = [await newScene(kafka), unique('billing')];
  await commit(kafka.bootstrap, [[group, topic, 1]]);
  const tap = await startWiretap(kafka.bootstrap);
  const cli = openCli();
  await cli.json('cluster', 'add', cluster, '--bootstrap', tap.address);
  const tail = cli.start('--json', 'messages', topic, '--from', 'earliest', '--follow');
  onTestFinished(() => void tail.kill('SIGKILL'));
  let printed = '';
  tail.stdout.on('data', (chunk) => (printed += chunk));
  await until('the first record', () => printed);

  // The sync has the group's commit from before the sleep, and asks for the topic's end after it.
  tap.stallAt = { request: 'ListOffsets' };
  const sync = cli.start('sync');
  onTestFinished(() => void sync.kill('SIGKILL'));
  await until('the sync to ask for offsets', tap.isStalled);
  for (const each of [tail, sync]) each.kill('SIGSTOP');
  tap.cut();
  tap.flow();
  await kafka.produce(
    topic,
    Array.from({ length: 100 }, (_, at) => `asleep ${at}`),
  );
  await commit(kafka.bootstrap, [[group, topic, 101]]);
  await sleep(SLEEP_MS);
  for (const each of [tail, sync]) each.kill('SIGCONT');

  expect(await once(sync, 'exit')).toEqual([0, null]);
  expect((await cli.json('groups')).filter(({ name }) => name === group)).toMatchObject([{ lag: 0 }]);
  await until('the tail to catch up', () => printed.split('\n').length > 101);
  expect(jsonLines(printed).map(({ value }) => value)).toEqual(await values());
});

test('on waking, a tail and the follower leave their dead sockets without waiting for a time-out', async () => {
  const scene = await newScene(kafka);
  const ben = await scene.laptop();
  await ben.set('owner', 'payments');
  const ana = await scene.tappedLaptop({ background: true });
  const { seen } = await ana.tail();
  ana.tap.abandonSockets();
  await kafka.produce(scene.topic, ['asleep']);
  await ben.set('sla', 'gold');
  const planning = ana.plan({ kind: 'topic-partitions', topic: scene.topic, partitions: 2 });

  ana.engine.reconnect();
  expect((await planning).steps).toHaveLength(1);
  await expect.poll(() => valuesOf(seen.messages), SOONER_THAN_TIMEOUT).toEqual(['first', 'asleep']);
  await expect.poll(ana.show, SOONER_THAN_TIMEOUT).toMatchObject({ sla: 'gold' });
});

test.each([8 * HOUR_MS, -8 * HOUR_MS])(
  'a clock that jumps by %d ms opens no alert and makes no rate',
  async (jumpMs) => {
    const [scene, group] = [await newScene(kafka), unique('billing')];
    await kafka.produce(scene.topic, ['second', 'third']);
    await commit(kafka.bootstrap, [[group, scene.topic, 0]]);
    let aheadMs = 0;
    const ana = await scene.laptop({}, { background: true, clock: () => Date.now() + aheadMs });
    await ana.call('alerts.add', { kind: 'lag', target: group, threshold: 1, forMs: 110_000 });
    async function after(ms: number) {
      aheadMs += ms;
      await ana.sync();
      const { readRate } = (await ana.call('groups.get', { cluster, name: group }))!.group;
      return { readRate, incidents: (await ana.call('alerts.incidents', {})).length };
    }
    await after(30_000);
    expect(await after(30_000)).toEqual({ readRate: 0, incidents: 0 });
    expect(await after(jumpMs)).toEqual({ readRate: null, incidents: 0 });
    for (let step = 0; step < 3; step++) await after(30_000);
    expect(await after(30_000)).toEqual({ readRate: 0, incidents: 1 });
  },
);
