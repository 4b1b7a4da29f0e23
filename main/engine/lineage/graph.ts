import {
  GRADES,
  type Edge,
  type Evidence,
  type Direction,
  type Graph,
} from '../../../shared/contract/lineage.ts';
import { describeEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { directFeeds, walk } from './flow.ts';
import { isCurrent, loadLandscape, type Landscape } from './landscape.ts';

export function graphOf(
  context: Context,
  connections: Connection[],
  focus: { id: string; kind: string } | null,
  {
    direction,
    depth,
    limit,
    shows = () => true,
    landscape = loadLandscape(context, connections),
  }: GraphOptions,
): Graph {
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
  landscape?: Landscape;
}

const NO_FOCUS = { distance: null, possible: false };

type EdgeRow = Pick<Edge, 'from' | 'to' | 'relation'> & Omit<Evidence, 'current'> & { current: number };

/** Each edge once, with all of its evidence, strongest first. */
export function loadEdges(store: Store, connections: number[]): Edge[] {
  const rows = store.all<EdgeRow>(
    `SELECT origin AS "from", target AS "to", relation, source, grade,
       min(first_seen) AS firstSeen, max(last_seen) AS lastSeen, max(current) AS current
     FROM cache_edges WHERE connection IN (SELECT value FROM json_each(@connections))
     GROUP BY origin, target, relation, source, grade`,
    { connections: JSON.stringify(connections) },
  );
  const edges = new Map<string, Edge>();
  rows.sort((a, b) => GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade));
  for (const { from, to, relation, current, ...evidence } of rows) {
    const key = `${from} ${to} ${relation}`;
    const edge = edges.get(key) ?? { from, to, relation, grade: evidence.grade, evidence: [] };
    edge.evidence.push({ ...evidence, current: current === 1 });
    edges.set(key, edge);
  }
  return [...edges.values()];
}
