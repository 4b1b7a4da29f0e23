import { expect, onTestFinished, test } from 'vitest';
import { ServiceConfig } from '../../../shared/service/config.ts';
import { deleteTopic, grant, kcat, revoke, testUser, withAdmin } from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';
import { startReceiver, WEBHOOK_ENV } from '../../../tests/support/webhook.ts';
import { loggedInAs, newWorkspace } from '../../../tests/support/workspace.ts';

Object.assign(process.env, WEBHOOK_ENV);

const OBSERVED = { type: 'headwater.metadata.observed.v1' };

async function receiver(...args: Parameters<typeof startReceiver>) {
  const started = await startReceiver(...args);
  onTestFinished(started.stop);
  return started;
}

/** The service's engine, on a data folder of its own. */
async function serve(where: string | object, ...destinations: object[]) {
  const meters = new Map<string, number>();
  const quiet = () => {};
  const service = await connectedLaptop(typeof where === 'string' ? { governanceTopic: where } : where, {
    background: true,
    serving: {
      config: ServiceConfig.parse({ destinations }),
      instance: 'one',
      log: { debug: quiet, info: quiet, warn: quiet, error: quiet },
      measure(name, labels, value) {
        const key = `${name} ${'destination' in labels ? labels.destination : ''}`;
        meters.set(key, (name.endsWith('_total') ? (meters.get(key) ?? 0) : 0) + (value ?? 0));
      },
    },
  });
  return { ...service, meters };
}

test('a refused event becomes a dead letter alone, and a laptop replays it with the last word kept right', async () => {
  const space = newWorkspace();
  const ana = await space.laptop();
  for (const [field, value] of [
    ['owner', 'bad'],
    ['sla', 'gold'],
    ['description', 'bad hunter2'],
    ['service', 'bad too'],
    ['owner', 'payments'],
  ] as const)
    await ana.set(field, value);
  const picky = await receiver(({ body }) => (body.includes('"bad') ? 422 : 204));
  const down = await receiver(() => 500);
  const service = await serve(
    space.topic,
    picky.destination('picky', { from: 'earliest', batch: 100 }),
    down.destination('down', { from: 'earliest' }),
  );
  const named = { destination: 'picky' };
  await expect.poll(picky.values).toEqual(['gold', 'payments']);
  await expect
    .poll(() => ana.call('destinations.check', {}))
    .toMatchObject([
      {
        name: 'down',
        state: 'failing',
        deadLetters: 0,
        lastError: { problem: { message: expect.stringContaining('HTTP 500') } },
      },
      { name: 'picky', state: 'running', deadLetters: 3, lag: 0, instance: 'one' },
    ]);
  expect(service.meters.get('destination_delivered_total picky')).toBe(2);
  expect(service.meters.get('destination_dead_letters_total picky')).toBe(3);
  expect(service.meters.get('destination_lag_records down')).toBeGreaterThanOrEqual(5);

  const letters = await ana.call('deadLetters.list', named);
  expect(letters.map(({ field }) => field)).toEqual(['owner', 'description', 'service']);
  const { stdout } = await kcat(['-C', '-t', `${space.topic}-dead-letters`, '-e']);
  expect(stdout).toContain('HTTP 422');
  expect(stdout).not.toContain('hunter2');

  await ana.call('deadLetters.replay', { ...named, letters: [letters[2]!.id] });
  await expect
    .poll(async () => (await ana.call('deadLetters.list', named))[2])
    .toMatchObject({ attempts: 2, replayAskedAt: null });
  expect(await ana.refusal('deadLetters.discard', { ...named, letters: ['0'] })).toMatchObject({
    code: 'not-found',
  });
  await ana.call('deadLetters.discard', { ...named, letters: [letters[2]!.id] });

  await ana.call('metadata.erase', { cluster: 'test', decision: letters[1]!.event! });
  await expect.poll(() => picky.taken.at(-1).data.redacted).toBe(true);
  picky.answer = down.answer = () => 204;
  await ana.call('deadLetters.replay', { ...named, letters: 'all' });
  await expect.poll(() => ana.call('deadLetters.list', named)).toEqual([]);
  expect(picky.values().slice(3)).toEqual(['bad', 'payments', undefined]);

  // It was down when the secret was written, so it never sees it.
  await expect.poll(() => down.taken.length).toBe(5);
  expect(down.values().filter(Boolean).sort()).toEqual(['bad', 'bad too', 'gold', 'payments']);
  await expect.poll(() => filesHolding(service.dataDir, 'hunter2')).toEqual([]);
  expect(await ana.refusal('destinations.forget', named)).toMatchObject({ code: 'conflict' });

  await service.engine.close();
  await ana.call('destinations.forget', named);
  expect(await ana.call('destinations.check', {})).toMatchObject([{ name: 'down', state: 'stopped' }]);
});

test('it starts now, skips rubbish, delivers a retraction, and outlives its group and its topic', async () => {
  const space = newWorkspace();
  const owner = (value: string) => space.event({ field: 'owner', value });
  await space.create();
  await space.write(owner('before'));
  const hook = await receiver();
  const first = await serve(space.topic, hook.destination('hook'));
  await expect.poll(() => first.call('destinations.list', {})).toHaveLength(1);
  await space.write(['junk', 'not JSON'], ['seen', space.event({ field: 'sla', value: 'seen' }, OBSERVED)]);
  await space.write(['seen', null]);
  await expect
    .poll(() => hook.taken)
    .toMatchObject([
      { data: { value: 'seen' } },
      {
        type: 'headwater.metadata.retracted.v1',
        subject: space.subject,
        data: { field: 'sla', key: 'seen' },
      },
    ]);
  await first.engine.close();

  // As when Kafka has expired the position.
  await withAdmin((admin) => admin.deleteGroups([`${space.topic}-destination-hook`]));
  await space.write(owner('meanwhile'));
  await serve(space.topic, hook.destination('hook'));
  await expect.poll(hook.values).toContain('meanwhile');

  await deleteTopic(space.topic).catch(() => {});
  await (await space.laptop()).set('owner', 'anew');
  await expect.poll(hook.values).toContain('anew');
  expect(hook.values()).not.toContain('before');
});

test('a mirror syncs at its start, keeps one letter for an entity, and settles it when the entity gets through', async () => {
  const space = newWorkspace();
  const ana = await space.laptop();
  const describe = (value: string) =>
    ana.call('metadata.edit', {
      targets: [{ cluster: 'test', entity: 'app:billing' }],
      changes: [
        { field: 'exists', value: true },
        { field: 'description', value },
      ],
    });
  await describe('first');
  const server = await receiver(({ body }) => (body.includes('"bad') ? 400 : 200));
  const { url, retry } = server.destination('');
  await serve(space.topic, { name: 'lineage', type: 'openlineage', url, retry, filter: { kinds: ['app'] } });
  const has = (text: string) => () => JSON.stringify(server.taken).includes(text);
  await expect.poll(has('"first"')).toBe(true);
  await expect.poll(() => ana.call('destinations.check', {})).toHaveLength(1);

  const letters = () => ana.call('deadLetters.list', { destination: 'lineage' });
  await describe('bad');
  await describe('bad again');
  await expect.poll(letters).toMatchObject([{ subject: 'app://billing', event: null }]);
  await describe('mended');
  await expect.poll(has('"mended"')).toBe(true);
  await expect.poll(letters).toEqual([]);
});

test('without the right to the dead-letter topic it holds its place, and names the ACL', async () => {
  const space = newWorkspace();
  const user = testUser(53);
  onTestFinished(() => revoke(user.username));
  const ana = await space.laptop();
  await ana.set('owner', 'bad');
  await ana.set('sla', 'gold');
  await grant(
    user.username,
    { topic: space.topic, operations: ['READ', 'WRITE'] },
    { group: `${space.topic}-*`, operations: ['READ'] },
  );
  const hook = await receiver(({ body }) => (body.includes('"bad') ? 400 : 204));
  await serve(
    { governanceTopic: space.topic, ...loggedInAs(user) },
    hook.destination('hook', { from: 'earliest' }),
  );
  const remedy = expect.stringContaining(`--operation Write --topic ${space.topic}-dead-letters`);
  await expect
    .poll(() => ana.call('destinations.check', {}))
    .toMatchObject([{ state: 'failing', lastError: { problem: { remedy } } }]);
  expect(hook.taken).toEqual([]);

  await grant(user.username, { topic: `${space.topic}-*`, operations: ['READ', 'WRITE', 'CREATE'] });
  await expect.poll(hook.values).toEqual(['gold']);
  expect(await ana.call('deadLetters.list', { destination: 'hook' })).toMatchObject([{ field: 'owner' }]);
});
