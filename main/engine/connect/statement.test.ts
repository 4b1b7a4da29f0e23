import { expect, test } from 'vitest';
import { connectorsTo } from '../../../scripts/sandbox/shop/connectors.ts';
import { edgeOf } from '../../../shared/metadata/evidence-fields.ts';
import { kafkaId } from '../../../shared/ids.ts';
import type { Config } from './config.ts';
import { stateConnector, type Surroundings } from './statement.ts';
import { route, stepsOf } from './transforms.ts';

const SECRET = 'hunter2';
const named = { 'headwater.instance': 'main' };
const JDBC = {
  'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
  'connection.url': 'jdbc:postgresql://db/shop',
};
const CDC = {
  'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
  'topic.prefix': 'cdc',
  'database.dbname': 'shop',
  'table.include.list': 'public\\.users',
};

function state(config: Config, more: Partial<Surroundings> = {}, active: string[] = []) {
  const type = config['connector.class']?.includes('Sink') ? 'sink' : 'source';
  return stateConnector(
    { name: 'c', type, config: { topics: 'Orders', ...config }, tasks: [], active },
    {
      worker: 'workers',
      topics: { names: new Set(), idOf: (name) => kafkaId('k', 'topic', name) },
      changeTopics: new Set(),
      clusterIdAt: () => null,
      storeAt: () => null,
      teamNames: new Map(),
      ...more,
    },
  ).sightings;
}

/** The links between datasets, and the exceptions for fields. */
function links(...args: Parameters<typeof state>) {
  const feeds = state(...args).flatMap(({ subject, field, detail: { via, ...detail } = {} }) => {
    const edge = edgeOf(subject, field);
    return edge?.relation === 'feeds' ? { ...edge, detail } : [];
  });
  const fields = feeds
    .filter(({ from }) => from.includes('#'))
    .map(({ from, to, detail }) =>
      [from.split('#')[1], '>', to.split('#')[1], ...Object.keys(detail)].join(' '),
    );
  return { datasets: feeds.filter(({ from }) => !from.includes('#')), fields };
}

/** Each is a class and its options. */
const transforms = (...steps: [string, Config?][]): Config => ({
  transforms: steps.map((_, at) => at).join(','),
  ...Object.fromEntries(
    steps.flatMap(([type, options], at) =>
      Object.entries({ type: `org.example.${type}`, ...options }).map(([key, value]) => [
        `transforms.${at}.${key}`,
        value,
      ]),
    ),
  ),
});

const CONFLUENT = { 'connector.class': 'io.confluent.connect.jdbc.JdbcSinkConnector' };
const AIVEN = {
  'connector.class': 'io.aiven.kafka.connect.s3.AivenKafkaConnectS3SinkConnector',
  'aws.s3.bucket.name': 'lake',
};
const ICEBERG = {
  'connector.class': 'org.apache.iceberg.connect.IcebergSinkConnector',
  'iceberg.tables': 'raw.orders',
};
const WAREHOUSE = { ...ICEBERG, 'iceberg.catalog.warehouse': 's3://lake/w/' };

test.each<[Config, string]>([
  [
    {
      ...CONFLUENT,
      'connection.url': `jdbc:postgresql://db:5432/shop?password=${SECRET}`,
      'table.name.format': 'kafka_${topic}',
    },
    'postgres://main/shop.public.kafka_Orders',
  ],
  [{ ...CONFLUENT, 'connection.url': `jdbc:mysql://ana:${SECRET}@db/shop` }, 'mysql://main/shop.Orders'],
  [
    { ...CONFLUENT, 'connection.url': 'jdbc:postgresql://db/shop', topics: 'eu.Orders' },
    'postgres://main/shop.eu.Orders',
  ],
  [{ ...JDBC, topics: 'eu.Orders' }, 'postgres://main/shop.public.eu_orders'],
  [
    { ...JDBC, 'connection.url': 'jdbc:postgresql://db/shop?currentSchema=crm', 'quote.identifiers': 'true' },
    'postgres://main/shop.crm.Orders',
  ],
  [{ ...JDBC, 'collection.name.format': '${source.table}' }, 'postgres://main'],
  [{ ...JDBC, ...transforms(['Custom']) }, 'postgres://main'],
  [
    { ...JDBC, ...transforms(['Custom']), 'collection.name.format': 'fixed' },
    'postgres://main/shop.public.fixed',
  ],
  [
    {
      'connector.class': 'ElasticsearchSinkConnector',
      'connection.url': `https://ana:${SECRET}@search:9200`,
    },
    'elasticsearch://main/orders',
  ],
  [
    { 'connector.class': 'OpensearchSinkConnector', 'connection.url': 'http://search:9200' },
    'elasticsearch://main/orders',
  ],
  [
    { 'connector.class': 'S3SinkConnector', 's3.bucket.name': 'lake', 'aws.secret.access.key': SECRET },
    's3://lake/topics/Orders',
  ],
  [AIVEN, 's3://lake'],
  [
    { ...AIVEN, 'file.name.template': 'old/{{ topic }}/p{{partition}}/{{start_offset}}' },
    's3://lake/old/Orders',
  ],
  [{ ...WAREHOUSE, 'iceberg.catalog.type': 'jdbc' }, 's3://lake/w/raw/orders'],
  [
    { ...WAREHOUSE, 'iceberg.catalog.catalog-impl': 'org.apache.iceberg.aws.glue.GlueCatalog' },
    's3://lake/w/raw.db/orders',
  ],
  [{ ...WAREHOUSE, 'iceberg.catalog.type': 'rest' }, 's3://lake/w'],
  [{ ...ICEBERG, 'iceberg.catalog.uri': 'http://db:8181' }, 'iceberg://main/raw.orders'],
])('sink %# writes to a dataset whose id holds no address or login', (config, id) => {
  expect(links({ ...config, ...named }).datasets.map(({ to }) => to)).toEqual([id]);
  expect(JSON.stringify(state(config))).not.toMatch(/hunter2|ana\b|\/db|search:9200/);
});

test("Debezium's tables come from its list and from the topics that it wrote", () => {
  const config = { ...CDC, ...named, 'table.include.list': 'public\\.orders,public\\.audit_.*' };
  expect(links(config, {}, ['cdc.public.audit_1', 'cdc.transaction']).datasets).toMatchObject([
    { from: 'postgres://main/shop.public.orders', to: 'kafka://k/topic/cdc.public.orders' },
    { from: 'postgres://main/shop.public.audit_1', to: 'kafka://k/topic/cdc.public.audit_1' },
  ]);
});

test("a server takes the name of this laptop's store, or else the one that a teammate published", () => {
  const written = (more: Partial<Surroundings>) =>
    state(JDBC, more).find(({ field }) => field.startsWith('edge:writes:'))!;
  const mine = written({ storeAt: (...place) => (place.join() === 'postgres,db,shop' ? 'crm' : null) });
  const teamNames = new Map([[String(mine.detail?.server), 'crm']]);
  expect(mine.field).toBe('edge:writes:postgres://crm/shop.public.orders');
  expect(written({ teamNames })).toEqual(mine);
  expect(written({}).field).toMatch(/postgres:\/\/server-\w{8}\//);
});

test('a RegexRouter renames only a topic that it matches whole', () => {
  const steps = stepsOf(
    transforms(['RegexRouter', { regex: 'cdc\\.public\\.(.*)', replacement: 'shop.$1' }]),
  );
  expect(['cdc.public.orders', 'x.cdc.public.orders'].map((topic) => route(steps, topic))).toEqual([
    'shop.orders',
    'x.cdc.public.orders',
  ]);
});

const SINK = { ...JDBC, 'collection.name.format': 't' };
const VALUES = { fields: 'same', only: 'value' };
const ENVELOPE = { fields: 'same', toRoot: 'value.before,value.after', keyRoot: 'key' };
const mask = (fields: string, more?: Config): [string, Config] => ['MaskField$Value', { fields, ...more }];
const replace = (options: Config): [string, Config] => ['ReplaceField$Value', options];
const sandbox = connectorsTo(5432);

test.each<[string, Config, object, string[]]>([
  ['no transform', SINK, VALUES, []],
  [
    "the sandbox's sink",
    sandbox['crm-contacts-sink']!,
    { fields: 'same', flatten: '_', only: 'key,value', dropped: 'value.dateOfBirth' },
    ['key > id', 'value.email > email_address', 'value.phone > phone masked', 'value.updatedAt > updated_at'],
  ],
  [
    "the sandbox's source",
    sandbox['support-tickets-cdc']!,
    { ...ENVELOPE, dropped: 'internal_notes' },
    [
      'callback_phone > value.before.callback_phone masked',
      'callback_phone > value.after.callback_phone masked',
    ],
  ],
  [
    'a swap, then a mask',
    { ...SINK, ...transforms(replace({ renames: 'a:b,b:a' }), mask('a')) },
    VALUES,
    ['value.a > b', 'value.b > a masked'],
  ],
  [
    'a mask of a name that has gone',
    { ...SINK, ...transforms(replace({ renames: 'a:b' }), mask('a')) },
    VALUES,
    ['value.a > b'],
  ],
  [
    'a rename, then a list',
    { ...SINK, ...transforms(replace({ renames: 'a:b,c:d' })), 'field.include.list': 'b,Orders:e,other:f' },
    { fields: 'same', only: 'value.a,value.e' },
    ['value.a > b'],
  ],
  [
    'a mask after flattening',
    { ...SINK, ...transforms(['Flatten$Value'], mask('a.b')) },
    { ...VALUES, flatten: '%2E' },
    ['value.a%2Eb > a%2Eb masked', 'value.a.b > a%2Eb masked'],
  ],
  [
    'a mask for some records',
    { ...SINK, ...transforms(mask('a', { predicate: 'p' })) },
    VALUES,
    ['value.a > a masked conditional'],
  ],
  [
    'a drop for some records',
    { ...SINK, ...transforms(replace({ exclude: 'a', predicate: 'p' })) },
    VALUES,
    ['value.a > a conditional'],
  ],
  [
    'a mask for another topic',
    {
      ...SINK,
      ...transforms(mask('a', { predicate: 'p' })),
      'predicates.p.type': 'x.TopicNameMatches',
      'predicates.p.pattern': 'users',
    },
    VALUES,
    [],
  ],
  [
    'an extracted field',
    { ...SINK, ...transforms(['ExtractField$Value', { field: 'row' }], mask('a')) },
    { fields: 'same', fromRoot: 'value.row', only: 'value.row' },
    ['value.row.a > a masked'],
  ],
  [
    'a schema envelope',
    { ...SINK, 'value.converter': 'x.JsonConverter', ...transforms(mask('a')) },
    { ...VALUES, fromRoot: 'value.payload' },
    ['value.payload.a > a masked'],
  ],
  [
    'unwrapping what may be no envelope',
    { ...SINK, ...transforms(['ExtractNewRecordState']) },
    { ...VALUES, fromRoot: 'value.after' },
    [],
  ],
  [
    'an envelope that the sink unwraps',
    { ...SINK, topics: 'changes' },
    { fields: 'same', fromRoot: 'value.after', only: 'value.after' },
    [],
  ],
  [
    'a transform that is not known',
    {
      ...SINK,
      ...transforms(mask('a'), replace({ exclude: 'b', renames: 'c:d' }), ['Custom$Value'], mask('e')),
    },
    { unknown: 'Custom', dropped: 'value.a,value.b' },
    [],
  ],
  ['a mask that cannot reach into the envelope', { ...CDC, ...transforms(mask('email')) }, ENVELOPE, []],
  [
    'an unwrapped source',
    {
      ...CDC,
      'column.include.list': 'public.users.(id|email),public.other.x',
      ...transforms(['ExtractNewRecordState'], mask('email'), ['ValueToKey', { fields: 'id' }]),
    },
    { fields: 'same', only: 'email,id' },
    ['email > value.email masked', 'id > value.id', 'id > key.id'],
  ],
  [
    'columns of any table',
    { ...CDC, 'column.exclude.list': '.*\\.ssn,public\\.orders\\.x_.*' },
    { ...ENVELOPE, dropped: 'ssn' },
    [],
  ],
  [
    'columns by a pattern',
    { ...CDC, 'column.exclude.list': 'public\\.users\\.x_.*' },
    { unknown: 'column.exclude.list', keyRoot: 'key' },
    [],
  ],
  [
    'a key of its own choosing, which a transform changes',
    {
      ...CDC,
      'message.key.columns': 'public.other:x;public.users:email,id',
      ...transforms(['MaskField$Key', { fields: 'email' }]),
    },
    { ...ENVELOPE, keyFields: 'email,id', keyAltered: true },
    [],
  ],
])('fields through %s', (_what, config, detail, fields) => {
  const found = links(config, { changeTopics: new Set(['changes']) });
  expect([found.datasets.map((each) => each.detail), found.fields]).toEqual([[detail], fields]);
});

test('a dead letter is not masked', () => {
  const { datasets } = links({
    ...SINK,
    ...transforms(mask('a')),
    'errors.deadletterqueue.topic.name': 'dead',
  });
  expect(datasets.at(-1)).toMatchObject({ to: 'kafka://k/topic/dead', detail: { fields: 'same' } });
});
