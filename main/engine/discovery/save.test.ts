import * as fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { fill } from '../../../scripts/bench/scale/fill.ts';
import { CLUSTER_ID, generatedSurvey, type Size } from '../../../scripts/bench/scale/generated-cluster.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import type { TopicMetadata } from '../kafka/metadata.ts';
import { Store } from '../store/store.ts';
import { saveSurvey } from './save.ts';
import type { Survey } from './survey.ts';

const SIZE = { topics: 12, groups: 6, acls: 15 };
const NAMED = 'JOIN cache_entities e ON e.id';

function open(dataDir: string) {
  const store = new Store(dataDir);
  onTestFinished(() => store.close());
  let nowMs = Date.now();
  const target = () => ({
    store,
    connection: 1,
    clusterId: CLUSTER_ID,
    time: new Date(++nowMs).toISOString(),
  });
  const rows = (from: string, ...ids: string[]) =>
    store
      .all<object>(`SELECT * FROM ${from}`)
      .map((row) => JSON.stringify(row, (key, value) => (ids.includes(key) ? undefined : value)))
      .sort();
  return {
    store,
    save: (survey: Survey, signal?: AbortSignal) => saveSurvey(target(), survey, { signal }),
    /** All that does not depend on earlier refreshes. */
    contents: () => ({
      entities: rows('cache_entities', 'id'),
      topics: rows(`cache_topics ${NAMED} = entity`, 'id', 'entity'),
      partitions: rows(`cache_partitions ${NAMED} = topic`, 'id', 'topic'),
      offsets: rows(
        `cache_group_offsets ${NAMED} = consumer_group`,
        'id',
        'consumer_group',
        'waiting_since_ms',
      ),
      groups: rows(`(SELECT name, state, members, topics, lag FROM cache_groups ${NAMED} = entity)`),
      acls: rows('cache_acls'),
    }),
  };
}

async function filled(size: Size) {
  const dataDir = scratchDir();
  await fill(dataDir, size);
  return { dataDir, ...open(dataDir) };
}

/** Every slice and every transaction then ends at the first chance. */
function hurry() {
  let nowMs = 0;
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (nowMs += 1000));
  onTestFinished(() => clock.mockRestore());
  return clock;
}

test('writing only the difference leaves what writing everything would', async () => {
  const [kept, afresh] = [await filled(SIZE), await filled(SIZE)];
  const cluster = fc.record({
    topics: fc.integer({ min: 1, max: 12 }),
    groups: fc.nat(8),
    acls: fc.nat(20),
    round: fc.nat(2),
    partitions: fc.integer({ min: 1, max: 6 }),
  });
  await fc.assert(
    fc.asyncProperty(cluster, async ({ round, partitions, ...size }) => {
      const survey = generatedSurvey(size, round);
      for (const topic of survey.topics.found) topic.partitions.splice(partitions);
      await kept.save(survey);
      afresh.store.run('DELETE FROM cache_entities');
      afresh.store.run('DELETE FROM cache_acls');
      await afresh.save(survey);
      expect(kept.contents()).toEqual(afresh.contents());
    }),
    { seed: 9, numRuns: 40 },
  );
});

test('a refresh that finds nothing new writes no topic, offset or ACL', async () => {
  const { store, save } = await filled(SIZE);
  const tables = ['cache_entities', 'cache_topics', 'cache_partitions', 'cache_group_offsets', 'cache_acls'];
  store.run('CREATE TEMP TABLE written (name)');
  for (const table of tables)
    for (const write of ['INSERT', 'UPDATE', 'DELETE'])
      store.run(
        `CREATE TEMP TRIGGER ${table}_${write} AFTER ${write} ON main.${table} BEGIN INSERT INTO written VALUES ('${table}'); END`,
      );
  const written = () => store.all('SELECT DISTINCT name FROM written');
  await save(generatedSurvey(SIZE));
  expect(written()).toEqual([]);
  await save(generatedSurvey(SIZE, 1));
  expect(written()).toContainEqual({ name: 'cache_partitions' });
});

test('between the slices, a reader sees each part as it was or as it will be', async () => {
  const { save, contents } = await filled(SIZE);
  const seen = [contents()];
  hurry();
  let isSaving = true;
  const saving = save(generatedSurvey({ topics: 20, groups: 9, acls: 5 }, 1)).finally(
    () => (isSaving = false),
  );
  while (isSaving) {
    await new Promise(setImmediate);
    seen.push(contents());
  }
  await saving;
  expect(seen.length).toBeGreaterThan(20);
  const states = (...tables: (keyof (typeof seen)[number])[]) =>
    new Set(seen.map((each) => JSON.stringify(tables.map((table) => each[table])))).size;
  expect([states('topics', 'partitions'), states('groups', 'offsets'), states('acls')]).toEqual([2, 2, 2]);
});

test('a stop during the comparison leaves the cache as it was', async () => {
  const { save, contents } = await filled(SIZE);
  const [before, stop] = [contents(), new AbortController()];
  hurry();
  const saving = save(generatedSurvey({ topics: 3 }), stop.signal);
  stop.abort();
  await expect(saving).rejects.toThrow();
  expect(contents()).toEqual(before);
});

test('a refresh that another process saves meanwhile does not spoil the comparison', async () => {
  const { dataDir, save, contents } = await filled(SIZE);
  const [before, other] = [contents(), open(dataDir)];
  const clock = hurry();
  const saving = save(generatedSurvey(SIZE));
  for (let turn = 0; turn < 8; turn++) await new Promise(setImmediate);
  // While the clock stands still, a save takes no turns.
  clock.mockReturnValue(Number.MAX_SAFE_INTEGER / 2);
  await other.save(generatedSurvey({ topics: 3, groups: 1 }, 1));
  expect(contents()).not.toEqual(before);
  await saving;
  expect(contents()).toEqual(before);
});

test('a new topic that gets the row of one that was created again keeps all its partitions', async () => {
  const { store, save } = await filled({ topics: 12 });
  const survey = generatedSurvey({ topics: 12 });
  const [wide, narrow] = [6, 1].map((count) =>
    survey.topics.found.find(({ partitions }) => partitions.length === count),
  ) as [TopicMetadata, TopicMetadata];
  store.run('DELETE FROM cache_entities');
  for (const found of [[narrow], [wide, { ...narrow, uuid: 'another' }]])
    await save({ ...survey, topics: { ...survey.topics, found } });
  expect(store.count('SELECT count(*) FROM cache_partitions')).toBe(7);
});
