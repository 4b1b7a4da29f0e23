import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { editorOf } from '../../../tests/support/workspace.ts';

async function editor() {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', { topics: { orders: {}, refunds: {} } });
  return editorOf(laptop, 'orders');
}

test('text is trimmed, blank text clears, and the same value again writes nothing', async () => {
  const ana = await editor();
  await ana.edit({ field: ' Owner ', value: ' payments ' }, { field: 'tag: PII ', value: true });
  expect(await ana.show()).toMatchObject({ owner: 'payments', tags: ['PII'] });
  expect(
    await ana.edit({ field: 'owner', value: 'payments' }, { field: 'tag:x', value: false }),
  ).toMatchObject({
    events: [],
    state: 'local',
  });
  await ana.set('owner', '  ');
  expect(await ana.show()).toMatchObject({ owner: null });
});

test('of two changes to one field the last counts, in one call or in two at once', async () => {
  const ana = await editor();
  await ana.set('owner', 'a');
  await ana.edit({ field: 'owner', value: 'a' }, { field: 'owner', value: 'b' });
  expect(await ana.show()).toMatchObject({ owner: 'b' });
  await Promise.all([ana.set('owner', 'b'), ana.set('owner', 'c')]);
  expect((await ana.history()).map(({ value }) => value)).toEqual(['c', 'b', 'a']);
});

test.each([
  [{ field: 'tag:', value: true }, 'A tag is one line'],
  [{ field: 'tag:a\nb', value: true }, 'A tag is one line'],
  [{ field: 'tag:PII', value: 'yes' }, 'either true or false'],
  [{ field: 'tags', value: 'PII' }, 'one by one'],
  [{ field: ' ', value: 'x' }, 'name of the field'],
  [{ field: 'description', value: 'x'.repeat(256 * 1024) }, 'larger than 256 KiB'],
])('a bad change is refused, and the good one beside it is not written (%#)', async (change, message) => {
  const ana = await editor();
  const changes = [{ field: 'owner', value: 'payments' }, change];
  const problem = await ana.refusal('metadata.edit', { targets: [{ entity: 'orders' }], changes });
  expect(problem).toMatchObject({ code: 'bad-input', message: expect.stringContaining(message) });
  expect(await ana.history()).toEqual([]);
  expect(await ana.status()).toMatchObject({ local: 0 });
});

test('a bulk edit with a misspelt name writes nothing', async () => {
  const ana = await editor();
  const targets = [{ entity: 'orders' }, { entity: 'refnuds' }];
  const problem = await ana.refusal('metadata.edit', { targets, changes: [{ field: 'owner', value: 'x' }] });
  expect(problem.code).toBe('not-found');
  expect(await ana.history()).toEqual([]);
});

test('an edit made from a stale form conflicts with what its editor did not see', async () => {
  const ana = await editor();
  const seen = (await ana.set('owner', 'a')).events;
  await ana.set('owner', 'b');
  await ana.edit({ field: 'owner', value: 'c', seen });
  expect(await ana.call('metadata.fields', { entity: 'orders' })).toMatchObject([
    { field: 'owner', value: 'c', conflict: true, live: [{ value: 'c' }, { value: 'b' }] },
  ]);
});

test('undoing a first edit clears the field, and an erased edit cannot be undone or brought back', async () => {
  const ana = await editor();
  const [secret, tag] = (
    await ana.edit({ field: 'sla', value: 'hunter2' }, { field: 'tag:PII', value: true })
  ).events;
  const [correction] = (await ana.set('sla', 'gold')).events;
  await ana.call('metadata.undo', { decision: tag! });
  await ana.call('metadata.erase', { decision: secret! });
  expect(await ana.show()).toMatchObject({ sla: 'gold', tags: [] });
  expect(await ana.refusal('metadata.undo', { decision: secret! })).toMatchObject({ code: 'erased' });
  await ana.call('metadata.undo', { decision: correction! });
  expect(await ana.show()).toMatchObject({ sla: null });
  expect(await ana.refusal('metadata.undo', { decision: 'nothing' })).toMatchObject({
    code: 'unknown-decision',
  });
});
