import type { Impact, TopologyNode } from '../../../shared/contract/topology.ts';
import { contactOf } from '../apps/load.ts';
import type { Store } from '../store/store.ts';

const rank = ({ owner, possible }: Impact['owners'][number]) => (owner === null ? 2 : Number(possible));

/** Those that are surely affected come first, and what has no owner last. */
export const ownersOf = (
  store: Store,
  workspace: number | null,
  affected: TopologyNode[],
): Impact['owners'] =>
  [...Map.groupBy(affected, ({ owner }) => owner)]
    .map(([owner, own]) => ({
      owner,
      contact: owner === null ? null : contactOf(store, workspace, owner),
      names: own.map(({ name }) => name),
      possible: own.every(({ possible }) => possible),
    }))
    .sort((a, b) => rank(a) - rank(b));
