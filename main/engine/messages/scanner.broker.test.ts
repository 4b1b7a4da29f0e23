import { beforeAll, describe, expect, test } from 'vitest';
import type { Input } from '../../../shared/contract/index.ts';
import {
  SearchUpdate,
  type Message,
  type SearchedTopic,
  type TopicMessage,
} from '../../../shared/contract/messages.ts';
import {
  createTopic,
  grant,
  kcat,
  produce,
  testBroker,
  testUser,
  unique,
} from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';
import { connectedLaptop, type Laptop } from '../../../tests/support/laptop.ts';
import { readAll } from '../../../tests/support/messages.ts';

const placesOf = (messages: Message[]) => messages.map(({ partition, offset }) => `${partition}/${offset}`);
const typed = (value: string) => ({ from: 'value', value }) as const;

describe('a topic that is large enough to be shared among threads', () => {
  const RECORDS = 120_000;
  let topic: string;
  let judged: { place: string; timeMs: number; key: string; n: number; customer: string }[];

  beforeAll(async () => {
    topic = await createTopic(unique('large'), { partitions: 5 });
    for (const [part, codec] of ['none', 'lz4', 'zstd', 'snappy'].entries()) {
      const lines = Array.from({ length: RECORDS / 4 }, (_, index) => {
        const n = part * (RECORDS / 4) + index;
        const customer = n % 9001 === 7 ? ['zoë-1', 'zo\\u00eb-1'][n % 2] : `c-${n % 977}`;
        return `k${n % 40_000}\t{"n":${n},"customer":"${customer}","note":"${'x'.repeat(part === 0 ? 900 : 20)}"}`;
      });
      await kcat(['-P', '-t', topic, '-z', codec, '-K', '\t'], { stdin: lines.join('\n') });
    }
    const { stdout } = await kcat([
      '-C',
      '-e',
      '-t',
      topic,
      '-X',
      'queued.min.messages=1000000',
      '-f',
      '["%p/%o",%T,"%k",%s]\n',
    ]);
    judged = jsonLines(stdout).map(([place, timeMs, key, { n, customer }]) => ({
      place,
      timeMs,
      key,
      n,
      customer,
    }));
    expect(judged).toHaveLength(RECORDS);
  });

  const placesWhere = (test: (record: (typeof judged)[number]) => boolean) =>
    judged
      .filter(test)
      .map(({ place }) => place)
      .sort();

  test('gives what kcat gives, in order of time, also over TLS and SASL', async () => {
    const { saslSsl, admin, certificates } = testBroker();
    const security = {
      tls: { ca: { from: 'file', path: certificates.ca.cert } },
      sasl: { mechanism: 'SCRAM-SHA-512', username: admin.username, password: typed(admin.password) },
    } as const;
    for (const laptop of [
      await connectedLaptop(),
      await connectedLaptop({ bootstrap: [saslSsl], security }),
    ]) {
      const { messages, status } = await readAll(laptop, { topic, contains: 'zoë-1' });
      expect(placesOf(messages).sort()).toEqual(placesWhere(({ customer }) => customer === 'zoë-1'));
      const times = messages.map(({ timestamp }) => timestamp);
      expect(times).toEqual(times.toSorted());
      expect(status).toMatchObject({
        matched: 14,
        scannedRecords: RECORDS,
        fraction: 1,
        limited: false,
        remainingMs: null,
      });
    }
  });

  test('skips and repeats nothing while buffers are reused', async () => {
    const { messages } = await readAll(await connectedLaptop(), {
      topic,
      where: 'value.n % 7 = 0',
      previewBytes: 16,
    });
    const found = messages.map(
      ({ partition, offset, value }) => `${partition}/${offset} ${parseInt(value.text.slice(5))}`,
    );
    expect(found.sort()).toEqual(
      judged
        .filter(({ n }) => n % 7 === 0)
        .map(({ place, n }) => `${place} ${n}`)
        .sort(),
    );
    const offsets = messages.filter(({ partition }) => partition === 2).map(({ offset }) => Number(offset));
    expect(offsets).toEqual(offsets.toSorted((a, b) => a - b));
  });

  test('counts, and stops at a limit', async () => {
    const laptop = await connectedLaptop();
    expect((await readAll(laptop, { topic, countOnly: true })).status.matched).toBe(RECORDS);
    const counted = await readAll(laptop, { topic, countOnly: true, contains: 'zoë', limit: 5 });
    expect(counted.status).toMatchObject({ matched: 5, limited: true });
    const all = await readAll(laptop, { topic, contains: 'zoë' });
    const first = await readAll(laptop, { topic, contains: 'zoë', limit: 3 });
    expect(placesOf(first.messages)).toEqual(placesOf(all.messages).slice(0, 3));
  });

  test('reads only the partitions, offsets and times that a condition allows', async () => {
    const laptop = await connectedLaptop();
    const narrow = await readAll(laptop, { topic, where: 'partition = 3 AND offset BETWEEN 100 AND 102' });
    expect(placesOf(narrow.messages)).toEqual(['3/100', '3/101', '3/102']);
    expect(narrow.status.scannedRecords).toBe(3);
    expect((await readAll(laptop, { topic, where: 'partition = 9' })).status.scannedRecords).toBe(0);

    const { timeMs } = judged.find(({ n }) => n === RECORDS - 100)!;
    const late = await readAll(laptop, { topic, where: `timestamp >= '${new Date(timeMs).toISOString()}'` });
    expect(placesOf(late.messages).sort()).toEqual(placesWhere((each) => each.timeMs >= timeMs));
    expect(late.status.scannedRecords).toBeLessThanOrEqual(RECORDS / 4);
  });

  test("gives one key's history", async () => {
    const { messages } = await readAll(await connectedLaptop(), {
      topic,
      sameKeyAs: { partition: 1, offset: '5' },
    });
    const { key } = judged.find(({ place }) => place === '1/5')!;
    expect(placesOf(messages).sort()).toEqual(placesWhere((each) => each.key === key));
    expect(messages).toHaveLength(3);
  });

  test('can be stopped midway, and the threads serve the next read', async () => {
    const laptop = await connectedLaptop();
    const stopping = new AbortController();
    let seen = 0;
    for await (const { messages } of laptop.engine.stream(
      'messages.read',
      { topic, start: { kind: 'earliest' } },
      stopping.signal,
    )) {
      seen += messages.length;
      if (seen > 0) stopping.abort();
    }
    expect(seen).toBeLessThan(RECORDS / 2);
    expect((await readAll(laptop, { topic, contains: 'zoë' })).messages).toHaveLength(14);
  });
});

describe('a search of many topics', () => {
  const shop = unique('shop');
  const [orders, payments, shipping] = ['orders', 'payments', 'shipping'].map(
    (name) => `${shop}.${name}`,
  ) as [string, string, string];
  const BASE_MS = Date.now() - 3_600_000;
  const at = (minutes: number) => String(BASE_MS + minutes * 60_000);

  beforeAll(async () => {
    for (const topic of [orders, payments, shipping, `${shop}.empty`])
      await createTopic(topic, { partitions: 2 });
    await produce(shipping, [{ value: 'sent', headers: { order: 'ord-7' }, timestamp: at(30) }, 'ord-8']);
    await produce(payments, [{ key: 'ord-7', value: '{"paid":true}', timestamp: at(1) }]);
    await produce(orders, [
      { value: '{"id":"ord-7"}', timestamp: at(0) },
      { value: '{"id":"ord-7","state":"done"}', timestamp: at(40) },
    ]);
  });

  async function search({ engine }: Laptop, query: Input<'messages.search'>) {
    const messages: TopicMessage[] = [];
    const topics: Record<string, SearchedTopic> = {};
    let status;
    for await (const update of engine.stream('messages.search', query, new AbortController().signal)) {
      messages.push(...SearchUpdate.parse(update).messages);
      for (const each of update.topics) topics[each.topic] = each;
      status = update.status;
    }
    return { found: messages.map(({ topic }) => topic).sort(), topics, status };
  }

  test('prints one id through the system on a timeline', async () => {
    const cli = openCli();
    await cli.json('cluster', 'add', 'test', '--bootstrap', testBroker().plaintext);
    const lines = await cli.json('messages', `${shop}.*`, '--contains', 'ord-7', '--anywhere');
    expect(lines.map(({ topic }) => topic)).toEqual([orders, payments, shipping, orders]);
    expect(await cli.json('messages', `${orders},${shipping}`, '--contains', 'ord-', '--count')).toEqual([3]);
    expect((await cli.run('messages', `${shop}.*`, '--last', '1')).code).toBe(2);
    expect(await cli.run('messages', `${shop}.x*`)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('No topic'),
    });
  });

  test('chooses by tag and by time, and stops at a limit', async () => {
    const laptop = await connectedLaptop();
    await laptop.call('sync.run', {});
    await laptop.call('metadata.edit', {
      targets: [{ entity: payments }, { entity: shipping }],
      changes: [{ field: 'tag:Money', value: true }],
    });
    const query = { topics: [`${shop}.*`], contains: 'ord-7', anywhere: true };
    expect((await search(laptop, { ...query, topics: [], tags: ['money'] })).found).toEqual([
      payments,
      shipping,
    ]);
    expect((await search(laptop, { ...query, sinceMs: Number(at(20)) })).found).toEqual([orders, shipping]);
    expect(await search(laptop, { ...query, limit: 1 })).toMatchObject({
      found: { length: 1 },
      status: { phase: 'done', limited: true },
    });
  });

  test('names the topics that it may not read, and searches the rest', async () => {
    const { username, password } = testUser(35);
    await grant(
      username,
      { topic: `${shop}.*`, operations: ['DESCRIBE'] },
      { topic: orders, operations: ['READ'] },
    );
    const sasl = { mechanism: 'PLAIN', username, password: typed(password) } as const;
    const laptop = await connectedLaptop({ bootstrap: [testBroker().saslPlaintext], security: { sasl } });
    const { found, topics, status } = await search(laptop, {
      topics: [`${shop}.*`],
      where: "value.id = 'ord-7'",
    });
    expect(found).toEqual([orders, orders]);
    expect(topics[orders]).toMatchObject({ state: 'done', matched: 2 });
    expect(topics[payments]).toMatchObject({ state: 'failed', problem: { code: 'denied' } });
    expect(status).toMatchObject({ phase: 'done', fraction: 1 });
  });
});
