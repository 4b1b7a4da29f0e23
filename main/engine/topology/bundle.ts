// Collapses a landscape into bundles that open one level at a time.
import {
  INCIDENT_MARKS,
  type Grouping,
  type TopologyEdge,
  type TopologyNode,
} from '../../../shared/contract/topology.ts';
import { encodeName, parseId } from '../../../shared/ids.ts';
import { sumOf } from '../../../shared/lists.ts';
import { pairKey, weaker } from '../lineage/landscape.ts';

type Namer = (node: TopologyNode) => string;

/** More than this is bundled unasked. */
export const MAX_DRAWN_NODES = 150;
const MAX_OPEN_MEMBERS = 40;
const MAX_BUNDLES = 24;
const MAX_BUNDLE_EDGES = 120;

const NAMERS: Record<Exclude<Grouping, 'none'>, Namer> = {
  team: ({ owner }) => owner ?? 'No owner',
  tag: ({ tags }) => tags.join(', ') || 'No tag',
  environment: ({ environment }) => environment ?? 'No environment',
  cluster: ({ id, cluster, kind }) =>
    parseId(id)?.clusterId ? cluster : kind === 'app' ? 'Applications' : 'Outside Kafka',
};
const byPrefix: Namer = ({ name }) => `${/^(?:\w+:)?[_.-]*[^_./-]*/.exec(name)?.[0]}…`;
const FINER: Namer[] = [NAMERS.team, byPrefix, ({ name, kind }) => `${name} (${kind})`];

const common = <Value>(values: Value[]) => (new Set(values).size === 1 ? (values[0] ?? null) : null);

function toBundle(id: string, name: string, members: TopologyNode[]): TopologyNode {
  const each = <Key extends keyof TopologyNode>(key: Key) => members.map((member) => member[key]);
  return {
    id,
    name,
    kind: 'bundle',
    cluster: members[0]?.cluster ?? '',
    members: members.length,
    visible: true,
    owner: common(each('owner')),
    environment: common(each('environment')),
    change: common(each('change')),
    sensitivity: [...new Set(each('sensitivity'))].filter(Boolean).sort().join(', ') || null,
    health: each('health').includes('degraded') ? 'degraded' : null,
    possible: each('possible').every(Boolean),
    context: each('context').every(Boolean),
    quality: each('quality').includes('breach') ? 'breach' : null,
    incident: INCIDENT_MARKS.find((mark) => each('incident').includes(mark)) ?? null,
    holds: [...new Set(each('holds').flat())].sort(),
    mayHold: [],
    leaks: sumOf(each('leaks')),
    mine: each('mine').includes(true),
    tags: [],
    conflicts: [],
    service: null,
    description: null,
    sla: null,
    lag: null,
    lagInOffsets: false,
    distance: null,
  };
}

function bundleNodes(
  nodes: TopologyNode[],
  { groupBy, collapse, expanded, focus }: Bundling,
): Map<string, TopologyNode> {
  const shownAs = new Map(nodes.map((node) => [node.id, node]));
  function split(members: TopologyNode[], [namer, ...finer]: Namer[], path: string, isAsked: boolean): void {
    if (!namer || (!isAsked && (!collapse || members.length <= MAX_OPEN_MEMBERS))) return;
    const groups = [...Map.groupBy(members, namer)].sort(([a], [b]) => (a < b ? -1 : 1));
    if (groups.length === 1 && !isAsked) return split(members, finer, path, false);
    const size = collapse ? Math.ceil(groups.length / MAX_BUNDLES) : 1;
    for (let at = 0; at < groups.length; at += size) {
      const range = groups.slice(at, at + size);
      const own = range.flatMap(([, each]) => each);
      const name = [...new Set([range[0]?.[0], range.at(-1)?.[0]])].join(' to ');
      const id = `${path}/${encodeName(name)}`;
      if (expanded.includes(id))
        split(own, range.length > 1 ? [namer, ...finer] : finer, id, isAsked && range.length > 1);
      else if (own.length > 1 || isAsked) {
        const bundle = toBundle(id, name, own);
        for (const member of own) shownAs.set(member.id, bundle);
      }
    }
  }
  const others = nodes.filter(({ id }) => id !== focus);
  if (groupBy !== 'none') split(others, [NAMERS[groupBy], ...FINER], `bundle://${groupBy}`, true);
  else if (nodes.length > MAX_DRAWN_NODES) {
    const theirs = others.filter(({ mine }) => !mine);
    // The user's own stay out of the bundles, while they are few enough to draw.
    split(others.length - theirs.length <= MAX_OPEN_MEMBERS ? theirs : others, FINER, 'bundle://all', false);
  }
  return shownAs;
}

interface Bundling {
  groupBy: Grouping;
  collapse: boolean;
  expanded: string[];
  focus: string | null;
}

export function bundle(nodes: TopologyNode[], edges: TopologyEdge[], options: Bundling) {
  const shownAs = bundleNodes(nodes, options);
  const [plain, joined] = [[] as TopologyEdge[], new Map<string, TopologyEdge>()];
  for (const edge of edges) {
    const [from = '', to = ''] = [shownAs.get(edge.from)?.id, shownAs.get(edge.to)?.id];
    if (from === edge.from && to === edge.to) plain.push(edge);
    else if (from !== to) {
      const before = joined.get(pairKey(from, to)) ?? { ...edge, count: 0 };
      joined.set(pairKey(from, to), {
        from,
        to,
        relation: 'feeds',
        evidence: [],
        count: before.count + 1,
        grade: weaker(before.grade, edge.grade),
        current: before.current || edge.current,
        change: before.change === edge.change ? edge.change : null,
      });
    }
  }
  const heaviest = [...joined.values()]
    .sort((a, b) => b.count - a.count)
    .slice(0, options.collapse ? MAX_BUNDLE_EDGES : Infinity);
  return {
    nodes: [...new Set(shownAs.values())],
    edges: [...plain, ...heaviest],
    omittedEdges: joined.size - heaviest.length,
  };
}
