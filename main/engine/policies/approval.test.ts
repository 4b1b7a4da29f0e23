import { expect, test } from 'vitest';
import { kafkaId } from '../../../shared/ids.ts';
import { columnId, tableId } from '../../../shared/store-ids.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { approvedPolicy, policyOn, policyText, setTag } from '../../../tests/support/policies.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { editorOf } from '../../../tests/support/workspace.ts';

const FIELDS = {
  name: 'p',
  tag: 'shared',
  do: 'grant-access',
  with: { kafka: { principals: ['bi'] }, postgres: { roles: ['bi'] } },
} as const;
const topic = (name: string) => kafkaId('test-id', 'topic', name);
const table = (name: string) => tableId('shop', 'db', 'public', name);

async function laptop() {
  const ana = openLaptop();
  await recordCluster(ana, 'test', { topics: {} });
  return ana;
}

test("the scope is the pinned entities, their columns, and what fits a pattern of that entity's kind", async () => {
  const ana = await laptop();
  await setTag(ana, 'Shared', true, topic('pinned'), table('pinned'));
  const policy = await approvedPolicy(ana, FIELDS, { patterns: ['shop*', 'eu.?', 'shop/public.o*'] });
  const later = [
    ...['shop', 'Shop', 'eu.a', 'euxa'].map(topic),
    ...['orders', 'pay'].map(table),
    columnId(table('pinned'), 'id'),
  ];
  await setTag(
    ana,
    'shared',
    true,
    ...later,
    kafkaId('another', 'topic', 'shop'),
    kafkaId('test-id', 'group', 'shop'),
  );
  const { entities, tagged } = await policy.get();
  expect(entities.flatMap(({ state, name }) => (state === 'outside' ? name : []))).toEqual([
    'Shop',
    'euxa',
    'shop/public.pay',
  ]);
  expect(tagged).toBe(9);
});

test('only the text and the entities that were read can be approved', async () => {
  const ana = await laptop();
  await ana.call('policies.save', { text: policyText(FIELDS) });
  for (const meanwhile of [
    () => setTag(ana, 'shared', true, topic('salaries')),
    () => ana.call('policies.save', { text: `${policyText(FIELDS)}# more\n` }),
  ]) {
    const { fingerprint } = (await policyOn(ana, 'p').get()).offer!;
    await meanwhile();
    expect(await ana.refusal('policies.approve', { name: 'p', fingerprint })).toMatchObject({
      code: 'changed-since-plan',
    });
  }
  expect(await ana.refusal('policies.save', { text: policyText(FIELDS), over: null })).toMatchObject({
    code: 'exists',
  });
  expect(
    await ana.refusal('policies.save', { text: policyText(FIELDS), over: policyText(FIELDS) }),
  ).toMatchObject({ code: 'changed-since' });
});

test('rubbish in place of the text or of a runner is shown as unreadable, and the approved text stays', async () => {
  const ana = await laptop();
  const policy = await approvedPolicy(ana, FIELDS);
  const editor = editorOf(ana, 'policy://p');
  await editor.set('runs:x', { user: 7 });
  const bomb = Array.from(
    { length: 30 },
    (_, at) => `k${at}: &a${at} [${at ? `*a${at - 1}, *a${at - 1}` : 'x'}]`,
  ).join('\n');
  for (const text of [
    7,
    { name: 'p' },
    '[',
    bomb,
    '['.repeat(20_000),
    '&a [*a]',
    policyText({ ...FIELDS, name: 'q' }),
  ]) {
    await editor.set('definition', text);
    expect(await policy.get()).toMatchObject({
      status: 'edited',
      tag: 'shared',
      offer: null,
      problem: { code: 'bad-policy' },
      runners: [{ here: true }],
    });
  }
});

test("a field's tag selects its topic for a copy, and never for a grant", async () => {
  const ana = await laptop();
  await setTag(ana, 'shared', true, `${topic('people')}#value.mail`, `${topic('people')}#value.name`);
  const copy = await approvedPolicy(ana, { tag: 'shared', do: 'pseudonymise' });
  expect((await copy.get()).entities).toMatchObject([{ id: topic('people') }]);
  expect((await (await approvedPolicy(ana, FIELDS)).get()).entities).toEqual([]);
});
