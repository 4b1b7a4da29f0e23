import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ensureStandardWebhooks } from '../../scripts/setup/standard-webhooks.ts';
import { startOwnBroker, unique, type OwnBroker } from '../support/broker.ts';
import { openCli } from '../support/cli.ts';
import { askKafka } from '../support/kafka-tools.ts';
import { scratchDir } from '../support/scratch.ts';
import { startService, type ServiceOptions } from '../support/service.ts';
import { startReceiver, WEBHOOK_ENV, WEBHOOK_SECRET, type Received } from '../support/webhook.ts';

let broker: OwnBroker;
beforeAll(async () => {
  broker = await startOwnBroker();
});
afterAll(() => broker.dispose());

async function receiver(...args: Parameters<typeof startReceiver>) {
  const started = await startReceiver(...args);
  onTestFinished(started.stop);
  return started;
}

async function serve(governanceTopic: string, destinations: object[], options: ServiceOptions = {}) {
  const clusters = [{ name: 'test', bootstrap: broker.bootstrap, governanceTopic }];
  const service = await startService({
    ...options,
    config: { clusters, destinations, sessionTimeoutMs: 6000 },
    env: { ...WEBHOOK_ENV, ...options.env },
  });
  onTestFinished(service.close);
  const token = await service.token('ci', 'admin');
  const post = async (...body: object[]) =>
    expect(await service.request('POST', '/api/v1/events/batch', { token, body })).toMatchObject({
      status: 200,
    });
  const get = async (path: string) => (await service.request('GET', `/api/v1/${path}`, { token })).body;
  return { ...service, adminToken: token, post, get };
}

const sla = (app: string, value: unknown) => ({ subject: `app://${app}`, field: 'sla', value });

async function partitionsPerMember(group: string): Promise<number[]> {
  const described = await askKafka(broker.bootstrap, 'groups', `--describe --members --group ${group}`);
  const rows = described.split('\n').filter((row) => row.startsWith(group));
  return rows.map((row) => Number(row.trim().split(/ +/).at(-1))).sort();
}

const VERIFY = `
import json, sys
from standardwebhooks import Webhook, WebhookVerificationError
for secret, body, headers in json.load(sys.stdin):
    try:
        Webhook(secret).verify(body, headers)
        print('valid')
    except WebhookVerificationError:
        print('invalid')
`;

test('the reference library accepts the signature under both keys of a rotation, and Retry-After is kept', async () => {
  const python = await ensureStandardWebhooks();
  const verdicts = (...cases: [string, Received][]) => {
    const input = JSON.stringify(cases.map(([secret, { body, headers }]) => [secret, body, headers]));
    return execFileSync(python, ['-c', VERIFY], { input, encoding: 'utf8' }).trim().split('\n');
  };
  const [second, third] = [1, 2].map(() => `whsec_${randomBytes(32).toString('base64')}`) as [string, string];
  const file = join(scratchDir(), 'key');
  writeFileSync(file, `${second}\n`);
  const times: number[] = [];
  const hook = await receiver(() => (times.push(Date.now()) === 1 ? [429, { 'retry-after': '1' }] : 200));
  const keys = { secret: { file }, previousSecret: hook.destination('').secret };
  const service = await serve(unique('_hw'), [hook.destination('signed', keys)]);

  await service.post(sla('billing', 'Grüße 🙂'));
  await expect.poll(hook.values).toEqual(['Grüße 🙂']);
  writeFileSync(file, third);
  await service.post(sla('billing', 'gold'));
  await expect.poll(() => hook.taken).toHaveLength(2);

  const [postponed, retried, rotated] = hook.requests as [Received, Received, Received];
  expect(times[1]! - times[0]!).toBeGreaterThanOrEqual(990);
  expect(retried.headers['webhook-id']).toBe(postponed.headers['webhook-id']);
  expect(retried.headers['content-type']).toContain('application/cloudevents+json');
  expect(
    verdicts(
      [second, retried],
      [WEBHOOK_SECRET, retried],
      [third, rotated],
      [second, rotated],
      [second, { ...retried, body: retried.body.replace('billing', 'payroll') }],
    ),
  ).toEqual(['valid', 'valid', 'valid', 'invalid', 'invalid']);
  expect(service.output()).not.toContain(second.slice(6));
});

test('an instance that is killed mid-stream loses nothing, and a destination that hangs holds up no other', async () => {
  const topic = unique('_hw');
  const [hook, hung] = [await receiver(), await receiver(() => new Promise(() => {}))];
  const destinations = [hook.destination('stream'), hung.destination('hung', { timeoutSeconds: 600 })];
  const [a, b] = await Promise.all(
    ['a', 'b'].map((name) => serve(topic, destinations, { env: { HEADWATER_INSTANCE: name } })),
  );
  const stream = async (via = a!) =>
    (await via.get('destinations')).find(({ name }: any) => name === 'stream');
  // While a partition moves to the second member, neither has it.
  for (const name of ['stream', 'hung'])
    await expect.poll(() => partitionsPerMember(`${topic}-destination-${name}`)).toEqual([0, 1]);

  // The 100th request is never answered, and its sender dies.
  const reached = Promise.withResolvers<null>();
  hook.answer = () => (hook.requests.length === 100 ? new Promise(() => reached.resolve(null)) : 204);
  const numbers = Array.from({ length: 400 }, (_, n) => n);
  await a!.post(...numbers.map((n) => sla(`app${n % 7}`, n)));
  await reached.promise;
  await expect.poll(() => hung.requests).toHaveLength(1);
  await expect.poll(() => stream()).toMatchObject({ lastDeliveryAt: expect.any(String) });
  const [doomed, survivor] = (await stream()).instance === 'a' ? [a!, b!] : [b!, a!];
  await doomed.kill();

  await expect.poll(() => [...new Set(hook.values())], { timeout: 90_000 }).toEqual(numbers);
  await expect.poll(() => stream(survivor)).toMatchObject({ lag: 0, instance: survivor === a ? 'a' : 'b' });
  const described = await askKafka(
    broker.bootstrap,
    'groups',
    `--describe --group ${topic}-destination-stream`,
  );
  expect(Number(new RegExp(` ${topic} +0 +(\\d+)`).exec(described)?.[1])).toBeGreaterThan(400);
});

test('dead letters are listed, replayed and discarded from the command line and over HTTP', async () => {
  const topic = unique('_hw');
  const hook = await receiver(() => 400);
  const service = await serve(topic, [hook.destination('audit', { filter: { fields: ['sla'] } })]);
  await service.post(sla('a', 1), sla('b', 2), sla('c', 3), {
    subject: 'app://c',
    field: 'tag:HR',
    value: true,
  });
  const path = 'destinations/audit/dead-letters';
  await expect.poll(() => service.get(path)).toHaveLength(3);
  const barred = await service.token('barred', 'admin', '--bar', 'HR');
  const seen = await service.request('GET', `/api/v1/${path}`, { token: barred });
  expect(seen.body.map(({ subject }: any) => subject)).toEqual(['app://a', 'app://b']);

  const laptop = openCli();
  await laptop.json('cluster', 'add', 'test', '--bootstrap', broker.bootstrap, '--governance-topic', topic);
  expect(await laptop.run('destinations', '--check')).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/audit +webhook +running/),
  });
  const [first, second] = await laptop.json('destinations', 'letters', 'audit');
  expect((await laptop.run('destinations', 'replay', 'audit')).code).toBe(2);
  await laptop.json('destinations', 'discard', 'audit', first.id, '--yes');
  hook.answer = () => 204;
  await laptop.json('destinations', 'replay', 'audit', second.id);
  await expect.poll(() => service.get(path)).toHaveLength(1);
  const ask = (token: string) =>
    service.request('POST', `/api/v1/${path}/replay`, { token, body: { letters: 'all' } });
  expect([(await ask(barred)).body, (await ask(service.adminToken)).body]).toEqual([
    { count: 0 },
    { count: 1 },
  ]);
  await expect.poll(hook.values).toEqual([2, 3]);
  expect(await service.get('destinations/other/dead-letters')).toMatchObject({ code: 'unknown-destination' });
});

test('two services that are pointed at each other settle, and so does a receiver that writes back', async () => {
  const topics = [unique('_hw'), unique('_hw')];
  const toOther = await Promise.all(topics.map(() => receiver()));
  const parrot = await receiver();
  const services = await Promise.all(
    topics.map((topic, at) =>
      serve(topic, [
        toOther[at]!.destination('other', { filter: { kinds: ['app'] } }),
        ...(at === 0 ? [parrot.destination('parrot', { filter: { kinds: ['team'] } })] : []),
      ]),
    ),
  );
  const relay = async (at: number, pick: (request: Received) => unknown) => {
    const [service, token] = [services[at]!, await services[at]!.token(unique('relay'))];
    return async (request: Received) =>
      (await service.request('POST', '/api/v1/events', { token, body: pick(request) })).status;
  };
  for (const [at, hook] of toOther.entries()) hook.answer = await relay(1 - at, ({ body }) => body);
  parrot.answer = await relay(0, ({ events: [{ subject, data }] }) => ({
    subject,
    field: 'sla',
    value: data.value,
  }));

  await services[0]!.post(
    ...[1, 2, 3].flatMap((value) => [
      sla('decided', value),
      { ...sla('observed', value), type: 'headwater.metadata.observed.v1' },
      { subject: 'team://payments', field: 'sla', value },
    ]),
  );
  await expect.poll(() => toOther[1]!.taken.length).toBeGreaterThanOrEqual(6);
  const requests = () => [...toOther, parrot].map((hook) => hook.requests.length);
  await expect
    .poll(
      async () => {
        const before = requests().join();
        await sleep(1500);
        const lags = (await Promise.all(services.map(({ get }) => get('destinations'))))
          .flat()
          .map(({ lag }) => lag);
        return [requests().join() === before, ...lags];
      },
      { timeout: 60_000 },
    )
    .toEqual([true, 0, 0, 0]);
  expect(toOther[1]!.taken.filter(({ subject }) => subject === 'app://decided')).toHaveLength(3);
  expect(parrot.values().at(-1)).toBe(3);
});
