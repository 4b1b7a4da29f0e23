import { expect, test } from 'vitest';
import type { TopologyNode } from '../contract/topology.ts';
import { tableId } from '../store-ids.ts';
import { nodeCaption, nodeLabel } from './topology.ts';

test('a view is captioned as a view, and what no catalog has as a table', () => {
  const id = tableId('shop', 'main', 'public', 'customers');
  const node = { id, kind: 'postgres', visible: true, holds: [], mayHold: [] } as unknown as TopologyNode;
  expect(nodeCaption({ ...node, datasetType: 'materialized-view' })).toBe('materialized view in shop');
  expect(nodeCaption(node)).toBe('table in shop');
});

test('a field is labelled as its payload spells it, and any other name is left as it is', () => {
  const path = 'value.items[].%40sku.a%2Eb';
  expect(nodeLabel({ id: `kafka://c/topic/t#${path}`, name: `t#${path}` })).toBe(
    't#value.items[].@sku."a.b"',
  );
  expect(nodeLabel({ id: 'kafka://c/group/g%23%2540', name: 'g#%40' })).toBe('g#%40');
});
