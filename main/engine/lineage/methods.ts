import type { lineageMethods } from '../../../shared/contract/lineage.ts';
import { describeEntity, resolveEntity } from '../catalog/entities.ts';
import type { Context, Handlers } from '../context.ts';
import { loadEdges, walk } from './graph.ts';

export const lineageHandlers = (context: Context): Handlers<typeof lineageMethods> => ({
  'lineage.graph'({ cluster, entity, direction, depth, limit }) {
    const focus = entity === undefined ? null : resolveEntity(context, { cluster, entity });
    const connections = focus ? [focus.connection] : context.connections.select(cluster);
    const edges = loadEdges(
      context.store,
      connections.map(({ key }) => key),
    );
    // Without a depth, both ways means the two flows, not all that is connected by any route.
    const around = (id: string) =>
      depth === undefined && direction === 'both'
        ? new Map([...walk(edges, id, 'upstream', Infinity), ...walk(edges, id, 'downstream', Infinity)])
        : walk(edges, id, direction, depth ?? Infinity);
    const reached: Map<string, number | null> = focus
      ? around(focus.id)
      : new Map(
          edges.flatMap(({ from, to }) => [
            [from, null],
            [to, null],
          ]),
        );
    const nearestFirst = [...reached].sort(([, a], [, b]) => Math.abs(a ?? 0) - Math.abs(b ?? 0));
    const shown = new Map(nearestFirst.slice(0, limit));
    return {
      focus: focus?.id ?? null,
      nodes: [...shown].map(([id, distance]) => ({
        ...describeEntity(context.store, connections, id),
        distance,
      })),
      edges: edges.filter(({ from, to }) => shown.has(from) && shown.has(to)),
      omitted: reached.size - shown.size,
    };
  },
});
