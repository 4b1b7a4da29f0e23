// Which input of an application feeds which output, and what follows from that.
import type { Flow } from '../../../shared/contract/flows.ts';
import type { Direction, Edge, Evidence } from '../../../shared/contract/lineage.ts';
import { isActor } from '../../../shared/metadata/evidence-fields.ts';
import { isCurrent, pairKey, type Landscape } from './landscape.ts';

export interface Reach {
  /** Negative upstream. */
  distance: number;
  possible: boolean;
}

export const mappedBy = ({ evidence }: Edge): Evidence[] =>
  evidence.filter(({ current, detail }) => current && detail?.mapped === true);
export const runsThrough =
  (actor: string) =>
  ({ current, detail }: Evidence): boolean =>
    current && (detail?.via ?? actor) === actor;

/** `input` ends at an actor, and `output` starts at it. */
export function flowOf({ feeds, decided }: Landscape, input: Edge, output: Edge): Omit<Flow, 'fields'> {
  const key = pairKey(input.from, output.to);
  const pair = { from: input.from, to: output.to, decided: decided.has(key) };
  const evidence = feeds.get(key)?.evidence.filter(runsThrough(input.to)) ?? [];
  if (evidence[0]) return { ...pair, state: 'feeds', grade: evidence[0].grade, evidence };
  if (decided.get(key) === false) return { ...pair, state: 'ruled-out', grade: 'declared', evidence: [] };
  const complete = mappedBy(output).filter(({ source }) =>
    mappedBy(input).some((each) => each.source === source),
  );
  return complete.length > 0
    ? { ...pair, state: 'ruled-out', grade: 'declared', evidence: complete }
    : { ...pair, state: 'possible', grade: null, evidence: [] };
}

/** The `feeds` edges between datasets that no application in `uses` accounts for. */
export function directFeeds({ feeds }: Landscape, uses: Edge[]): Edge[] {
  const known = new Set(uses.map(({ from, to }) => pairKey(from, to)));
  const readers = Map.groupBy(uses, ({ from }) => from);
  return [...feeds.values()].filter(
    (edge) =>
      !edge.from.includes('#') &&
      isCurrent(edge) &&
      edge.evidence.some(({ detail }) => !detail?.via) &&
      !readers.get(edge.from)?.some(({ to }) => known.has(pairKey(to, edge.to))),
  );
}

function follow(
  landscape: Landscape,
  edges: Edge[],
  focus: string,
  sign: 1 | -1,
  depth: number,
  onlySure: boolean,
): Map<string, number> {
  const [near, far] = sign > 0 ? (['from', 'to'] as const) : (['to', 'from'] as const);
  const onward = Map.groupBy(edges, (edge) => edge[near]);
  const distances = new Map([[focus, 0]]);
  // An actor is entered once by each edge, since each input may lead to other outputs.
  const queue: [id: string, distance: number, by?: Edge][] = [[focus, 0]];
  for (const [id, distance, by] of queue) {
    if (distance >= depth) continue;
    const waiting: Edge[] = [];
    for (const edge of onward.get(id) ?? []) {
      const state = by && (sign > 0 ? flowOf(landscape, by, edge) : flowOf(landscape, edge, by)).state;
      if (state === 'ruled-out' || (state === 'possible' && onlySure)) {
        waiting.push(edge);
        continue;
      }
      const next = edge[far];
      const isNew = !distances.has(next);
      if (isNew) distances.set(next, distance + 1);
      // A claimed group or principal goes on as its application.
      if (isActor(next) ? !landscape.appOf.has(next) : isNew)
        queue.push([next, distance + 1, isActor(next) ? edge : undefined]);
    }
    onward.set(id, waiting);
  }
  return distances;
}

function flow(
  landscape: Landscape,
  edges: Edge[],
  focus: string,
  sign: 1 | -1,
  depth: number,
): [string, Reach][] {
  const sure = follow(landscape, edges, focus, sign, Infinity, true);
  return [...follow(landscape, edges, focus, sign, depth, false)].map(([id, steps]) => [
    id,
    { distance: steps * sign || 0, possible: !sure.has(id) },
  ]);
}

/** Turns at each node, to reach what shares a reader. */
function around(edges: Edge[], focus: string, depth: number): Map<string, number> {
  const [outgoing, incoming] = [Map.groupBy(edges, ({ from }) => from), Map.groupBy(edges, ({ to }) => to)];
  const distances = new Map([[focus, 0]]);
  // A Map's iterator also visits what is added on the way, which makes this a breadth-first search.
  for (const [id, distance] of distances) {
    if (Math.abs(distance) >= depth) continue;
    const reach = (next: string, sign: number) => {
      if (!distances.has(next)) distances.set(next, distance + (Math.sign(distance) || sign));
    };
    for (const { to } of outgoing.get(id) ?? []) reach(to, 1);
    for (const { from } of incoming.get(id) ?? []) reach(from, -1);
  }
  return distances;
}

/** The nodes within `depth` steps of the focus. Both ways with no depth means the two flows, and not all that is connected. */
export function walk(
  landscape: Landscape,
  edges: Edge[],
  focus: string,
  direction: Direction,
  depth = Infinity,
): Map<string, Reach> {
  const flows = new Map([
    ...(direction === 'downstream' ? [] : flow(landscape, edges, focus, -1, depth)),
    ...(direction === 'upstream' ? [] : flow(landscape, edges, focus, 1, depth)),
  ]);
  if (direction !== 'both' || depth === Infinity) return flows;
  return new Map(
    [...around(edges, focus, depth)].map(([id, distance]) => [
      id,
      { distance, possible: flows.get(id)?.possible ?? false },
    ]),
  );
}
