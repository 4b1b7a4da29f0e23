import { expect, test } from 'vitest';
import { createTopic, unique } from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const from = (idempotencyKey?: string) => ({ source: 'headwater://token/ci', idempotencyKey });

async function setUp() {
  const workspace = newWorkspace();
  const instance = async () => {
    const laptop = await workspace.laptop();
    const input = (events: object[], key?: string) => ({
      from: from(key),
      events: events.map((event) => ({ subject: workspace.subject, field: 'owner', ...event })),
    });
    return {
      ...laptop,
      send: (events: object[], key?: string) => laptop.call('intake.events', input(events, key)),
      refuse: (events: object[], key?: string) => laptop.refusal('intake.events', input(events, key)),
    };
  };
  return { workspace, instance, one: await instance() };
}

const outcomes = ({ events }: { events: { outcome: string }[] }) => events.map(({ outcome }) => outcome);

test('each event replaces what stands on the topic, though the cache has applied none of it', async () => {
  const { workspace, one, instance } = await setUp();
  await one.send([{ value: 'a' }, { value: 'b' }]);
  await Promise.all(['c', 'd', 'e'].map((value) => one.send([{ value }])));
  const two = await instance();
  await two.set('owner', 'by hand');
  expect(outcomes(await one.send([{ value: 'e' }, { value: 'e' }], 'last'))).toEqual([
    'written',
    'unchanged',
  ]);

  const events = (await workspace.records()).map(({ event }) => event);
  expect(events.map(({ data }) => data.value)).toEqual(['a', 'b', 'c', 'd', 'e', 'by hand', 'e']);
  expect(events.slice(1).map(({ data }) => data.supersedes)).toEqual(
    events.slice(0, -1).map(({ id }) => [id]),
  );
  expect(events[0].source).toBe('headwater://token/ci');
  await two.exchange();
  expect(await two.show()).toMatchObject({ owner: 'e', conflicts: [] });
});

test('a retry writes nothing, also at another instance and after the value has changed', async () => {
  const { workspace, one, instance } = await setUp();
  const two = await instance();
  const events = [{ value: 'a' }, { field: 'health', value: 'up', type: 'headwater.metadata.observed.v1' }];
  const [first, twin] = await Promise.all([one.send(events, 'k'), one.send(events, 'k')]);
  expect([first.replayed, twin.replayed]).toEqual([false, true]);
  expect(twin.events.map(({ id }) => id)).toEqual(first.events.map(({ id }) => id));
  await one.send([{ value: 'b' }, { ...events[1], value: 'down' }]);

  for (const other of [two, await instance()]) {
    expect(outcomes(await other.send(events, 'k'))).toEqual(['duplicate', 'duplicate']);
    expect(await other.refuse([{ value: 'z' }], 'k')).toMatchObject({ code: 'key-reused' });
  }
  expect(await workspace.records()).toHaveLength(4);
});

test('an event that comes back under its id is dropped, and no id rewrites history', async () => {
  const { workspace, one } = await setUp();
  await one.send([
    { value: 'a' },
    { value: 'b' },
    { field: 'x', value: 1, type: 'headwater.metadata.observed.v1' },
  ]);
  const records = await workspace.records();
  expect(outcomes(await one.send(records.map(({ event }) => event)))).toEqual([
    'duplicate',
    'duplicate',
    'duplicate',
  ]);
  for (const { key } of records)
    expect(await one.refuse([{ id: key, value: 'z' }])).toMatchObject({
      code: 'id-taken',
      path: 'events.0.id',
    });
  const observation = { id: records[0]!.key, value: 'z', type: 'headwater.metadata.observed.v1' };
  expect(await one.refuse([observation])).toMatchObject({ code: 'id-taken' });
  expect(await workspace.records()).toHaveLength(3);
});

test('a bad event refuses its batch by path, and no other request', async () => {
  const { workspace, one } = await setUp();
  const cases = {
    subject: { subject: 'no-such-topic', value: 'a' },
    value: { field: 'tag:PII', value: 'yes' },
    field: { field: 'two\nlines', value: 'a' },
    time: { value: 'a', time: 'yesterday' },
    'data.field': { data: { field: 'edge:reads:junk', value: true } },
    'data.value': { data: { field: 'owner' } },
  };
  for (const [path, event] of Object.entries(cases))
    expect(await one.refuse([{ value: 'a' }, event])).toMatchObject({
      code: 'bad-input',
      path: `events.1.${path}`,
    });

  const fresh = unique('fresh');
  await createTopic(fresh);
  const [, huge] = await Promise.all([
    one.send([{ subject: `${fresh}#value.mail`, field: 'tag:PII', value: true }]),
    one.refuse([{ value: 'a' }, { field: 'description', value: 'é'.repeat(140_000) }]),
    one.send([{ value: 'b' }]),
  ]);
  expect(huge).toMatchObject({ code: 'too-large', path: 'events.1.value' });
  const events = (await workspace.records()).map(({ event }) => [
    event.subject.split('/').at(-1),
    event.data,
  ]);
  expect(Object.fromEntries(events)).toEqual({
    [`${fresh}#value.mail`]: { field: 'tag:PII', value: true, supersedes: [] },
    orders: { field: 'owner', value: 'b', supersedes: [] },
  });
});

test('a batch is split to fit a small topic, in order', async () => {
  const workspace = newWorkspace();
  await workspace.create({ 'max.message.bytes': 20_000 });
  const laptop = await workspace.laptop();
  const values = Array.from({ length: 600 }, (_, at) => `team ${at}`);
  const events = values.map((value) => ({ subject: workspace.subject, field: 'owner', value }));
  await laptop.call('intake.events', { from: from('k'), events });
  expect((await workspace.records()).map(({ event }) => event.data.value)).toEqual(values);
  await laptop.exchange();
  expect(await laptop.show()).toMatchObject({ owner: 'team 599', conflicts: [] });
});

test('catching up counts as a read of the topic, so the cache may answer once Kafka is away', async () => {
  const { call } = await connectedLaptop();
  expect(await call('intake.caughtUp', { cluster: 'test' })).toEqual({ current: true });
  expect(await call('governance.status', {})).toMatchObject([{ readAt: expect.any(String) }]);
});
