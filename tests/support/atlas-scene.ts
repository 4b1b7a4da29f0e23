import { expect, onTestFinished } from 'vitest';
import type { AtlasReport, AtlasScope } from '../../shared/contract/atlas.ts';
import { streams } from '../../shared/contract/index.ts';
import { ATLAS_LOGIN, startAtlas, type AtlasOptions, type TestAtlas } from './atlas.ts';
import { evidenceOf } from './evidence.ts';
import { openLaptop, type Laptop } from './laptop.ts';
import { recordCluster, type Contents } from './recorded-cluster.ts';

process.env.HEADWATER_TEST_ATLAS_PASSWORD = ATLAS_LOGIN.password;

export async function atlasForTest(options?: AtlasOptions): Promise<TestAtlas> {
  const atlas = await startAtlas(options);
  onTestFinished(atlas.stop);
  return atlas;
}

/** A laptop with one connection, once it has this Atlas as an endpoint. */
export async function withAtlas(laptop: Laptop, { url }: TestAtlas, scope: Partial<AtlasScope> = {}) {
  const password = { from: 'env', variable: 'HEADWATER_TEST_ATLAS_PASSWORD' } as const;
  const login = { type: 'basic', username: ATLAS_LOGIN.username, password } as const;
  await laptop.call('endpoints.add', { kind: 'atlas', name: 'corp', url, login, atlas: scope });
  const running =
    (name: 'atlas.import' | 'atlas.push') =>
    async (dryRun = false): Promise<AtlasReport> => {
      let report: AtlasReport | null = null;
      for await (const item of laptop.engine.stream(name, { dryRun }, new AbortController().signal))
        report = item.report;
      expect(streams[name].output.shape.report.parse(report)).toEqual(report);
      return report!;
    };
  const show = (entity: string) => laptop.call('entities.get', { entity });
  return {
    ...laptop,
    show,
    pull: running('atlas.import'),
    push: running('atlas.push'),
    tags: async (entity: string) => (await show(entity)).tags,
    set: (entity: string, fields: Record<string, string | boolean | null>) =>
      laptop.call('metadata.edit', {
        targets: [{ entity }],
        changes: Object.entries(fields).map(([field, value]) => ({ field, value })),
      }),
  };
}

/** The same with no broker: a recorded cluster, whose topics' ids start with `kafka://NAME-id/topic/`. */
export async function recordedWithAtlas(atlas: TestAtlas, contents: Contents, name = 'shop') {
  const laptop = openLaptop();
  await recordCluster(laptop, name, contents);
  const evidence = evidenceOf(laptop);
  const { store } = evidence;
  return {
    ...(await withAtlas(laptop, atlas)),
    evidence,
    /** As a sync with a registry leaves it. Each path has the tags that the schema gives it. */
    schema(topic: string, version: number, fields: Record<string, string[]>, subject = `${topic}-value`) {
      store.run(
        `INSERT OR REPLACE INTO cache_subjects (connection, registry, name, type, record_name, latest, checked_at)
         SELECT id, '', @subject, 'avro', 'com.shop.Order', @version, '' FROM connections`,
        { subject, version },
      );
      const row = store.count("SELECT id FROM cache_entities WHERE kind = 'topic' AND name = @topic", {
        topic,
      });
      store.run('DELETE FROM cache_fields WHERE topic = @row', { row });
      const detail = JSON.stringify({
        type: 'string',
        nullable: false,
        nullRate: null,
        source: 'registry',
        subject,
        doc: null,
      });
      for (const [position, [path, tags]] of Object.entries(fields).entries())
        store.run('INSERT INTO cache_fields VALUES (NULL, @row, @path, @path, @position, @tags, @detail)', {
          row,
          path,
          position,
          detail,
          tags: tags.length > 0 ? JSON.stringify(tags) : null,
        });
    },
  };
}

/** The topic `orders` with a schema, as Atlas's own Kafka importer leaves it. */
export function bridgeOrders({ others }: TestAtlas, fields: string[]): void {
  const names = fields.map((name) => `${name.toLowerCase()}@orders-value@v1@primary`);
  for (const [at, qualifiedName] of names.entries())
    others.put('avro_field', { qualifiedName, name: `${fields[at]}(v1)`, description: 'STRING' });
  const schema = {
    qualifiedName: 'orders-value@v1@primary',
    name: 'Order(v1)',
    type: 'RECORD',
    namespace: 'com.shop',
    versionId: 1,
  };
  others.put('avro_schema', schema, { fields: names });
  others.topic('orders', {}, { avroSchema: [schema.qualifiedName] });
}
