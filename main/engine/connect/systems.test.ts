import { expect, test } from 'vitest';
import { destinationOf, originsOf } from './systems.ts';
import { route, stepsOf } from './transforms.ts';

const SECRET = 'hunter2';
const named = { 'headwater.instance': 'main' };

test.each<[string, Record<string, string>, string]>([
  [
    'JdbcSinkConnector',
    {
      'connection.url': `jdbc:postgresql://db:5432/shop?password=${SECRET}`,
      'table.name.format': 'kafka_${topic}',
    },
    'postgres://main/shop.public.kafka_Orders',
  ],
  [
    'JdbcSinkConnector',
    { 'connection.url': `jdbc:mysql://ana:${SECRET}@db/shop` },
    'mysql://main/shop.Orders',
  ],
  [
    'ElasticsearchSinkConnector',
    { 'connection.url': `https://ana:${SECRET}@search:9200` },
    'elasticsearch://main/orders',
  ],
  [
    'S3SinkConnector',
    { 's3.bucket.name': 'lake', 'aws.secret.access.key': SECRET },
    's3://lake/topics/Orders',
  ],
])('a %s writes to a dataset whose id holds no address or login', (plugin, settings, id) => {
  const config = { 'connector.class': `io.confluent.${plugin}`, ...settings };
  expect(destinationOf({ ...config, ...named }, 'Orders', 'workers')).toBe(id);
  expect(destinationOf(config, 'Orders', 'workers')).not.toMatch(/hunter2|ana|db|search:9200/);
});

test("Debezium's tables come from its list and from the topics that it wrote", () => {
  const config = {
    ...named,
    'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
    'topic.prefix': 'cdc',
    'database.dbname': 'shop',
    'table.include.list': 'public\\.orders,public\\.audit_.*',
  };
  expect(originsOf(config, ['cdc.public.audit_1', 'cdc.transaction'], 'workers', () => null)).toEqual([
    { dataset: 'postgres://main/shop.public.orders', topic: 'cdc.public.orders' },
    { dataset: 'postgres://main/shop.public.audit_1', topic: 'cdc.public.audit_1' },
  ]);
});

test('a RegexRouter renames only a topic that it matches whole', () => {
  const steps = stepsOf({
    transforms: 'r',
    'transforms.r.type': 'org.apache.kafka.connect.transforms.RegexRouter',
    'transforms.r.regex': 'cdc\\.public\\.(.*)',
    'transforms.r.replacement': 'shop.$1',
  });
  expect(['cdc.public.orders', 'x.cdc.public.orders'].map((topic) => route(steps, topic))).toEqual([
    'shop.orders',
    'x.cdc.public.orders',
  ]);
});
