import { describe, expect, test } from 'vitest';
import { deleteTopic, kafka, testBroker, unique, until } from '../../../tests/support/broker.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { filesHolding } from '../../../tests/support/scratch.ts';
import { startWiretap } from '../../../tests/support/wiretap.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

const cluster = 'test';
const OBSERVED = 'headwater.metadata.observed.v1';

describe('two laptops', () => {
  test('show a conflict with the same value, until one of them picks', async () => {
    const workspace = newWorkspace();
    const ana = await workspace.laptop({}, { user: 'ana', clock: () => Date.now() + 3_600_000 });
    const ben = await workspace.laptop({}, { user: 'ben' });
    await ana.set('owner', 'payments');
    await ben.set('owner', 'billing');
    await ana.exchange();
    for (const each of [ana, ben]) {
      expect(await each.show()).toMatchObject({ owner: 'payments', conflicts: ['owner'] });
      expect(await each.call('governance.conflicts', { cluster })).toMatchObject([
        {
          entity: { id: workspace.subject },
          field: 'owner',
          live: [
            { value: 'payments', source: 'headwater://user/ana' },
            { value: 'billing', source: 'headwater://user/ben' },
          ],
        },
      ]);
    }
    // Ben's clock is an hour behind Ana's, and his pick still wins.
    await ben.set('owner', 'billing');
    expect(await ana.exchange()).toMatchObject({ conflicts: 0 });
    expect(await ana.show()).toMatchObject({ owner: 'billing', conflicts: [] });
  });

  test('do not lose an edit that only looked like no change', async () => {
    const workspace = newWorkspace();
    const [ana, ben] = [await workspace.laptop(), await workspace.laptop()];
    await ana.set('tag:PII', true);
    expect((await ben.set('tag:PII', false)).events).toHaveLength(1);
    await ana.exchange();
    expect(await ana.show()).toMatchObject({ tags: [], conflicts: [] });
  });

  test('share an undo, which is a new decision', async () => {
    const workspace = newWorkspace();
    const [ana, ben] = [await workspace.laptop(), await workspace.laptop()];
    await ana.set('owner', 'payments');
    const [mistake] = (await ana.set('owner', 'oops')).events;
    await ben.exchange();
    expect(await ben.call('metadata.undo', { decision: mistake! })).toMatchObject({ state: 'published' });
    await ana.exchange();
    expect(await ana.history()).toMatchObject([
      { value: 'payments', live: true, supersedes: [mistake] },
      { value: 'oops', live: false },
      { value: 'payments', live: false },
    ]);
  });
});

describe('erasing', () => {
  test.each([
    ['description', (secret: string) => ({ field: 'description', value: `the password is ${secret}` })],
    ['tag', (secret: string) => ({ field: `tag:${secret}`, value: true })],
    ['client id', (secret: string) => ({ field: `clientId:${secret}`, value: true })],
  ])('leaves a %s in no file of either laptop', async (_, changeOf) => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    const [ana, ben] = [await workspace.laptop(), await workspace.laptop()];
    await ana.set('owner', 'payments');
    const [id] = (await ana.edit(changeOf(secret))).events;
    // Undoing twice makes a second copy.
    const [undo] = (await ana.call('metadata.undo', { decision: id! })).events;
    await ana.call('metadata.undo', { decision: undo! });
    await ben.exchange();
    for (const { dataDir } of [ana, ben]) expect(filesHolding(dataDir, secret)).not.toEqual([]);

    expect(await ana.call('metadata.erase', { decision: id! })).toMatchObject({ state: 'published' });
    await ben.exchange();
    for (const each of [ana, ben, await workspace.laptop()]) {
      expect(filesHolding(each.dataDir, secret)).toEqual([]);
      expect(await each.call('catalog.search', { query: 'hunter2' })).toEqual([]);
      expect(await each.show()).toMatchObject({ owner: 'payments', description: null, tags: [] });
      expect(await each.history()).toContainEqual(
        expect.objectContaining({ id, redacted: true, value: null }),
      );
    }
    const compacted = new Map((await workspace.records()).map(({ key, event }) => [key, event]));
    expect(JSON.stringify([...compacted])).not.toContain(secret);
    expect(compacted.get(id!).data).toEqual({ field: expect.any(String), supersedes: [], redacted: true });
  });

  test('reaches the broker by compaction, which keeps the rest of the history', async () => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    await workspace.create({ 'segment.ms': 10, 'max.compaction.lag.ms': 10 });
    const ana = await workspace.laptop();
    // A second process on the folder must not keep the value alive in the write-ahead log.
    await openLaptop({ dataDir: ana.dataDir }).call('governance.status', {});
    await ana.set('owner', 'first');
    const [id] = (await ana.set('owner', secret)).events;
    await ana.set('owner', 'third');
    await ana.call('metadata.erase', { decision: id! });
    expect(filesHolding(ana.dataDir, secret)).toEqual([]);
    await until('the cleaner', async () => {
      // Only a segment that a later write has closed is cleaned.
      await workspace.write(['filler', null]);
      return !JSON.stringify(await workspace.records()).includes(secret);
    });
    const ben = await workspace.laptop();
    expect(await ben.history()).toEqual(await ana.history());
    expect(await ben.show()).toMatchObject({ owner: 'third', conflicts: [] });
  });

  test('a queued edit keeps its value from ever being sent', async () => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    const tap = await startWiretap(testBroker().plaintext);
    const ana = await workspace.laptop({ bootstrap: [tap.address] });
    tap.goOffline();
    const [id] = (await ana.set('description', secret)).events;
    expect(await ana.call('metadata.erase', { decision: id! })).toMatchObject({ state: 'queued' });
    expect(filesHolding(ana.dataDir, secret)).toEqual([]);
    await tap.goOnline();
    await ana.exchange();
    expect((await workspace.records()).map(({ event }) => event.data.redacted)).toEqual([true]);
  });

  test("another program's record goes under its key, and a late copy is erased again", async () => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    await workspace.create();
    const event = workspace.event({ field: 'description', value: secret });
    await workspace.write(['its-own-key', event]);
    const ana = await workspace.laptop();
    await ana.call('metadata.erase', { decision: event.id });
    await workspace.write(event);
    await ana.exchange();
    expect(filesHolding(ana.dataDir, secret)).toEqual([]);
    expect((await workspace.records()).map(({ key, event }) => [key, event.data.redacted ?? false])).toEqual([
      ['its-own-key', false],
      ['its-own-key', true],
      [event.id, false],
      [event.id, true],
    ]);
  });

  test('by another program is obeyed', async () => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    const ana = await workspace.laptop();
    const [id] = (await ana.set('description', secret)).events;
    await workspace.write(workspace.event({ redacted: true }, { id }));
    await ana.exchange();
    expect(await ana.show()).toMatchObject({ description: null });
    expect(filesHolding(ana.dataDir, secret)).toEqual([]);
  });

  test('holds when a laptop that missed it republishes the value to a new topic', async () => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    const ana = await workspace.laptop();
    const [id] = (await ana.set('description', secret)).events;
    const ben = await workspace.laptop();
    await ana.call('metadata.erase', { decision: id! });
    await deleteTopic(workspace.topic);
    await ben.call('governance.republish', { cluster });
    await ana.exchange();
    await ben.exchange();
    expect((await workspace.records()).at(-1)).toMatchObject({
      key: id,
      event: { data: { redacted: true } },
    });
    expect(filesHolding(ben.dataDir, secret)).toEqual([]);
  });
});

describe('records from other programs', () => {
  test('are applied whatever their key, and can be superseded', async () => {
    const workspace = newWorkspace();
    await workspace.create();
    const owner = workspace.event({ field: 'owner', value: 'Zoë' }, { time: '2026-01-01T01:00:00+01:00' });
    const subject = workspace.subject.replace('orders', '%6Frders');
    await workspace.write(owner, [
      'any key',
      workspace.event({ field: 'tag:PII', value: true }, { subject }),
    ]);
    const ana = await workspace.laptop();
    expect(await ana.show()).toMatchObject({ owner: 'Zoë', tags: ['PII'] });
    expect((await ana.history()).at(-1)).toMatchObject({
      time: '2026-01-01T00:00:00.000Z',
      source: owner.source,
    });
    await ana.set('owner', 'payments');
    expect((await workspace.records()).at(-1)?.event.data.supersedes).toEqual([owner.id]);
  });

  test('are set aside when bad, with a reason and without their bytes, and block nothing', async () => {
    const secret = unique('hunter2');
    const workspace = newWorkspace();
    await workspace.create();
    await workspace.write(
      ['a', `not JSON ${secret}`],
      workspace.event({ field: 'owner', value: secret }, { time: 'yesterday' }),
      workspace.event({ field: 'description', value: secret.repeat(20_000) }),
      workspace.event({}, { type: 'com.example.unknown.v9' }),
      workspace.event({ field: 'owner', value: 'payments' }),
    );
    const ana = await workspace.laptop();
    expect(await ana.show()).toMatchObject({ owner: 'payments' });
    expect(await ana.exchange()).toMatchObject({ setAside: 3, readProblem: null });
    expect(await ana.call('governance.setAside', { cluster })).toMatchObject([
      { offset: '2', reason: 'The record is larger than 256 KiB.' },
      { offset: '1', reason: '"time" is not an RFC 3339 time.' },
      { offset: '0', reason: 'The record is not JSON in UTF-8.' },
    ]);
    expect(filesHolding(ana.dataDir, secret)).toEqual([]);
  });

  test('count only if their transaction committed', async () => {
    const workspace = newWorkspace();
    await workspace.create();
    const producer = kafka().producer({ transactionalId: unique('writer'), maxInFlightRequests: 1 });
    await producer.connect();
    for (const ending of ['abort', 'commit'] as const) {
      const event = workspace.event({ field: `tag:${ending}`, value: true });
      const transaction = await producer.transaction();
      await transaction.send({
        topic: workspace.topic,
        messages: [{ key: event.id, value: JSON.stringify(event) }],
      });
      await transaction[ending]();
    }
    await producer.disconnect();
    const ana = await workspace.laptop();
    await until('the commit', async () => (await ana.exchange()).decisions > 0);
    expect(await ana.show()).toMatchObject({ tags: ['commit'] });
  });

  test('may be observations: the later counts, a tombstone retracts it and a decision outranks it', async () => {
    const workspace = newWorkspace();
    await workspace.create();
    const ana = await workspace.laptop();
    const observe = async (value: string | null, time?: string) => {
      const event = workspace.event({ field: 'service', value }, { type: OBSERVED, ...(time && { time }) });
      await workspace.write(['hash', value === null ? null : event]);
      await ana.exchange();
      return (await ana.show()).service;
    };
    expect(await observe('first')).toBe('first');
    expect(await observe('later record', '2001-01-01T00:00:00Z')).toBe('later record');
    expect(await observe(null)).toBeNull();
    await ana.set('service', 'decided');
    expect(await observe('seen again')).toBe('decided');
  });
});

describe('a lost topic', () => {
  test('is reported, loses no decision, and gets them back as they were written', async () => {
    const workspace = newWorkspace();
    const ana = await workspace.laptop();
    await ana.set('owner', 'payments');
    await workspace.write(
      workspace.event({ field: 'sla', value: 'gold', ticket: 'OPS-1' }, { traceparent: '00-1' }),
    );
    await ana.exchange();
    const before = (await workspace.records()).map(({ key, event }) => ({ key, event }));

    await deleteTopic(workspace.topic);
    expect(await ana.exchange()).toMatchObject({ exists: false, lost: 'deleted', missing: 2 });
    expect(await ana.show()).toMatchObject({ owner: 'payments', sla: 'gold' });
    expect((await ana.history()).map(({ state }) => state)).toEqual(['missing', 'missing']);

    const status = await ana.call('governance.republish', { cluster });
    expect(status).toMatchObject({ exists: true, lost: null, missing: 0, queued: 0 });
    expect((await workspace.records()).map(({ key, event }) => ({ key, event }))).toEqual(before);
  });

  test('that was made anew is read from its start, even if it is already longer', async () => {
    const workspace = newWorkspace();
    const ana = await workspace.laptop();
    await ana.set('owner', 'payments');
    const ben = await workspace.laptop();
    await deleteTopic(workspace.topic);
    await workspace.create();
    await workspace.write(
      ...['a', 'b', 'c'].map((tag) => workspace.event({ field: `tag:${tag}`, value: true })),
    );
    expect(await ana.exchange()).toMatchObject({ lost: 'recreated', missing: 1 });
    expect(await ana.show()).toMatchObject({ owner: 'payments', tags: ['a', 'b', 'c'] });

    await ben.call('governance.republish', { cluster });
    expect(await ana.call('governance.republish', { cluster })).toMatchObject({ lost: null, missing: 0 });
    expect(await workspace.records()).toHaveLength(4);
  });
});
