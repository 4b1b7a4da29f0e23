import type { lineageMethods } from '../../../shared/contract/lineage.ts';
import { resolveEntity } from '../catalog/entities.ts';
import type { Capability } from '../capability.ts';
import { graphOf } from './graph-view.ts';
import { withNeighbours } from './neighbours.ts';

export const lineageCapability: Capability<typeof lineageMethods> = (context) => ({
  methods: {
    'lineage.graph'({ cluster, entity, ...options }) {
      const focus = entity === undefined ? null : resolveEntity(context, { cluster, entity });
      const connections = focus
        ? withNeighbours(context, [focus.connection])
        : context.connections.select(cluster);
      return graphOf(context, connections, focus, options);
    },
  },
});
