import type { Direction, Graph } from '../../../shared/contract/lineage.ts';
import { describeEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { directFeeds, walk } from './flow.ts';
import { isCurrent, loadLandscape } from './landscape.ts';

export function graphOf(
  context: Context,
  connections: Connection[],
  focus: { id: string; kind: string } | null,
  { direction, depth, limit, shows = () => true }: GraphOptions,
): Graph {
  const landscape = loadLandscape(context, connections);
  const { uses, claimed, feeds } = landscape;
  const all =
    focus?.kind === 'field'
      ? [...feeds.values()].filter(isCurrent)
      : [...uses, ...claimed, ...directFeeds(landscape, uses)];
  // What was taken back is not lineage. A group that has gone quiet still is.
  const edges = all
    .filter((edge) => isCurrent(edge) || edge.evidence.some(({ grade }) => grade === 'observed'))
    .filter(({ from, to }) => shows(from) && shows(to));
  const reached: [string, { distance: number | null; possible: boolean }][] = focus
    ? [...walk(landscape, edges, focus.id, direction, depth)]
    : [...new Set(edges.flatMap(({ from, to }) => [from, to]))].map((id) => [id, NO_FOCUS]);
  const shown = new Map(
    reached.toSorted(([, a], [, b]) => Math.abs(a.distance ?? 0) - Math.abs(b.distance ?? 0)).slice(0, limit),
  );
  return {
    focus: focus?.id ?? null,
    nodes: [...shown].map(([id, reach]) => ({
      ...describeEntity(context.store, connections, id),
      ...reach,
    })),
    edges: edges.filter(({ from, to }) => shown.has(from) && shown.has(to)),
    omitted: reached.length - shown.size,
  };
}

interface GraphOptions {
  direction: Direction;
  depth?: number | undefined;
  limit?: number | undefined;
  /** The walk neither shows nor passes through a node that fails this. */
  shows?: (id: string) => boolean;
}

const NO_FOCUS = { distance: null, possible: false };
