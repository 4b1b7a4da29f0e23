import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { serveHttp } from '../../../tests/support/http-server.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { toPlain } from './formats/data.ts';
import { renderReport } from './formats/render.ts';
import { matchIn } from './subject/occurrences.ts';

const HOSTILE = '=HYPERLINK("x")</text><script>alert(1)</script>\u001b[2J, ünï';

async function shop(owner: string) {
  const laptop = await shopWith(['orders', 'clicks', '_schemas'], { groups: { stray: { orders: 1 } } });
  const changes = [
    { field: 'owner', value: owner },
    { field: 'description', value: 'Every order' },
  ];
  await laptop.call('metadata.edit', { targets: [{ entity: 'orders' }], changes });
  const apps = [
    { name: 'scorer', owner: 'risk', inputs: ['orders', 'clicks'] },
    { name: 'own-reader', owner, inputs: ['orders'] },
  ];
  await laptop.call('apps.register', { apps });
  return laptop;
}

test('coverage says what is lacking, and counts only other teams as adoption', async () => {
  const { call, refusal } = await shop('payments');
  const { tables, figures, caveats } = toPlain(await call('reports.coverage', {}));
  expect(tables.datasets).toMatchObject([
    { dataset: 'clicks', owner: null, lacks: ['owner', 'description'], hasSchema: null },
    { dataset: 'orders', owner: 'payments', lacks: [], readByTeams: ['risk'] },
  ]);
  expect(tables.teams).toMatchObject([
    { team: 'payments', datasets: 1, readByOthers: 1, readsOfOthers: 0, withoutSchema: null },
    { team: 'risk', datasets: 0, readsOfOthers: 2 },
    { team: 'unowned', datasets: 1, withoutDescription: 1 },
  ]);
  expect(figures).toMatchObject({ ownerShare: 0.5, schemaShare: null });
  expect(caveats.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['schemas-unknown', 'readers-unowned']),
  );
  expect(toPlain(await call('reports.coverage', { team: 'payments' })).tables.adoption).toMatchObject([
    { team: 'risk', dataset: 'orders', readers: ['scorer'] },
  ]);
  expect((await refusal('reports.coverage', { team: 'paymnets' })).code).toBe('not-found');
});

test('a dataset whose reader has no owner is not said to be unused', async () => {
  const { call } = await shopWith(['orders'], { groups: { stray: { orders: 1 } } });
  const report = await call('reports.coverage', {});
  expect(report.figures.at(-1)).toMatchObject({
    value: 0,
    mark: 'atLeast',
    note: '1 more by readers with no owner',
  });
  expect(toPlain(report).tables.teams).toMatchObject([{ team: 'unowned', incomplete: ['readByOthers'] }]);
});

test("coverage lists a store's datasets, and names a store that was not read", async () => {
  const mappings = { _meta: { description: 'Buyers' }, properties: { email: { type: 'keyword' } } };
  const server = await serveHttp((request, response) =>
    response.end(
      JSON.stringify(
        {
          _resolve: {
            indices: [{ name: 'bare' }, { name: 'people' }],
            aliases: [{ name: 'all', indices: ['people'] }],
            data_streams: [],
          },
          'bare,people': { bare: {}, people: { mappings } },
          _stats: {},
        }[request.url!.split('/')[1]!] ?? { version: { number: '8.0.0' } },
      ),
    ),
  );
  const { call } = await shopWith([]);
  for (const name of ['search', 'later']) await call('stores.add', { name, url: server.url });
  await call('stores.test', { name: 'search' });
  await call('metadata.edit', {
    targets: [{ entity: 'index:search/people' }],
    changes: [{ field: 'owner', value: 'crm' }],
  });
  const { tables, caveats } = toPlain(await call('reports.coverage', {}));
  expect(tables.datasets).toMatchObject([
    { dataset: 'search/bare', kind: 'index', lacks: ['owner', 'description', 'schema'] },
    { dataset: 'search/all', kind: 'alias', lacks: ['owner', 'description'] },
    { dataset: 'search/people', kind: 'index', owner: 'crm', lacks: [] },
  ]);
  expect(caveats.find(({ code }) => code === 'store-unread')?.text).toContain('later is missing');
});

test("people's text stays text in every format", async () => {
  const { call, engine } = await shop(HOSTILE);
  const report = await call('reports.coverage', {});
  const html = renderReport(report, 'html');
  expect(html).not.toContain('<script');
  expect(html).not.toContain('\u001b');
  expect(html).toContain('=HYPERLINK(&#34;x&#34;)&#60;/text&#62;&#60;script&#62;');
  expect(JSON.parse(renderReport(report, 'json')).tables.datasets[1].owner).toBe(HOSTILE);

  const path = join(scratchDir(), 'coverage.csv');
  await call('reports.save', { report, format: 'csv', file: engine.issueTicket({ access: 'write', path }) });
  expect(parse(readFileSync(path), { bom: true, columns: true })).toMatchObject([
    { dataset: 'clicks', owner: '', hasSchema: 'unknown', lacks: 'owner; description' },
    { dataset: 'orders', owner: `'${HOSTILE}` },
  ]);
});

test.each([
  [' c-42 ', 'whole'],
  ['refund for c-42.', 'text'],
  ['c-421, then c-42', 'text'],
  ['顧客c-42です', 'text'],
  ['C-42', 'case'],
  ['for C-42.', 'case'],
  ['C-42 or c-42', 'text'],
  ['C-421', null],
  ['c-421', null],
  ['abc-42', null],
])('the id c-42 in %j is %s', (text, expected) => {
  expect(matchIn(text, 'c-42')).toBe(expected);
});

test.each([
  ['Write to <ana@x.com>.', 'text'],
  ['mailto:ana@x.com. Thanks', 'text'],
  ['Ana@X.com', 'case'],
  ['jo.ana@x.com', null],
  ['jo_ana@x.com', null],
  ['ana@x.com.au', null],
])('the address ana@x.com in %j is %s', (text, expected) => {
  expect(matchIn(text, 'ana@x.com')).toBe(expected);
});
