import { parse } from 'csv-parse/sync';
import * as fc from 'fast-check';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { METADATA_FORMATS, type MetadataFormat } from '../../../shared/contract/transfer.ts';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { recordCluster } from '../../../tests/support/recorded-cluster.ts';
import { editorOf } from '../../../tests/support/workspace.ts';
import { Store } from '../store/store.ts';

async function workspace() {
  const laptop = openLaptop();
  await recordCluster(laptop, 'test', {
    topics: { orders: {}, refunds: {}, '-odd': {} },
    groups: { billing: {} },
  });
  const store = new Store(laptop.dataDir);
  onTestFinished(() => store.close());
  const path = join(laptop.dataDir, 'metadata');
  const file = laptop.engine.issueTicket({ access: 'read', path });
  function preview(content: string | Buffer, replace = false) {
    writeFileSync(path, content);
    return laptop.call('import.preview', { file, replace });
  }
  return {
    ...laptop,
    file,
    preview,
    on: (entity: string) => editorOf(laptop, entity),
    changes: async (content: string | Buffer, replace = false) => {
      const { changes, badRows } = await preview(content, replace);
      return [
        ...badRows,
        ...changes.map(({ entity, field, after }) => `${entity} ${field}=${JSON.stringify(after)}`),
      ];
    },
    async import(content: string) {
      const { digest, badRows } = await preview(content);
      expect(badRows).toEqual([]);
      return laptop.call('import.apply', { file, digest });
    },
    export: async (format: MetadataFormat) => (await laptop.call('metadata.export', { format })).text ?? '',
    values: () =>
      store.all(
        "SELECT subject, field, value FROM fields WHERE value NOT IN ('null', 'false') ORDER BY 1, 2",
      ),
  };
}

const CLEAN =
  'entity,owner,description,tags\norders,café,"€ “net”,\nper day","PII,tier-1"\nrefunds,finance,,\n';
const MEANT = [
  'orders description="€ “net”,\\nper day"',
  'orders owner="café"',
  'orders tag:PII=true',
  'orders tag:tier-1=true',
  'refunds owner="finance"',
];

test('a sheet gives the same changes however it was saved', async () => {
  const ana = await workspace();
  const semicolons =
    'Topic Name ; TEAM;Description;Labels\r\norders;café;"€ “net”,\r\nper day";PII | tier-1\r\nrefunds; finance ;N/A;\r\n';
  const saved = {
    clean: CLEAN,
    semicolons,
    declared: `\uFEFFsep=;\r\n${semicolons}`,
    utf16: Buffer.from(`\uFEFF${semicolons.replaceAll(';', '\t')}`, 'utf16le'),
    windows: Buffer.from(CLEAN.replace('€', '\x80').replace('“', '\x93').replace('”', '\x94'), 'latin1'),
    titled: `Topics,,,\nName: Q3 review\n\n${CLEAN.replace('refunds', ',,,\n\nrefunds')}Total: 2 topics\n`,
    padded:
      ',Name,,Owner,Description,PII,Tags (any),\n,orders,,café,"€ “net”,\nper day",yes,tier-1;,\n,refunds,,finance,,no',
    json: '[{"Topic":"orders","owner":"café","description":"€ “net”,\\nper day","tags":["PII","tier-1"]},\n{"name":"refunds","owner":"finance","tags":null}]',
    lines:
      '{"entity":"orders","owner":"café","description":"€ “net”,\\nper day","tags":"PII;tier-1"}\n{"entity":"refunds","owner":"finance"}\n',
    yaml: 'topics:\n  orders:\n    owner: café\n    description: |\n      € “net”,\n      per day\n    tags: [PII, tier-1]\n  refunds: {owner: finance}\n',
  };
  for (const [form, content] of Object.entries(saved))
    expect(await ana.changes(content), form).toEqual(MEANT);
});

test('every bad row is named by its line, and nothing is applied', async () => {
  const ana = await workspace();
  const rows = [
    'entity,owner,description,terms,parent,sensitive,pattern',
    'orders,a,"two\nlines"',
    'Orders,a',
    'orders,b',
    ',a',
    'refunds,,,Nope',
    'term:A,,,,B',
    'term:B,,,,A',
    'tag:PII,,,,,no',
    'rule:r,x,,,,,/(/',
    'refunds,#REF!',
    'refunds,a,b,,,,,c',
    'refunds,"open',
    'orders,"x"',
  ];
  const { badRows, digest } = await ana.preview(rows.join('\r\n'));
  const causes = [
    'Did you mean orders',
    'on line 2',
    'no entity',
    'no term',
    'under A',
    'under B',
    'always',
    'regular',
    '#REF!',
    'no header',
    'not closed',
  ];
  expect(badRows.map(({ line, message, remedy }) => [line, `${message} ${remedy}`])).toEqual(
    causes.map((cause, at) => [at + 4, expect.stringContaining(cause)]),
  );
  expect((await ana.refusal('import.apply', { file: ana.file, digest })).code).toBe('bad-rows');
  expect(ana.values()).toEqual([]);
  expect(
    (await ana.preview('entities:\n  - entity: orders\n  - entity: nope\n    owner: a\n')).badRows,
  ).toMatchObject([{ line: 3 }]);
  expect(
    (await ana.preview('[{"entity": "orders"},\n{"entity": "refunds", "owner": "a')).badRows,
  ).toMatchObject([{ line: 2 }]);
});

test('only (none) and replacing remove, and a preview that is out of date is refused', async () => {
  const ana = await workspace();
  await ana.import(CLEAN);
  expect(await ana.changes('entity,owner,tags\norders,,pii')).toEqual([]);
  expect(await ana.changes('entity,owner,tags\norders,,pii', true)).toEqual(['orders tag:tier-1=false']);
  expect(await ana.changes('entity,owner,tags\norders,,', true)).toEqual([]);
  expect(await ana.changes('topic,field,owner,tags\nrefunds,,(none),\nrefunds,card.pan,,PCI')).toEqual([
    'refunds owner=null',
    'refunds#value.card.pan tag:PCI=true',
  ]);
  const { digest } = await ana.preview('entity,owner\norders,risk');
  await ana.on('orders').set('owner', 'newer');
  expect((await ana.refusal('import.apply', { file: ana.file, digest })).code).toBe('outdated');
});

test('what may not be meant is warned of, and headers of one’s own have one spelling', async () => {
  const ana = await workspace();
  await ana.import('```yaml\nterms: [Caf\u00e9]\ntags: {HR: {sensitive: yes}}\n```');
  const { changes, warnings } = await ana.preview(
    'entity,Cost Center,tags,terms,sensitive\ntag:hr,,,,no\norders,7,PII PCI,CAFE\u0301\nkafka://test-id/topic/odrers,8\nEnd of list',
  );
  expect(changes.map(({ field }) => field)).toEqual([
    'sensitive',
    'cost_center',
    'tag:PII PCI',
    'term:Caf\u00e9',
    'cost_center',
  ]);
  expect(warnings.map(({ code }) => code)).toEqual([
    'unmasks',
    'own-fields',
    'not-visible',
    'not-sensitive',
    'rows-skipped',
  ]);
});

test.each(METADATA_FORMATS)(
  '%s carries a workspace into an empty one, and then changes nothing',
  async (format) => {
    const [ana, ben] = [await workspace(), await workspace()];
    await ana.call('tags.save', {
      name: 'GDPR',
      sensitive: true,
      spreads: false,
      color: 'pink',
      description: '+1',
    });
    await ana.call('terms.save', { name: 'Party' });
    await ana.call('policies.save', {
      text: 'name: sla\nwhen: { tag: t }\ndo: check-quality\nwith: { every: 1m }\n',
    });
    await ana.call('terms.save', {
      name: 'Net, revenue',
      parent: 'Party',
      synonyms: ['a|b', 'NR'],
      steward: 'no',
    });
    await ana.call('terms.link', { name: 'Net, revenue', entities: ['orders#value.a%2Eb'], linked: true });
    await ana.call('rules.save', {
      name: 'all',
      rule: { kind: 'topic', pattern: '*', owner: 'x', tags: ['t'], priority: -2 },
    });
    await ana.on('refunds').edit({ field: 'owner', value: null }, { field: 'tag:t', value: false });
    await ana
      .on('-odd')
      .edit({ field: 'description', value: '=HYPERLINK("x")' }, { field: 'sla', value: '99.90' });
    await ana
      .on('group:billing')
      .edit({ field: 'costCenter', value: '007' }, { field: 'team', value: { a: [1] } });
    await ana.on('kafka://test-id/topic/gone').set('description', '(none)');
    await ana.on('app:shop').edit({ field: 'exists', value: true }, { field: 'type', value: 'topic' });
    const pieces = fc.constantFrom(
      ...'=@-\'",;|#:[{ \t\n\r\u0000\u2028é😀aZ1',
      'null',
      '(none)',
      '\\',
      '//',
      '~',
      'true',
    );
    const texts = await fc.sample(
      fc.array(pieces, { minLength: 1, maxLength: 4 }).map((each) => each.join('')),
      { seed: 7, numRuns: 40 },
    );
    for (const [at, text] of texts.entries()) {
      const name = `x${text.replace(/\p{Cc}/gu, '')}`;
      const changes = [
        { field: 'description', value: text },
        { field: 'note', value: text },
        { field: `tag:${name.slice(1).trim() || name}`, value: true },
        { field: name, value: 'v' },
      ];
      await ana.on(`orders#value.f${at}`).edit(...changes);
    }

    const text = await ana.export(format);
    expect(await ana.changes(text)).toEqual([]);
    await ben.import(text);
    expect(ben.values()).toEqual(ana.values());
    expect(await ben.export(format)).toBe(text);
    expect(await ben.changes(text)).toEqual([]);
    const cells: string[] = format === 'csv' ? parse(text).flat() : [];
    expect(cells.filter((cell) => /^\s*[=+@-]/.test(cell) && !/^-\d+$/.test(cell))).toEqual([]);
  },
);
