import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { editorOf } from '../../../tests/support/workspace.ts';
import { NameRule } from '../../../shared/contract/glossary.ts';
import { columnId, indexId, tableId } from '../../../shared/store-ids.ts';
import { schemaPaths } from '../masking/schema-marks.ts';
import { Store } from '../store/store.ts';
import { compilePattern } from './patterns.ts';
import { activate, offersFor } from './rules.ts';
import { settleRules } from './settle.ts';

async function workspace() {
  const laptop = openLaptop();
  const topics = { 'pay.in': {}, 'pay.dlq': {}, orders: {} };
  await recordCluster(laptop, 'test', { topics, groups: { 'pay.reader': {} } });
  const store = new Store(laptop.dataDir);
  onTestFinished(() => store.close());
  return {
    ...laptop,
    store,
    topics,
    on: (entity: string) => editorOf(laptop, entity),
    rule: (name: string, rule: object) =>
      laptop.call('rules.save', { name, rule: NameRule.parse({ kind: 'topic', ...rule }) }),
    found: async (query: string) =>
      (await laptop.call('catalog.search', { query })).map(({ name }) => name).sort(),
  };
}

test.each([
  ['pay.*', ['pay.in', 'PAY.x.y'], ['payXin', 'repay.in']],
  ['a?c, *.dlq', ['abc', 'x.dlq'], ['ac', 'x.dlq.2']],
  ['/v\\d{1,2}|old/', ['v12', 'old'], ['v123', 'older']],
  ['(a)+[b]', ['(a)+[b]'], ['aab']],
])('the pattern %s matches whole names', (pattern, matching, others) => {
  expect([...matching, ...others].filter(compilePattern(pattern))).toEqual(matching);
});

test.each([
  ['^pay\\..*', 'looks like a regular expression'],
  ['/(?=a)/', 'not a regular expression that can be used'],
  [' , ', 'A pattern has'],
])('the pattern %s is refused', (pattern, message) => {
  expect(() => compilePattern(pattern)).toThrow(message);
});

test('the order of rules never decides an owner', async () => {
  const rule = fc.record({
    owner: fc.constantFrom('a', 'b', null),
    priority: fc.integer({ min: -1, max: 1 }),
  });
  const ownerBy = (rules: object[]) =>
    offersFor(
      rules.map((each, at) => activate(`r${at}`, NameRule.parse({ kind: 'topic', pattern: '*', ...each }))),
      { id: 'x', kind: 'topic', names: ['x'], within: [] },
    ).get('owner')?.value;
  await fc.assert(
    fc.property(fc.array(rule, { maxLength: 5 }), (rules) => {
      const owning = rules.filter(({ owner }) => owner);
      const top = new Set(
        owning.filter((a) => owning.every((b) => a.priority >= b.priority)).map((a) => a.owner),
      );
      expect([ownerBy(rules), ownerBy(rules.toReversed())]).toEqual(
        Array(2).fill(top.size === 1 ? [...top][0] : undefined),
      );
    }),
    { seed: 7 },
  );
});

test('a rule gives to what is there and what comes later, and takes it back when it goes', async () => {
  const ana = await workspace();
  await ana.rule('payments', { pattern: 'pay.*', owner: 'payments', tags: ['money'] });
  expect(await ana.found('owner:payments tag:money')).toEqual(['pay.dlq', 'pay.in']);
  await recordCluster(ana, 'test', { topics: { 'pay.in': {}, 'pay.out': {} } });
  expect(settleRules(ana.store)).toBe(true);
  expect(await ana.found('owner:payments')).toEqual(['pay.in', 'pay.out']);
  expect(await ana.call('rules.explain', { entity: 'pay.out' })).toContainEqual({
    field: 'owner',
    state: 'given',
    offers: [{ rule: 'payments', value: 'payments' }],
  });
  await ana.call('rules.delete', { name: 'Payments' });
  expect([await ana.found('owner:payments'), await ana.found('tag:money')]).toEqual([[], []]);
});

test('rules that disagree give no owner until one has priority', async () => {
  const ana = await workspace();
  await ana.rule('payments', { pattern: 'pay.*', owner: 'payments' });
  const rule = NameRule.parse({ kind: 'topic', pattern: '*.dlq', owner: 'platform' });
  expect(await ana.call('rules.preview', { name: 'dlq', rule })).toMatchObject({
    total: 1,
    disputed: 1,
    candidates: 3,
  });
  await ana.rule('dlq', rule);
  expect(await ana.on('pay.dlq').show()).toMatchObject({ owner: null });
  expect(await ana.call('rules.list', {})).toMatchObject([{ disputed: 1 }, { matches: 2, disputed: 1 }]);
  await ana.rule('dlq', { ...rule, priority: 1 });
  expect(await ana.on('pay.dlq').show()).toMatchObject({ owner: 'platform' });
});

test('a person outranks a rule, can hand the field back, and can undo either', async () => {
  const ana = await workspace();
  const topic = ana.on('pay.in');
  const undo = ({ events }: { events: string[] }) => ana.call('metadata.undo', { decision: events });
  await ana.rule('payments', { pattern: 'pay.*', owner: 'payments', tags: ['money'] });
  const overruling = await topic.edit(
    { field: 'owner', value: 'risk' },
    { field: 'tag:money', value: false },
  );
  expect(await topic.show()).toMatchObject({ owner: 'risk', tags: [] });
  expect(await ana.call('rules.explain', { entity: 'pay.in' })).toMatchObject(
    Array(2).fill({ state: 'outranked' }),
  );
  await undo(overruling);
  expect(await topic.show()).toMatchObject({ owner: 'payments', tags: ['money'] });
  const clearing = await topic.set('owner', null);
  expect(await topic.show()).toMatchObject({ owner: null });
  await undo(clearing);
  expect(await topic.show()).toMatchObject({ owner: 'payments' });
});

test('rules reach tables, columns, indexes and their fields', async () => {
  const ana = await workspace();
  await ana.call('stores.add', { name: 'db', url: 'postgres://ana@db.invalid/shop' });
  await ana.rule('tables', { kind: 'table', pattern: 'billing.*', owner: 'finance' });
  await ana.rule('indexes', { kind: 'index', pattern: 'logs-*', owner: 'platform' });
  await ana.rule('columns', { kind: 'column', pattern: '*mail', within: 'invoices', tags: ['PII'] });
  await ana.rule('fields', { kind: 'field', pattern: 'user.ip', tags: ['PII'] });
  const [invoices, others, logs] = [
    tableId('db', 'shop', 'billing', 'invoices'),
    tableId('db', 'shop', 'public', 'others'),
    indexId('db', 'logs-1'),
  ];
  for (const [subject, path] of [
    [invoices, 'Email'],
    [others, 'email'],
    [logs, 'user.ip'],
  ] as const) {
    ana.store.run(`INSERT INTO cache_datasets VALUES (NULL, 1, @subject, '', '{}', NULL, 1, '')`, {
      subject,
    });
    ana.store.run(`INSERT INTO cache_dataset_fields VALUES (last_insert_rowid(), @path, 0, '', '{}')`, {
      path,
    });
  }
  settleRules(ana.store);
  expect(
    ana.store.all("SELECT subject, value FROM fields WHERE subject NOT LIKE 'rule:%' ORDER BY 1"),
  ).toEqual([
    { subject: logs, value: '"platform"' },
    { subject: `${logs}#user.ip`, value: 'true' },
    { subject: invoices, value: '"finance"' },
    { subject: columnId(invoices, 'Email'), value: 'true' },
  ]);
});

test('a term or a synonym finds what is linked, through a rename, until the term is deleted', async () => {
  const ana = await workspace();
  await ana.call('terms.save', { name: 'Party' });
  await ana.call('terms.save', { name: 'Customer', parent: 'party' });
  await ana.call('terms.save', { name: 'Guest', parent: 'Customer' });
  await ana.call('terms.link', { name: 'customer', entities: ['orders', 'orders#value.id'], linked: true });
  await ana.call('terms.save', { name: 'Customer', synonyms: ['patron'] });
  expect(await ana.found('patron')).toEqual(['Customer', 'orders', 'orders#value.id']);
  await ana.call('terms.save', { name: 'Customer', rename: 'Buyer', synonyms: ['client'] });
  expect([await ana.found('patron'), await ana.found('client')]).toEqual([
    [],
    ['Buyer', 'orders', 'orders#value.id'],
  ]);
  expect((await ana.call('terms.list', {})).at(-1)).toMatchObject({
    name: 'Guest',
    ancestors: ['Party', 'Buyer'],
  });
  const { events } = await ana.call('terms.delete', { name: 'Buyer' });
  expect(await ana.found('client')).toEqual([]);
  expect(await ana.call('terms.list', {})).toMatchObject([
    { name: 'Party' },
    { name: 'Guest', parent: 'Party' },
  ]);
  await ana.call('metadata.undo', { decision: events });
  expect(await ana.found('client')).toEqual(['Buyer', 'orders', 'orders#value.id']);
});

test('a circle of parents is refused, and one that another program wrote is shown', async () => {
  const ana = await workspace();
  await ana.call('terms.save', { name: 'A' });
  await ana.call('terms.save', { name: 'B', parent: 'A' });
  await ana.call('terms.save', { name: 'C', parent: 'B' });
  expect((await ana.refusal('terms.save', { name: 'A', parent: 'C' })).message).toContain('under A itself');
  expect((await ana.refusal('terms.save', { name: 'a', create: true })).code).toBe('exists');
  await ana.on('term:A').edit({ field: 'parent', value: 'B' }, { field: 'steward', value: { odd: 1 } });
  expect(await ana.call('terms.list', {})).toMatchObject([
    { name: 'A', inCycle: true, steward: null },
    { name: 'B', inCycle: true },
    { name: 'C', inCycle: false, ancestors: ['B'] },
  ]);
});

test('a definition holds in any letter case, and the built-in tags stay sensitive', async () => {
  const ana = await workspace();
  const masked = async () => (await ana.call('masks.list', {})).masks.map(({ path }) => path);
  await ana.on('orders#value.a').set('tag:gdpr', true);
  await ana.on('orders#value.b').set('tag:PII', true);
  await ana.call('tags.save', { name: 'GDPR', sensitive: true, color: 'violet' });
  await ana.on('tag://PII').set('sensitive', false);
  expect(await masked()).toEqual(['value.a', 'value.b']);
  expect((await ana.call('tags.list', {}))[0]).toMatchObject({
    name: 'GDPR',
    uses: 1,
    spreads: true,
    color: 'violet',
  });
  expect((await ana.refusal('tags.save', { name: 'pci', sensitive: false })).message).toBe(
    'PCI is always sensitive.',
  );
  await ana.call('tags.delete', { name: 'gdpr' });
  expect(await masked()).toEqual(['value.b']);
});

test('a defined tag counts in a record’s own schema', () => {
  const fields = [{ name: 'pay', type: 'long', 'confluent:tags': ['HR-Only'] }];
  const schema = {
    type: 'avro' as const,
    text: JSON.stringify({ type: 'record', name: 'R', fields }),
    references: [],
  };
  expect([
    schemaPaths(schema, 'value', undefined),
    schemaPaths(schema, 'value', undefined, ['hr-only']),
  ]).toEqual([[], ['value.pay']]);
});
