import { expect, test } from 'vitest';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { incidentBody } from '../../../tests/support/monte-carlo.ts';
import { tableMatcher } from './incidents/tables.ts';
import { Message, readMessage } from './monte-carlo/message.ts';
import { loads } from './monte-carlo/python-json.ts';
import { urlencode } from './monte-carlo/signature.ts';
import { mergeEvents } from './openlineage/runs.ts';

test('what is signed keeps the floats and the order of keys', () => {
  expect(urlencode(loads('{"p":{"v":49.0,"t":null}}'))).toBe('p=%7B%27v%27%3A+49.0%2C+%27t%27%3A+None%7D');
  expect(urlencode(loads('{"b":1,"2":true,"b":"x y"}'))).toBe('b=x+y&2=True');
  for (const text of [
    '',
    '[]',
    '{"a":1,}',
    '{"a":01}',
    '{"a":"',
    '{"a":1}x',
    '{"a":"\\ud800"}',
    '['.repeat(1e5),
  ])
    expect(urlencode(loads(text))).toBeNull();
});

test('an opening gives no status and takes back no severity, and an update may stand outside the payload', () => {
  const read = (body: object) => Object.fromEntries(readMessage(Message.parse(body), {}).fields);
  expect(read(incidentBody('1', { orders: 'Late' }, { group_id: 'dw:prod', url: 'file:///tmp/x' }))).toEqual({
    kind: 'anomaly',
    'table:dw:prod.orders': { detail: 'Late', entity: null },
  });
  const payload = { incident_id: '1' };
  expect(read({ payload, alert_feedback: 'fixed', declared_alert_severity: null })).toEqual({
    status: 'fixed',
    severity: null,
  });
  expect(read({ payload, alert_feedback: 'None' })).toEqual({});
  const event_list = [{ table_name: null, rule: { description: 'Over\n49' } }];
  expect(read({ payload: { ...payload, event_list } })).toEqual({ rule: 'Over 49' });
});

test.each([
  ['SHOP:PUBLIC.ORDERS', 'name', 'postgres://shop/shop.public.orders'],
  ['sales.orders', 'name', 'postgres://shop/shop.sales.orders'],
  ['acme:mart.revenue', 'name', 'bigquery://acme.mart.revenue'],
  ['lake:raw.clicks', 'ambiguous', null],
  ['orders', 'ambiguous', null],
  ['dw:prod.orders', 'none', null],
  ['clicks', 'none', null],
  ['shop', 'none', null],
  ['billing', 'none', null],
])('the table %s is matched as %s', (name, match, entity) => {
  const ids = [
    'postgres://shop',
    'postgres://shop/shop.public.orders',
    'postgres://shop/shop.public.orders#id',
    'postgres://shop/shop.sales.orders',
    'bigquery://acme.mart.revenue',
    's3://a/raw/clicks',
    's3://b/raw/clicks',
    'kafka://c/topic/clicks',
    'app://billing',
  ];
  expect(tableMatcher(ids)({ name, detail: null, entity: null })).toMatchObject({ match, entity });
});

test("a run's later facet replaces its namesake, whichever arrives first", () => {
  const event = (eventTime: string, facets: Record<string, unknown>) => ({
    eventTime,
    outputs: [{ namespace: 'n', name: 't', facets }],
  });
  const start = event('2026-01-01T10:00', { schema: { fields: ['a'] }, ownership: { owners: [] }, sql: {} });
  const end = event('2026-01-01T11:00', { schema: { fields: ['b'] } });
  expect(mergeEvents([end, start])).toMatchObject({ eventTime: end.eventTime });
  expect(mergeEvents([end, start]).outputs?.[0]?.facets).toEqual({
    schema: { fields: ['b'] },
    ownership: { owners: [] },
  });
});

test('rubbish about an incident on the topic breaks no screen and opens no link', async () => {
  const laptop = await shopWith(['orders']);
  const { store, workspace, see } = evidenceOf(laptop);
  const subject = 'incident://x/1';
  const fields = {
    opened: true,
    url: 'file:///tmp/x',
    status: 7,
    rule: {},
    'table:a': 5,
    'table:b': { entity: 'no id' },
  };
  see(
    'x',
    Object.entries(fields).map(([field, value]) => ({ subject, field, value, grade: 'declared' })),
  );
  store.run(
    `INSERT INTO observations SELECT workspace, subject, field, source, value, last_seen, NULL, '{"data":{}}'
     FROM sightings WHERE workspace = @workspace AND subject = @subject`,
    { workspace, subject },
  );
  expect(await laptop.call('dataIncidents.list', {})).toMatchObject([
    { state: 'open', url: null, status: null, downstream: null, tables: [{ name: 'b', match: 'none' }] },
  ]);
});
