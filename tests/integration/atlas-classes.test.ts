import { createHash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { Notifications } from '../../main/engine/atlas/notifications.ts';
import { QUICK_START_FLAGS, run } from '../../scripts/kafka/java.ts';
import { ensureAtlasClasses } from '../../scripts/setup/atlas.ts';
import { atlasForTest, recordedWithAtlas } from '../support/atlas-scene.ts';
import { ATLAS_MODELS } from '../support/atlas-types.ts';
import { scratchDir } from '../support/scratch.ts';

const PROGRAM = fileURLToPath(new URL('../support/java/AtlasCheck.java', import.meta.url));

const classOf = (path: string) =>
  ({
    '/types/typedefs': 'types',
    '/entity/bulk': 'entities',
    '/entity/bulk/classification': 'classification',
    '/search/basic': 'search',
    '/glossary': 'glossary',
  })[path] ?? (path.endsWith('/assignedEntities') ? 'assignment' : 'term');

test("Atlas's classes take all that a push sends, and its serializer's records are read", async () => {
  const atlas = await atlasForTest();
  const { call, set, schema, push } = await recordedWithAtlas(atlas, {
    topics: { orders: {}, Invoices: {} },
  });
  schema('orders', 1, { 'value.email': ['PII'], 'value.items[].sku': [] });
  await call('apps.register', {
    apps: [{ name: 'billing', type: 'java', inputs: ['orders'], outputs: ['s3://lake/bills'] }],
  });
  await set('orders', { 'edge:feeds:kafka://shop-id/topic/Invoices': true });
  await push();
  await call('terms.save', { name: 'E.U.', description: 'First' });
  for (const on of [true, false]) {
    await set('orders', {
      'tag:gdpr-art9': on,
      'tag:Größe': on,
      'term:E.U.': on,
      description: on ? 'Orders' : null,
    });
    await push();
    await call('terms.save', { name: 'E.U.', description: 'Second' });
  }
  const sent = atlas.requests.flatMap(({ path, body }) => (body ? { as: classOf(path), json: body } : []));
  expect(new Set(sent.map(({ as }) => as)).size).toBe(7);
  const answer = {
    as: 'answer',
    json: { entities: [atlas.graph.entity(atlas.find('email@orders-value@v1@primary')!)] },
  };
  const wrong = [
    {
      as: 'entities',
      json: {
        entities: [{ typeName: 'kafka_topic', attributes: { qualifiedName: 'a', name: 'a', topic: 'a' } }],
      },
    },
    { as: 'term', json: { name: 'a', describtion: 'misspelt' } },
    { as: 'types', json: { classificationDefs: [{ name: 'a-b' }] } },
  ];

  const noise = createHash('shake256', { outputLength: 1_500_000 }).update('seed').digest('base64');
  const descriptions = ['short', 'x'.repeat(1_500_000), noise];
  const notifications = descriptions.map((description) => ({
    type: 'ENTITY_NOTIFICATION_V2',
    operationType: 'ENTITY_UPDATE',
    entity: { guid: 'g', typeName: 'kafka_topic', attributes: { description } },
  }));

  const conf = scratchDir();
  writeFileSync(join(conf, 'atlas-application.properties'), '');
  const { java, classPath } = await ensureAtlasClasses();
  const stdin = JSON.stringify({ checks: [...sent, answer, ...wrong], notifications });
  const { stdout } = await run(
    java,
    [...QUICK_START_FLAGS, `-Datlas.conf=${conf}`, '-cp', classPath, PROGRAM, ...ATLAS_MODELS],
    {
      stdin,
    },
  );
  const { faults, records } = JSON.parse(stdout) as Record<'faults' | 'records', string[][]>;
  expect(faults.slice(0, -wrong.length).flat()).toEqual([]);
  expect(faults.slice(-wrong.length).map(([first]) => first)).toEqual([
    expect.stringContaining('uri'),
    'lost .describtion',
    'bad name',
  ]);

  const packing = records.map((parts) => [JSON.parse(parts[0]!).msgCompressionKind, parts.length > 1]);
  expect(packing).toEqual([
    ['NONE', false],
    ['GZIP', false],
    ['GZIP', true],
  ]);
  const reader = new Notifications();
  const read = records.flat().flatMap((record, at) => reader.read(Buffer.from(record), BigInt(at), 0) ?? []);
  expect(read.map(({ attributes }, at) => attributes.description === descriptions[at])).toEqual([
    true,
    true,
    true,
  ]);
});
