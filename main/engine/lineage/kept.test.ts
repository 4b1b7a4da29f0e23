import { expect, test } from 'vitest';
import { kafkaId } from '../../../shared/ids.ts';
import { evidenceOf } from '../../../tests/support/evidence.ts';
import { shopWith } from '../../../tests/support/lineage.ts';
import { Statement } from '../evidence/statement.ts';
import { keptUntilWritten } from '../store/kept.ts';
import { keptWithLineage } from './kept.ts';

test('a value outlasts the renewal of a sighting, and not a new edge or its end', async () => {
  const { store, see } = evidenceOf(await shopWith(['a', 'b']));
  const [inner, outer] = [keptUntilWritten<unknown[]>(), keptWithLineage<unknown[]>()];
  const read = () => store.all("SELECT 1 FROM sightings WHERE field GLOB 'edge:*' AND ended_at IS NULL");
  const edges = () => outer(store, [], () => inner(store, 1, read));
  const { sightings } = new Statement('copier', 'declared').feeds(
    kafkaId('shop-id', 'topic', 'a'),
    kafkaId('shop-id', 'topic', 'b'),
  );

  expect(edges()).toHaveLength(0);
  see('file', sightings, { time: '2030-01-01T00:00:00.000Z' });
  const first = edges();
  expect(first).toHaveLength(1);
  see('file', sightings, { time: '2030-01-02T00:00:00.000Z' });
  expect(edges()).toBe(first);
  see('file', [], { time: '2030-01-03T00:00:00.000Z', complete: true });
  expect(edges()).toHaveLength(0);
});
