import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openLaptop } from '../../tests/support/laptop.ts';
import { scratchDir } from '../../tests/support/scratch.ts';
import { NOTES } from './notes.ts';
import { loadRecording, RECORDING } from './recording.ts';

function openRecording(dataDir = scratchDir()) {
  loadRecording(dataDir);
  return openLaptop({ dataDir });
}

test('the recording opens as one, with every note, search and lineage', async () => {
  const { call } = openRecording();
  const cluster = 'recorded-shop';
  expect(await call('clusters.list', {})).toMatchObject([{ name: cluster, recording: true }]);
  for (const [entity, note] of Object.values(NOTES).flatMap(Object.entries))
    expect(await call('entities.get', { entity }), 'Run: npm run demo:record').toMatchObject({
      ...note,
      visible: true,
    });
  expect(await call('catalog.search', { query: 'erasure kind:topic' })).toMatchObject([
    { name: 'customers.profiles' },
  ]);
  expect((await call('topics.get', { cluster, name: 'orders.created' }))?.consumers).toHaveLength(4);
  expect((await call('lineage.graph', { entity: 'orders.created' })).edges).toHaveLength(39);
  expect(
    (await call('lineage.graph', { entity: 'orders.created', direction: 'upstream', depth: 1 })).nodes.map(
      ({ name }) => name,
    ),
  ).toContain('checkout-service');
  expect(await call('sync.run', {})).toMatchObject([{ problem: null }]);
});

test('the recording shows the throttled producer and its owner', async () => {
  expect(await openRecording().call('attention.list', {})).toContainEqual(
    expect.objectContaining({
      title: expect.stringContaining('At its quota: supplier-import'),
      owner: 'merchandising',
    }),
  );
});

test('an edit of the recording is local, and is still there the next time', async () => {
  const first = openRecording();
  const edit = { targets: [{ entity: 'orders.created' }], changes: [{ field: 'owner', value: 'me' }] };
  expect(await first.call('metadata.edit', edit)).toMatchObject({ state: 'local' });
  const second = openRecording(first.dataDir);
  expect(await second.call('entities.get', { entity: 'orders.created' })).toMatchObject({ owner: 'me' });
});

test('the recording holds no login and no path', () => {
  expect(readFileSync(RECORDING, 'utf8')).not.toMatch(
    /password|sasl|\.properties|["'](\/[a-z]+\/|[A-Z]:\\)/i,
  );
});
