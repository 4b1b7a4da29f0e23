import type { Grade } from '../../../shared/contract/lineage.ts';
import type { Topology, TopologyEdge, TopologyNode } from '../../../shared/contract/topology.ts';
import { isActor } from '../../../shared/metadata/evidence-fields.ts';
import { nodeCaption, nodeLabel, shortened } from '../../../shared/wording/topology.ts';

const DASHES: Record<Grade, string> = {
  observed: 'none',
  declared: '7 4',
  inferred: '2 4',
  permitted: '1 8',
};
const ARROWS: Record<Grade, string> = {
  observed: '==>',
  declared: '-->',
  inferred: '-.->',
  permitted: '-.->',
};
const INK = {
  text: '#1c2128',
  muted: '#59636e',
  line: '#7d8793',
  added: '#1a7f37',
  removed: '#cf222e',
  degraded: '#bf6a02',
};
const [HEIGHT, LETTER_WIDTH, MAX_LETTERS, MARGIN, LEGEND_HEIGHT] = [44, 7.2, 44, 24, 36];

const oneLine = (text: string) => text.toWellFormed().replace(/[\p{Cc}\u2028\u2029\ufffe\uffff]/gu, ' ');
const xml = (text: string) => oneLine(text).replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
const mermaidText = (text: string) =>
  oneLine(text).replace(/[^\p{L}\p{N} .,·…/_-]/gu, (char) => `#${char.codePointAt(0)};`);
const labelOf = ({ grade, count, change, current }: TopologyEdge) =>
  [count > 1 && `${count} edges`, grade, change ?? (!current && 'ended')].filter(Boolean).join(', ');

export function toMermaid({ nodes, edges }: Topology): string {
  const names = new Map(nodes.map(({ id }, index) => [id, `n${index}`]));
  const declare = (node: TopologyNode) => {
    const [open, close] =
      node.kind === 'bundle'
        ? ['[[', ']]']
        : isActor(node.id)
          ? ['([', '])']
          : node.kind === 'topic'
            ? ['[', ']']
            : ['[(', ')]'];
    return `  ${names.get(node.id)}${open}"${mermaidText(nodeLabel(node))}<br/>${mermaidText(nodeCaption(node))}"${close}`;
  };
  const join = (edge: TopologyEdge) =>
    `  ${names.get(edge.from)} ${ARROWS[edge.grade]}|"${labelOf(edge)}"| ${names.get(edge.to)}`;
  return `${['flowchart LR', ...nodes.map(declare), ...edges.map(join)].join('\n')}\n`;
}

type Point = { x: number; y: number };
const at = ({ x, y }: Point) => `${Math.round(x)} ${Math.round(y)}`;

/** Rounds the corners of a line through the points. */
function pathOf(points: Point[]): string {
  const middle = (a: Point, b: Point) => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });
  return points
    .map((point, index) => {
      const next = points[index + 1];
      return index === 0
        ? `M${at(point)}`
        : next
          ? `Q${at(point)} ${at(middle(point, next))}`
          : `L${at(point)}`;
    })
    .join('');
}

export async function toSvg({ nodes, edges, focus }: Topology): Promise<string> {
  const { graphlib, layout } = await import('@dagrejs/dagre');
  const graph = new graphlib.Graph().setGraph({
    rankdir: 'LR',
    nodesep: 14,
    ranksep: 56,
    marginx: MARGIN,
    marginy: MARGIN,
    ranker: 'tight-tree',
  });
  const boxes = nodes.map((node) => {
    const [name, caption] = [
      shortened(nodeLabel(node), MAX_LETTERS),
      shortened(nodeCaption(node), MAX_LETTERS + 8),
    ];
    const box = {
      x: 0,
      y: 0,
      height: HEIGHT,
      width: Math.ceil(Math.max(name.length, caption.length * 0.82) * LETTER_WIDTH) + 32,
    };
    graph.setNode(node.id, box);
    return { node, name, caption, box };
  });
  const lines = edges.map((edge) => {
    const line = { points: [] as Point[] };
    graph.setEdge(edge.from, edge.to, line);
    return { edge, line };
  });
  if (nodes.length > 0) layout(graph);
  const { width: drawn = 0, height: tall = 0 } = graph.graph() as { width?: number; height?: number };
  const [width, height] = [Math.ceil(Math.max(drawn, 520)), Math.ceil(tall + LEGEND_HEIGHT)];

  const drawLine = ({ edge, line }: (typeof lines)[number]) =>
    `<path d="${pathOf(line.points)}" fill="none" stroke="${INK[edge.change ?? 'line']}" stroke-width="1.5" stroke-dasharray="${DASHES[edge.grade]}" opacity="${edge.current || edge.change ? 1 : 0.4}" marker-end="url(#arrow)"><title>${labelOf(edge)}</title></path>`;
  const drawBox = ({ node, name, caption, box }: (typeof boxes)[number]) =>
    `<g transform="translate(${at(box)})" text-anchor="middle" opacity="${node.context ? 0.55 : 1}"><title>${xml(node.name)}</title>` +
    `<rect x="${-box.width / 2}" y="${-HEIGHT / 2}" width="${box.width}" height="${HEIGHT}" rx="${isActor(node.id) ? HEIGHT / 2 : 6}" fill="${isActor(node.id) ? '#eef4ff' : '#f6f8fa'}" stroke="${INK[node.change ?? (node.health === 'degraded' ? 'degraded' : 'line')]}" stroke-width="${node.id === focus ? 2.5 : 1}"/>` +
    `<text y="-3" font-size="12" font-weight="600" fill="${INK.text}">${xml(name)}</text><text y="13" font-size="10" fill="${INK.muted}">${xml(caption)}</text></g>`;
  const legend = Object.entries(DASHES).map(
    ([grade, dashes], index) =>
      `<g transform="translate(${MARGIN + index * 120} ${height - 18})"><path d="M0 0H36" stroke="${INK.line}" stroke-width="1.5" stroke-dasharray="${dashes}"/><text x="44" y="4" font-size="11" fill="${INK.muted}">${grade}</text></g>`,
  );
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="system-ui, sans-serif">`,
    `<defs><marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto"><path d="M0 0L8 4L0 8z" fill="${INK.line}"/></marker></defs>`,
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...lines.map(drawLine),
    ...boxes.map(drawBox),
    ...legend,
    '</svg>\n',
  ].join('\n');
}
