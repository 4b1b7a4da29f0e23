import cytoscape, { type Core, type EdgeSingular, type ElementDefinition } from 'cytoscape';
import dagre, { type DagreLayoutOptions } from 'cytoscape-dagre';
import type { Topology } from '../../shared/contract/topology.ts';
import { nodeCaption, nodeLabel } from '../../shared/wording/topology.ts';
import { captionWidth, drawnKind, labelWidth, nodeMetrics } from './graph-style.ts';

cytoscape.use(dagre);

const MARGIN_PX = 28;
const MAX_FIT_ZOOM = 1;
/** Below this the labels cannot be read. */
const MIN_LEGIBLE_ZOOM = 0.38;
const READING_ZOOM = 0.7;
const LAYOUT: DagreLayoutOptions = {
  name: 'dagre',
  rankDir: 'LR',
  nodeSep: 12,
  edgeSep: 0,
  rankSep: 80,
  fit: false,
};

export const createDrawing = (container: HTMLElement): Core =>
  cytoscape({
    container,
    // Labels are cached as images, which blur at one pixel to the point.
    pixelRatio: Math.max(2, devicePixelRatio),
    minZoom: 0.05,
    maxZoom: 2.5,
    autounselectify: true,
    autoungrabify: true,
    boxSelectionEnabled: false,
  });

function elementsOf({ nodes, edges, focus }: Topology): ElementDefinition[] {
  const measured = nodes.map((node) => ({
    ...node,
    name: nodeLabel(node),
    caption: nodeCaption(node),
    labelPx: labelWidth(nodeLabel(node)),
  }));
  const widest = new Map<string, number>();
  for (const { kind, labelPx, caption } of measured)
    widest.set(kind, Math.max(widest.get(kind) ?? 0, labelPx, captionWidth(caption)));
  const possible = new Set(nodes.flatMap(({ id, possible }) => (possible ? id : [])));
  return [
    ...measured.map(
      ({
        id,
        name,
        kind,
        visible,
        labelPx,
        caption,
        health,
        sensitivity,
        change,
        context,
        mine,
        quality,
        incident,
        holds,
        leaks,
      }) => ({
        data: {
          id,
          visible,
          caption,
          troubled:
            health === 'degraded' ||
            quality === 'breach' ||
            leaks > 0 ||
            incident === 'here' ||
            incident === 'upstream',
          change,
          context,
          mine,
          label: name,
          kind: drawnKind(kind),
          sensitive: holds.length > 0 || ![null, 'public', 'internal'].includes(sensitivity),
          isFocus: id === focus,
          ...nodeMetrics(labelPx, widest.get(kind) ?? labelPx),
        },
      }),
    ),
    ...edges.map(({ from, to, relation, grade, current, change, count }) => ({
      data: {
        grade,
        current,
        change,
        id: `${from} ${to} ${relation}`,
        source: from,
        target: to,
        label: count > 1 ? String(count) : possible.has(from) !== possible.has(to) ? 'possible' : '',
      },
    })),
  ];
}

/** Makes an edge leave and arrive level. Cytoscape wants control points along and across the straight line. */
function bend(edge: EdgeSingular): void {
  const [from, to] = [edge.source(), edge.target()];
  const dx = to.position('x') - to.width() / 2 - (from.position('x') + from.width() / 2);
  const dy = to.position('y') - from.position('y');
  const length = Math.hypot(dx, dy) || 1;
  const reach = Math.abs(dx) * 0.35;
  const along = (reach * dx) / length ** 2;
  const across = (reach * dy) / length;
  edge.style({ 'control-point-weights': [along, 1 - along], 'control-point-distances': [-across, across] });
}

export function fit(drawing: Core): void {
  drawing.fit(undefined, MARGIN_PX);
  if (drawing.zoom() > MAX_FIT_ZOOM) drawing.zoom(MAX_FIT_ZOOM).center();
}

/** A graph too large to read whole opens on its focus, or on its busiest node, the user's own before others. */
function openLegibly(drawing: Core): void {
  fit(drawing);
  if (drawing.zoom() >= MIN_LEGIBLE_ZOOM) return;
  const own = drawing.nodes('[?mine], [?isFocus]');
  const start = (own.empty() ? drawing.nodes() : own).max((node) =>
    node.data('isFocus') ? Infinity : node.degree(),
  ).ele;
  drawing.zoom(READING_ZOOM).center(start.closedNeighborhood());
  drawing.panBy({ x: 0, y: drawing.height() / 2 - start.renderedPosition().y });
}

/** Brings a node into view, unless it can be read where it is. */
export function reveal(drawing: Core, id: string): void {
  const node = drawing.getElementById(id);
  if (node.empty()) return;
  const { x1, x2, y1, y2 } = node.renderedBoundingBox();
  const inView = x1 >= 0 && y1 >= 0 && x2 <= drawing.width() && y2 <= drawing.height();
  if (drawing.zoom() < MIN_LEGIBLE_ZOOM) drawing.zoom(READING_ZOOM).center(node);
  else if (!inView) drawing.center(node);
}

export const zoomBy = (drawing: Core, factor: number) =>
  drawing.zoom({
    level: drawing.zoom() * factor,
    renderedPosition: { x: drawing.width() / 2, y: drawing.height() / 2 },
  });

/** A refresh that changes no node or edge leaves the layout and the viewport alone. */
export function draw(drawing: Core, graph: Topology): void {
  const elements = elementsOf(graph);
  const isSameShape =
    elements.length === drawing.elements().length &&
    elements.every(({ data }) => drawing.hasElementWithId(data.id ?? ''));
  if (isSameShape)
    return void drawing.batch(() =>
      elements.forEach(({ data }) => drawing.getElementById(data.id ?? '').data(data)),
    );
  drawing.elements().remove();
  drawing.add(elements);
  drawing.layout(LAYOUT).run();
  drawing.batch(() => drawing.edges().forEach(bend));
  openLegibly(drawing);
}

export function highlight(drawing: Core, id: string | null): void {
  drawing.elements('.chosen').removeClass('chosen');
  if (id === null) return;
  const node = drawing.getElementById(id);
  node.union(node.connectedEdges()).addClass('chosen');
}
