import { expect, test } from 'vitest';
import type { EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { cellText } from '../../../shared/wording/report.ts';
import { nameOf } from '../../../shared/wording/sensitivity.ts';
import { acl } from '../../../tests/support/changes.ts';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import type { Laptop } from '../../../tests/support/laptop.ts';
import { ingest, shopWith } from '../../../tests/support/lineage.ts';
import { recordCluster, type Contents } from '../../../tests/support/recorded-cluster.ts';
import { MAPPED, Statement } from '../evidence/statement.ts';

const topic = (name: string, cluster = 'shop') => kafkaId(`${cluster}-id`, 'topic', name);
const TABLE = 'postgres://crm/crm.public.contacts';

const set = ({ call }: Laptop, entity: string, field: string, value: string | boolean = true) =>
  call('metadata.edit', { targets: [{ entity }], changes: [{ field, value }] });

async function shop(contents: Contents = {}) {
  const laptop = await shopWith(['customers', 'copy', 'totals'], contents);
  await set(laptop, 'customers', 'owner', 'crm');
  for (const field of ['email', 'phone', 'born']) await set(laptop, `customers#value.${field}`, 'tag:PII');
  return laptop;
}

type FieldEdges = [from: string, to: string, detail?: EvidenceDetail][];

function connect(
  laptop: Laptop,
  name: string,
  from: string,
  to: string,
  detail: EvidenceDetail,
  fields: FieldEdges = [],
) {
  const said = new Statement(name, 'declared').say('type', 'Kafka Connect: Test');
  said.reads(from, MAPPED).writes(to, MAPPED).feeds(from, to, { detail });
  for (const [origin, target, own = {}] of fields)
    said.feeds(`${from}#${origin}`, `${to}#${target}`, { detail: own });
  evidenceOf(laptop).see(`connect/${name}`, said.sightings, { complete: true });
}

const sink = (laptop: Laptop) =>
  connect(laptop, 'sink', topic('customers'), TABLE, { fields: 'same', dropped: 'value.born' }, [
    ['value.email', 'mail'],
    ['value.phone', 'phone', { masked: true }],
  ]);

const open = async ({ call }: Laptop) =>
  (await call('leaks.list', {})).leaks.flatMap(({ accepted, title }) => (accepted ? [] : title));

const onward = async ({ call }: Laptop, entity: string) =>
  (await call('sensitivity.get', { entity })).held.flatMap(({ path, onward: hops }) =>
    hops.map(
      ({ to, stop, certain }) => `${path} > ${nameOf(to.id)} ${stop ?? (certain ? 'certain' : 'possible')}`,
    ),
  );

test('a field is followed into a table, and a masked and a dropped one stop', async () => {
  const laptop = await shop();
  expect(await open(laptop)).toEqual([]);
  sink(laptop);
  expect(await onward(laptop, 'customers')).toEqual([
    'value.born > crm/public.contacts dropped',
    'value.email > crm/public.contacts#mail certain',
    'value.phone > crm/public.contacts#phone masked',
  ]);
  expect(await laptop.call('sensitivity.get', { entity: `${TABLE}#mail` })).toMatchObject({
    held: [
      {
        tag: 'PII',
        own: [],
        trail: [{ from: { name: 'customers#value.email' }, via: { name: 'sink' }, grade: 'declared' }],
      },
    ],
    stopped: [],
  });
  expect(await open(laptop)).toEqual(['PII reaches crm/public.contacts']);
  // The connector's config changes, and nothing else does.
  connect(laptop, 'sink', topic('customers'), TABLE, { unknown: 'Scramble' });
  expect(await open(laptop)).toEqual(['PII may reach crm/public.contacts']);
  expect((await laptop.call('leaks.list', {})).limits.join()).toContain('sink (Scramble)');
});

test.each([
  ['the table is cleared', TABLE, 'cleared:pii', true],
  ['its store is', 'postgres://crm', 'cleared:PII', true],
  ['it has the tag', TABLE, 'tag:PII', true],
  ['the column has', `${TABLE}#mail`, 'tag:PII', true],
  ["it is the same team's", TABLE, 'owner', 'CRM'],
  ['a person says that it stops', `${TABLE}#mail`, 'stops:PII', 'hashed by a trigger'],
])('there is no leak when %s', async (_why, entity, field, value) => {
  const laptop = await shop();
  sink(laptop);
  await set(laptop, TABLE, 'cleared:PCI');
  await set(laptop, `${TABLE}#other`, 'tag:PII');
  expect(await open(laptop)).toHaveLength(1);
  await set(laptop, entity, field, value);
  expect(await open(laptop)).toEqual([]);
});

test('an accepted leak opens again when another field leaks', async () => {
  const laptop = await shop();
  sink(laptop);
  const { call, refusal } = laptop;
  const [leak] = (await call('leaks.list', {})).leaks;
  await call('leaks.accept', { leak: leak!.id, reason: 'until March' });
  expect((await call('leaks.list', {})).leaks).toMatchObject([
    { accepted: { by: 'tester', reason: 'until March' } },
  ]);
  await set(laptop, 'customers#value.name', 'tag:PII');
  expect(await open(laptop)).toHaveLength(1);
  expect(await refusal('leaks.accept', { leak: leak!.id, reason: 'again' })).toMatchObject({
    code: 'not-found',
  });
  expect((await refusal('leaks.list', { tag: 'PIII' })).message).toContain('neither sensitive');
  expect((await refusal('sensitivity.clear', { entity: TABLE, tags: ['PIII'] })).code).toBe('bad-input');
});

test('production data in another environment comes first, whoever owns or tags it', async () => {
  const laptop = await shop();
  sink(laptop);
  await recordCluster(laptop, 'test', { topics: { mirrored: {} } });
  const { store } = evidenceOf(laptop);
  store.run(
    `UPDATE connections SET settings = json_set(settings, '$.environment', iif(name = 'shop', 'Production', 'staging'))`,
  );
  connect(laptop, 'mirror', topic('customers'), topic('mirrored', 'test'), { fields: 'same' });
  await set(laptop, 'mirrored', 'owner', 'crm');
  await set(laptop, 'mirrored', 'tag:PII');
  expect(await open(laptop)).toEqual([
    'Production PII reaches mirrored in staging',
    'PII reaches crm/public.contacts',
  ]);
  for (const cluster of ['shop', 'test'])
    expect((await laptop.call('leaks.list', { cluster })).leaks[0]).toMatchObject({
      kind: 'environment',
      cluster: 'test',
      total: 3,
    });
  await laptop.call('sensitivity.clear', { cluster: 'test', entity: 'environment:staging', tags: ['PII'] });
  expect(await open(laptop)).toHaveLength(1);
  await laptop.call('sensitivity.clear', {
    cluster: 'test',
    entity: 'environment:staging',
    tags: ['pii'],
    cleared: false,
  });
  expect(await open(laptop)).toHaveLength(2);
});

test('readers leak by use or by ACL, unless they or their team are cleared', async () => {
  const laptop = await shop({
    groups: { 'ads-1': { customers: 1 }, stray: { customers: 1 }, care: { customers: 1 } },
    acls: [
      'ALLOW ads READ TOPIC customers',
      'ALLOW intern READ TOPIC *',
      'ALLOW audit READ TOPIC *',
      'DENY audit READ TOPIC customers',
      'ALLOW web WRITE TOPIC customers',
    ].map(acl),
  });
  const { call } = laptop;
  await call('apps.register', {
    apps: [
      { name: 'ads', owner: 'marketing', groups: ['ads-*'], principals: ['ads'], outputs: ['totals'] },
      { name: 'care', owner: 'crm', groups: ['care'] },
    ],
  });
  expect(await open(laptop)).toEqual([
    'ads reads PII in customers',
    'Group stray reads PII in customers',
    'User:intern may read PII in customers',
    'PII may reach totals',
    'User:audit possibly gets PII in totals',
    'User:intern possibly gets PII in totals',
  ]);
  await call('sensitivity.stop', { entity: 'app:ads', tag: 'PII', reason: 'only counts' });
  await call('sensitivity.clear', { entity: 'team:marketing', tags: ['PII'] });
  await call('sensitivity.clear', { entity: 'principal:User:intern', tags: ['PII'] });
  expect(await open(laptop)).toEqual(['Group stray reads PII in customers']);
  const { readers } = await call('sensitivity.get', { entity: 'customers' });
  expect(readers.map(({ entity, cleared }) => `${entity.name}: ${cleared}`)).toEqual([
    'stray: null',
    'ads: marketing is cleared',
    'care: crm owns both',
    'User:intern: cleared',
  ]);
});

test('a pseudonymised copy of a topic that is also tagged as a whole is clean', async () => {
  const laptop = await shop();
  await set(laptop, 'customers', 'tag:PII');
  const masked = ['value.email', 'value.phone'].map((path): FieldEdges[number] => [
    path,
    path,
    { masked: true },
  ]);
  connect(
    laptop,
    'copier',
    topic('customers'),
    topic('copy'),
    { fields: 'same', dropped: 'value.born' },
    masked,
  );
  expect((await laptop.call('sensitivity.list', {})).map(({ name }) => name)).toEqual(['customers']);
  await set(laptop, 'customers', 'sensitivity', 'Restricted');
  expect(await open(laptop)).toEqual(['restricted data may reach copy']);
});

test("OpenLineage's columns are followed, its masking stops a tag, and a partial list drops nothing", async () => {
  const laptop = await shop();
  const namespace = 'kafka://kafka.invalid:9092';
  const from = (field: string, transformations: object[] = []) => ({
    inputFields: [{ namespace, name: 'customers', field, transformations }],
  });
  const fields = { contact: from('email'), token: from('phone', [{ type: 'DIRECT', masking: true }]) };
  const run = (name: string, columns: string[]) => ({
    eventTime: '2026-01-01T00:00:00Z',
    job: { namespace: 'jobs', name },
    inputs: [{ namespace, name: 'customers' }],
    outputs: [
      {
        namespace,
        name,
        facets: {
          columnLineage: { fields },
          schema: { fields: columns.map((column) => ({ name: column })) },
        },
      },
    ],
  });
  await ingest(laptop, [run('copy', ['contact', 'token']), run('totals', ['contact', 'token', 'extra'])]);
  expect((await onward(laptop, 'customers')).sort()).toEqual([
    'value.born > copy dropped',
    'value.born > totals possible',
    'value.email > copy#value.contact certain',
    'value.email > totals#value.contact certain',
    'value.phone > copy#value.token masked',
    'value.phone > totals#value.token masked',
  ]);
});

test("a job's table is the catalog's when a saved store has its address", async () => {
  const laptop = await shop();
  await laptop.call('stores.add', { name: 'crm', url: 'postgres://reader@db.invalid/crm' });
  await ingest(laptop, {
    eventTime: '2026-01-01T00:00:00Z',
    job: { namespace: 'jobs', name: 'load' },
    inputs: [{ namespace: 'kafka://kafka.invalid:9092', name: 'customers' }],
    outputs: [{ namespace: 'postgres://db.invalid:5432', name: 'crm.public.contacts' }],
  });
  expect((await laptop.call('sensitivity.list', {})).map(({ id }) => id)).toContain(TABLE);
});

test('rubbish from the governance topic neither breaks it nor clears anything', async () => {
  const laptop = await shop();
  connect(laptop, 'odd', topic('customers'), topic('copy'), {
    fields: 7,
    dropped: true,
    only: 3,
    toRoot: ',,',
    flatten: false,
  });
  evidenceOf(laptop).see('odd', [
    { subject: topic('copy'), field: 'cleared:PII', value: { yes: 1 }, grade: 'declared' },
    { subject: 'app://odd', field: 'tag:PII', grade: 'declared' },
    { subject: topic('copy'), field: 'sensitivity', value: [], grade: 'declared' },
  ]);
  expect(await open(laptop)).toEqual(['PII may reach copy']);
});

test('the compliance report says retention plainly, and what it does not know', async () => {
  const config = (policy: string, ms: string, bytes = '-1') => ({
    config: { 'cleanup.policy': policy, 'retention.ms': ms, 'retention.bytes': bytes },
  });
  const laptop = await shop({
    topics: {
      customers: config('compact', '1000'),
      cards: config('delete', '-1'),
      visits: config('compact,delete', '86400000', '1024'),
      hidden: {},
      other: {},
    },
    groups: { stray: { customers: 1 } },
    acls: [acl('ALLOW intern READ TOPIC customers')],
  });
  sink(laptop);
  await set(laptop, 'cards', 'tag:PCI');
  for (const name of ['visits', 'hidden']) await set(laptop, name, 'tag:PHI');
  const report = await laptop.call('reports.compliance', {});
  const { rows, columns } = report.tables[0]!;
  const said = Object.fromEntries(
    rows.map((row) => [
      cellText(row, columns[0]!),
      Object.fromEntries(columns.map((column) => [column.key, cellText(row, column)])),
    ]),
  );
  expect(said).toMatchObject({
    customers: {
      owner: 'crm',
      fields: 'value.born (PII), value.email (PII), value.phone (PII)',
      retention: expect.stringMatching(/^Unlimited: compacted/),
      mayRead: 'User:intern (not cleared), Any super user',
      readers: 'group stray (observed, not cleared), sink (declared)',
      downstream: 'crm/public.contacts',
      stops: 'value.born → crm/public.contacts: dropped, value.phone → crm/public.contacts: masked',
      notCovered: 'Scan: It has not been scanned.',
    },
    cards: {
      owner: 'no owner',
      retention: 'Unlimited: no record is deleted for its age',
      retentionMs: 'forever',
    },
    visits: { retention: expect.stringMatching(/, or less beyond 1(\.0)? KiB a partition, and compacted$/) },
    hidden: { retention: 'unknown' },
    'crm/public.contacts': { fields: 'mail (PII)', comesFrom: 'customers', mayRead: 'unknown' },
  });
  expect(report.caveats.map(({ code }) => code)).toEqual(
    expect.arrayContaining(['unscanned', 'super-users', 'groupless-readers', 'grants-unknown']),
  );
  const ofCards = await laptop.call('reports.compliance', { tag: 'pci' });
  expect(ofCards.tables.map((table) => table.rows.length)).toEqual([1, 0, 0]);
});
