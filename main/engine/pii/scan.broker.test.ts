import { hash } from 'node:crypto';
import { expect, onTestFinished, test } from 'vitest';
import type { ScanProgress } from '../../../shared/contract/pii.ts';
import { MASK } from '../../../shared/payloads/payload.ts';
import {
  createTopic,
  deleteTopic,
  grant,
  kcat,
  produce,
  revoke,
  testBroker,
  testUser,
  unique,
  withAdmin,
} from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { connectedLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { readAll } from '../../../tests/support/messages.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';
import { loggedInAs, newWorkspace } from '../../../tests/support/workspace.ts';

const SECRETS = {
  mail: 'zq.wlodarczyk@kv-example.org',
  key: 'yx.oyelaran@kv-example.org',
  card: '4539578763621486',
  note: 'GB29NWBK60161331926819',
  token: 'Zk3vQp8LmX2rT9wYb7NcJ4hD',
};

async function topicOfPeople(): Promise<string> {
  const topic = await createTopic(unique('people'));
  const { mail, key, card, note, token } = SECRETS;
  const value = JSON.stringify({
    mail,
    card,
    note: `refund to ${note}`,
    seen: { [key]: 1 },
    emailVerified: true,
  });
  await produce(topic, [{ value, headers: { authorization: `Bearer ${token}` } }]);
  return topic;
}

async function scan({ engine }: Laptop, topics: string[], records?: number) {
  const items: ScanProgress[] = await Array.fromAsync(
    engine.stream('pii.scan', { topics, records }, new AbortController().signal),
  );
  return {
    findings: items.flatMap(({ findings }) => findings),
    coverage: items.flatMap(({ coverage }) => coverage ?? []),
    last: items.at(-1)!,
  };
}

const states = (findings: { field: string; state: string }[]) =>
  Object.fromEntries(findings.map(({ field, state }) => [field, state]));

test('findings and reviews reach the team, and no value reaches a disk or the topic', async () => {
  const [topic, workspace] = [await topicOfPeople(), newWorkspace()];
  const [ana, ben] = [
    await connectedLaptop({ governanceTopic: workspace.topic }, { user: 'ana' }),
    await workspace.laptop(),
  ];
  const first = await scan(ana, [topic]);
  expect(first.findings.map(({ field, kind }) => `${field} ${kind}`)).toEqual([
    'headers.authorization credential',
    'value.card card',
    'value.mail email',
    'value.note iban',
    'value.seen email',
  ]);
  expect(first.last.unshared).toBeNull();
  const on = (field: string) => first.findings.filter((each) => each.field === field);
  await ana.call('pii.review', { findings: [...on('value.card'), ...on('value.seen')], state: 'accepted' });
  await ana.call('pii.review', { findings: on('value.note'), state: 'rejected' });

  await ben.exchange();
  expect(await ben.call('pii.coverage', {})).toMatchObject([
    { topic, state: 'scanned', records: 1, whole: true },
  ]);
  const { messages } = await readAll(ben, { topic, start: { kind: 'earliest' } });
  expect(JSON.parse(messages[0]!.value.text)).toMatchObject({ card: MASK, seen: MASK, mail: SECRETS.mail });
  // The masked fields are examined all the same.
  const again = await scan(ben, [topic]);
  expect(states(again.findings)).toMatchObject({
    'value.card': 'accepted',
    'value.note': 'rejected',
    'value.mail': 'open',
  });
  expect(again.findings[1]).toMatchObject({
    tags: ['PCI'],
    reviewedBy: 'ana',
    confidence: first.findings[1]!.confidence,
  });

  const published = (await kcat(['-C', '-t', workspace.topic, '-e', '-f', '%k %h %s\n'])).stdout;
  expect(published).toContain('finding:iban');
  const traces = Object.values(SECRETS).flatMap((secret) => [
    ...[secret.slice(0, 8), secret.slice(-8), btoa(secret).slice(0, 12)],
    ...['md5', 'sha1', 'sha256'].map((algorithm) => hash(algorithm, secret).slice(0, 12)),
  ]);
  for (const trace of traces) {
    expect(published).not.toContain(trace);
    for (const { dataDir } of [ana, ben]) expect(filesHolding(dataDir, trace)).toEqual([]);
  }

  // Once the records are gone, what was not reviewed leaves the queue, on every laptop.
  await withAdmin(async (admin) =>
    admin.deleteTopicRecords({ topic, partitions: await admin.fetchTopicOffsets(topic) }),
  );
  await workspace.write(
    workspace.event(
      { field: 'finding:phone', value: [1] },
      { type: 'headwater.metadata.observed.v1', subject: `${again.coverage[0]!.id}#value.x` },
    ),
  );
  await scan(ben, [topic]);
  await ana.call('governance.exchange', { cluster: 'test' });
  expect(states(await ana.call('pii.findings', { topic }))).toEqual({
    'value.card': 'accepted',
    'value.note': 'rejected',
    'value.seen': 'accepted',
    'value.x': 'open',
  });

  // A deleted topic has nothing left to review or to cover. Its verdicts stay.
  await deleteTopic(topic);
  await expect
    .poll(
      async () => {
        await ana.call('sync.run', { sample: 'none' });
        return Object.values(states(await ana.call('pii.findings', { topic })));
      },
      { timeout: 20_000 },
    )
    .toEqual(['accepted', 'rejected', 'accepted']);
  expect((await ana.call('pii.coverage', {})).map((each) => each.topic)).not.toContain(topic);
});

test('a sample reaches old records and quiet partitions, and what it cannot read is not covered', async () => {
  const prefix = unique('reach');
  const [wide, binary, closed] = await Promise.all([
    createTopic(`${prefix}.open.wide`, { partitions: 3 }),
    createTopic(`${prefix}.open.binary`),
    createTopic(`${prefix}.closed`),
    createTopic(`${prefix}.open.empty`),
  ]);
  const startMs = Date.now() - 10_000;
  const record = (partition: number, at: number, value: object) => ({
    partition,
    timestamp: String(startMs + at),
    value: JSON.stringify(value),
  });
  const user = testUser(73);
  onTestFinished(() => revoke(user.username));
  await Promise.all([
    produce(wide, [
      record(0, 0, { old: SECRETS.mail }),
      ...Array.from({ length: 400 }, (_, at) => record(0, at + 1, { at })),
      record(1, 100, { quiet: SECRETS.card }),
    ]),
    produce(binary, [{ value: Buffer.from([0xfe, 0, 1]) }]),
    produce(closed, [SECRETS.mail]),
    grant(
      user.username,
      { topic: `${prefix}*`, operations: ['DESCRIBE'] },
      { topic: `${prefix}.open*`, operations: ['READ'] },
    ),
  ]);
  const laptop = await connectedLaptop({ ...loggedInAs(user), mode: 'read-only' });
  const { findings, coverage, last } = await scan(laptop, [], 40);
  expect(findings.map(({ field }) => field)).toEqual(['value.old', 'value.quiet']);
  expect(coverage.map(({ state }) => state)).toEqual(['denied', 'undecodable', 'empty', 'scanned']);
  expect(coverage[3]).toMatchObject({ records: 41, offsets: 402, whole: false });
  expect(last.unshared?.code).toBe('read-only');
  expect((await laptop.call('pii.coverage', {})).map(({ state }) => state)).toEqual(
    coverage.map(({ state }) => state),
  );

  const stopping = new AbortController();
  const seen: number[] = [];
  for await (const { done } of laptop.engine.stream('pii.scan', {}, stopping.signal)) {
    seen.push(done);
    if (done === 1) stopping.abort();
  }
  expect(seen).toEqual([0, 1]);
});

test("Avro and Protobuf are read with the registry's schemas, and are not covered while it is away", async () => {
  const schemas = [
    { schema: JSON.stringify({ type: 'record', name: 'R', fields: [{ name: 'a', type: 'string' }] }) },
    { schemaType: 'PROTOBUF', schema: 'syntax = "proto3"; message R { string p = 1; }' },
  ];
  const registry = await serveHttp(({ url = '' }, response) => {
    const schema = schemas[Number(/^\/schemas\/ids\/(\d+)(\?|$)/.exec(url)?.[1]) - 1];
    response.writeHead(schema ? 200 : 404).end(JSON.stringify(schema ?? {}));
  });
  const topic = await createTopic(unique('framed'));
  const framed = (start: number[], text: string) => ({
    value: Buffer.from([0, 0, 0, 0, ...start, ...Buffer.from(text)]),
  });
  await produce(topic, [framed([1, 32], SECRETS.card), framed([2, 0, 10, 22], SECRETS.note)]);
  const settings = { registryUrl: registry.url, mode: 'read-only' } as const;
  const { findings } = await scan(await connectedLaptop(settings), [topic]);
  expect(findings.map(({ field, kind }) => `${field} ${kind}`)).toEqual(['value.a card', 'value.p iban']);
  registry.stop();
  expect((await scan(await connectedLaptop(settings), [topic])).coverage).toMatchObject([
    { state: 'failed' },
  ]);
});

test('the command exits with 3 until each finding is reviewed', async () => {
  const [topic, cli] = await Promise.all([topicOfPeople(), connectedCli()]);
  const first = await cli.run('--json', 'pii', 'scan', topic);
  expect([first.code, jsonLines(first.stdout).length]).toEqual([3, 5]);
  const id = `kafka://${testBroker().clusterId}/topic/${topic}`;
  await cli.json('pii', 'reject', `${topic}#value.note`);
  await cli.json('pii', 'accept', id, '--tag', 'sensitive');
  const second = await cli.json('pii', 'scan', topic);
  expect(second.map(({ state, tags }) => `${state} ${tags}`)).toEqual(Array(4).fill('accepted sensitive'));
  await cli.json('pii', 'reopen', `${topic}#value.note`);
  expect(await cli.json('pii', 'findings', '--state', 'open')).toMatchObject([
    { field: 'value.note', kind: 'iban' },
  ]);
});
