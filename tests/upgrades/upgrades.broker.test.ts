import Database from 'better-sqlite3';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../main/engine/store/migrations/index.ts';
import { openLaptop } from '../support/laptop.ts';
import { scratchDir } from '../support/scratch.ts';
import { newWorkspace } from '../support/workspace.ts';

const FIXTURES = join(import.meta.dirname, 'fixtures');
const formats = readdirSync(FIXTURES);

function rowCounts(file: string): Record<string, number> {
  const database = new Database(file);
  const tables = database.prepare(
    "SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT GLOB 'cache_*' AND name NOT GLOB 'sqlite_*'",
  );
  const counts = tables
    .pluck()
    .all()
    .map((table) => [table, database.prepare(`SELECT count(*) FROM ${table}`).pluck().get()]);
  database.close();
  return Object.fromEntries(counts);
}

test("today's format has been recorded", () => {
  expect(formats, 'Run: npm run format:record').toContain(String(MIGRATIONS.length));
});

describe.each(formats)('as format %s wrote it', (format) => {
  const read = (name: string) => gunzipSync(readFileSync(join(FIXTURES, format, `${name}.gz`)));
  const { entities, personal } = JSON.parse(read('answers.json').toString());

  test('the data folder opens whole', async () => {
    const file = join(scratchDir(), 'headwater.db');
    writeFileSync(file, read('headwater.db'));
    const before = rowCounts(file);
    const { call } = openLaptop({ dataDir: join(file, '..') });
    expect(rowCounts(file)).toMatchObject(before);
    expect(await call('personal.get', {})).toMatchObject(personal);
    expect(await call('governance.status', {})).toMatchObject([{ local: 1, conflicts: 1 }]);
    for (const [entity, { fields, history }] of Object.entries<any>(entities)) {
      expect(await call('metadata.fields', { entity }), entity).toMatchObject(fields);
      expect(await call('metadata.history', { entity }), entity).toMatchObject(history);
    }
  });

  test('the governance topic gives a new laptop the same history', async () => {
    const workspace = newWorkspace();
    await workspace.create();
    const records = read('topic.jsonl')
      .toString()
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    await workspace.write(...records.map(({ key, payload }) => [key, payload] as [string, string | null]));
    const laptop = await workspace.laptop();
    expect(await laptop.status()).toMatchObject({ setAside: 0, conflicts: 1 });
    for (const [entity, { history }] of Object.entries<any>(entities))
      expect(await laptop.call('metadata.history', { entity }), entity).toMatchObject(
        history.filter(({ state }: any) => state === 'published'),
      );
  });
});
