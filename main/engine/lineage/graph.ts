import { GRADES, type Edge, type Evidence } from '../../../shared/contract/lineage.ts';
import type { Store } from '../store/store.ts';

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
