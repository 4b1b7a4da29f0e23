import { expect, test } from 'vitest';
import { createTopic, produce, unique, withAdmin } from '../../../tests/support/broker.ts';
import { connectedLaptop } from '../../../tests/support/laptop.ts';
import { DAY_MS } from '../../../shared/time.ts';

test('a topic is idle without recent records, unread without a moving group, and otherwise in use', async () => {
  const stem = unique('use');
  const [empty, old, unread, read, reread] = await Promise.all(
    ['empty', 'old', 'unread', 'read', 'reread'].map((name) =>
      createTopic(`${stem}.${name}`, { config: { 'retention.ms': -1 } }),
    ),
  );
  const past = { value: 'x', timestamp: String(Date.now() - 10 * DAY_MS) };
  await Promise.all([
    produce(old, [past]),
    produce(reread, [past, past]),
    produce(unread, ['x']),
    produce(read, ['x']),
  ]);
  const commit = (topic: string, offset: string) =>
    withAdmin((admin) =>
      admin.setOffsets({ groupId: `${topic}-reader`, topic, partitions: [{ partition: 0, offset }] }),
    );
  await Promise.all([commit(read, '1'), commit(reread, '1')]);
  const { call } = await connectedLaptop();
  await call('sync.run', { sample: 'none' });
  await commit(reread, '2');
  await call('sync.run', { sample: 'none' });
  await call('metadata.edit', { targets: [{ entity: old }], changes: [{ field: 'owner', value: 'legacy' }] });
  const unused = async (days: number) =>
    (await call('topics.unused', { days })).topics.filter(({ name }) => name.startsWith(stem));

  expect(await unused(7)).toMatchObject([
    { name: old, state: 'idle', owner: 'legacy', sizeBytes: expect.any(Number) },
    { name: empty, state: 'idle', sizeBytes: 0 },
    { name: unread, state: 'unread' },
  ]);
  expect((await unused(30)).find(({ name }) => name === old)?.state).toBe('unread');
  expect((await call('clusters.health', {})).disks).toMatchObject([
    { offline: false, totalBytes: expect.any(Number) },
  ]);
});
