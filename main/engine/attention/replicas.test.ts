import { expect, test } from 'vitest';
import type { TroubledPartition } from '../../../shared/contract/housekeeping.ts';
import { replicaTroubles } from './replicas.ts';

const partition = (topic: string, trouble: TroubledPartition['trouble']) =>
  ({ topic, trouble, owner: null }) as TroubledPartition;

test('a topic that refuses writes is critical, and the many that a lost broker leaves short are one entry', () => {
  const items = replicaTroubles('prod', [
    partition('orders', 'below-minimum'),
    partition('orders', 'under-replicated'),
    partition('clicks', 'not-preferred'),
    ...Array.from({ length: 200 }, (_, at) => partition(`logs-${at}`, 'under-replicated')),
  ]);
  expect(items).toMatchObject([
    { severity: 'critical', title: 'Refusing writes: orders', about: { kind: 'topic' } },
    { severity: 'warning', title: 'Short of replicas: 200 topics', about: { kind: 'partitions' } },
  ]);
});
