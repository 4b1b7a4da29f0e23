import type { z } from 'zod';
import type { Edge } from '../../../shared/contract/lineage.ts';
import type {
  Topology,
  TopologyEdge,
  TopologyNode,
  TopologyView,
} from '../../../shared/contract/topology.ts';
import { parseId } from '../../../shared/ids.ts';
import { resolveEntity } from '../catalog/entities.ts';
import type { Context } from '../context.ts';
import { directFeeds, walk } from '../lineage/flow.ts';
import { isCurrent, loadLandscape } from '../lineage/landscape.ts';
import { withNeighbours } from '../lineage/neighbours.ts';
import { bundle } from './bundle.ts';
import { nodeDescriber } from './nodes.ts';

export type View = z.output<typeof TopologyView>;

const existedAt = ({ evidence }: Edge, time: string) =>
  evidence.some(
    ({ firstSeen, lastSeen, endedAt, current }) =>
      firstSeen <= time && (current || (endedAt ?? lastSeen) >= time),
  );

function shownEdges(all: Edge[], { since, past }: View): TopologyEdge[] {
  const time = since && new Date(since).toISOString();
  return all.flatMap((edge) => {
    const current = isCurrent(edge);
    const change = !time || existedAt(edge, time) === current ? null : current ? 'added' : 'removed';
    return current || past || change ? { ...edge, count: 1, current, change } : [];
  });
}

function filtered(
  nodes: TopologyNode[],
  edges: Edge[],
  { team, tag, environment, mine }: View,
  focus: string | null,
): TopologyNode[] {
  if ((team ?? tag ?? environment) === undefined && !mine) return nodes;
  const is = (wanted: string | undefined, ...own: (string | null)[]) =>
    wanted === undefined || own.some((each) => each?.toLowerCase() === wanted.toLowerCase());
  const matching = new Set(
    nodes
      .filter((node) => is(team, node.owner) && is(tag, ...node.tags) && is(environment, node.environment))
      .filter((node) => !mine || node.mine)
      .map(({ id }) => id),
  );
  const beside = new Set(
    edges.flatMap(({ from, to }) => (matching.has(from) ? to : matching.has(to) ? from : [])),
  );
  return nodes
    .filter(({ id }) => matching.has(id) || beside.has(id) || id === focus)
    .map((node) => ({ ...node, context: !matching.has(node.id) }));
}

const choicesOf = (values: (string | null)[]) => [...new Set(values)].filter((each) => each !== null).sort();

export function topologyOf(context: Context, view: View): Topology {
  const { cluster, entity, direction, depth } = view;
  const found = entity === undefined ? null : resolveEntity(context, { cluster, entity });
  const chosen = found ? [found.connection] : context.connections.select(cluster);
  const connections = withNeighbours(context, chosen);
  const landscape = loadLandscape(context, connections);
  const focus = found && (landscape.appOf.get(found.id) ?? found.id);
  const isHere = (id: string) => chosen.some(({ clusterId }) => clusterId === parseId(id)?.clusterId);
  const isElsewhere = (id: string) =>
    chosen.length < connections.length && !isHere(id) && Boolean(parseId(id)?.clusterId);
  const all =
    found?.kind === 'field'
      ? [...landscape.feeds.values()]
      : [...landscape.uses, ...directFeeds(landscape, landscape.uses)];
  const live = shownEdges(all, view).filter(
    ({ from, to }) => focus || !(isElsewhere(from) || isElsewhere(to)) || isHere(from) || isHere(to),
  );

  const reached = focus === null ? null : walk(landscape, live, focus, direction, depth);
  const ends = Map.groupBy(
    live.flatMap(({ from, to, change }) => [
      { id: from, change },
      { id: to, change },
    ]),
    ({ id }) => id,
  );
  const describe = nodeDescriber(context, connections, landscape);
  const every = [...(reached ?? ends).keys()].map((id) => {
    const [change = null, other] = new Set(ends.get(id)?.map((each) => each.change));
    return Object.assign(describe(id), reached?.get(id), { change: other === undefined ? change : null });
  });
  const nodes = filtered(every, live, view, focus);
  const ids = new Set(nodes.map(({ id }) => id));
  const edges = live.filter(({ from, to }) => ids.has(from) && ids.has(to));
  return {
    focus,
    ...bundle(nodes, edges, { ...view, focus }),
    total: { nodes: nodes.length, edges: edges.length },
    knownSince: all
      .flatMap(({ evidence }) => evidence)
      .reduce<string | null>(
        (first, { firstSeen }) => (first && first < firstSeen ? first : firstSeen),
        null,
      ),
    choices: {
      teams: choicesOf(every.map(({ owner }) => owner)),
      tags: choicesOf(every.flatMap(({ tags }) => tags)),
      environments: choicesOf(every.map(({ environment }) => environment)),
    },
  };
}
