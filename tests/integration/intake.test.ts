import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { unique } from '../support/broker.ts';
import { jsonLines } from '../support/cli.ts';
import { startOwnBroker, type OwnBroker } from '../support/own-broker.ts';
import { startService } from '../support/service.ts';

let broker: OwnBroker;
beforeAll(async () => void (broker = await startOwnBroker()));
afterAll(() => broker?.dispose());

async function setUp() {
  const topic = unique('_headwater');
  const service = await startService({
    config: { clusters: [{ name: 'test', bootstrap: broker.bootstrap, governanceTopic: topic }] },
  });
  onTestFinished(service.close);
  const token = await service.token('ci');
  return {
    service,
    token,
    post: (key: string, body: unknown = { subject: `app://${key}`, field: 'owner', value: key }) =>
      service.request('POST', `/api/v1/events${Array.isArray(body) ? '/batch' : ''}`, {
        token,
        body,
        headers: { 'idempotency-key': key },
      }),
    onTopic: async () =>
      jsonLines((await broker.kcat(['-C', '-t', topic, '-e', '-q'])).stdout).filter(
        ({ source }) => source === 'headwater://token/ci',
      ),
  };
}

test('kill -9 amid writes loses none that was answered, and retries after it make no second event', async () => {
  const { service, post, onTopic } = await setUp();
  const [tried, answered] = [[] as string[], [] as string[]];
  async function client(name: string) {
    for (let count = 0; ; count++) {
      const key = `${name}-${count}`;
      tried.push(key);
      const reply = await post(key).catch(() => null);
      if (!reply) return;
      expect(reply.status).toBe(200);
      if (answered.push(key) === 200) void service.kill();
    }
  }
  await Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map(client));
  await service.kill();
  const values = async () => (await onTopic()).map(({ data }) => data.value).sort();
  expect(await values()).toEqual(expect.arrayContaining(answered));

  await service.restart();
  for (const { status } of await Promise.all(tried.map((key) => post(key)))) expect(status).toBe(200);
  expect(await values()).toEqual(tried.sort());
});

test('with Kafka down it answers 503, keeps nothing, still reads, and takes the retry once', async () => {
  const { service, token, post, onTopic } = await setUp();
  const read = () => service.request('GET', '/api/v1/entities/app:before', { token });
  await post('before');
  expect((await read()).body).toMatchObject({ owner: 'before', current: true });

  await broker.kill();
  // Also one that would have changed nothing: only Kafka can tell.
  for (const key of ['retried', 'abandoned', 'before']) {
    const { status, headers, body } = await post(key);
    expect([status, Number(headers.get('retry-after')) > 0, Boolean(body.remedy)]).toEqual([503, true, true]);
  }
  expect((await read()).body).toMatchObject({ owner: 'before', current: false });

  await broker.start();
  await expect.poll(async () => (await post('retried')).status, { timeout: 120_000 }).toBe(200);
  expect((await post('retried')).body.outcome).toBe('duplicate');
  expect((await onTopic()).map(({ data }) => data.value)).toEqual(['before', 'retried']);
});

test('a refusal names the field as it stands in the body', async () => {
  const { post, onTopic } = await setUp();
  const good = { subject: 'app://a', field: 'owner', value: 'a' };
  const refusals: [body: unknown, status: number, path: string | undefined][] = [
    [{ ...good, subject: 7 }, 400, 'subject'],
    [{ ...good, field: 'tag:PII' }, 400, 'value'],
    [[good, { ...good, type: 'headwater.activity.v1' }], 400, '1.type'],
    [[good, { ...good, subject: 'no-such-topic' }], 400, '1.subject'],
    [{ ...good, value: 'x'.repeat(300_000) }, 413, 'value'],
    [Array(5001).fill(good), 413, undefined],
    [{ ...good, value: 'b' }, 409, undefined],
  ];
  await post('key', good);
  for (const [body, status, path] of refusals) {
    const reply = await post(status === 409 ? 'key' : unique('key'), body);
    expect([reply.status, reply.body.path]).toEqual([status, path]);
  }
  expect(await onTopic()).toHaveLength(1);
});
