import type { NodeSingular, StylesheetJson } from 'cytoscape';

export const NODE_HEIGHT_PX = 34;
export const DRAWN_KINDS = { topic: '--accent', group: '--violet' };

const LABEL_SIZE_PX = 13;
const MAX_LABEL_PX = 260;
const ICON_SPACE_PX = 22;
const PADDING_PX = 12;

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

const ruler = new OffscreenCanvas(1, 1).getContext('2d');

export function labelWidth(label: string): number {
  if (ruler) ruler.font = `500 ${LABEL_SIZE_PX}px ${token('--font')}`;
  return Math.min(ruler?.measureText(label).width ?? Infinity, MAX_LABEL_PX);
}

/** Every node is as wide as the widest, so that they line up. Cytoscape centres a label; `shift` moves it left. */
export const nodeMetrics = (labelPx: number, widestPx: number) => ({
  width: Math.ceil(widestPx / 2) * 2 + ICON_SPACE_PX + 2 * PADDING_PX,
  shift: (ICON_SPACE_PX + labelPx - widestPx) / 2,
});

/** A canvas cannot use a React icon, so it borrows the one that the legend has drawn. */
function iconImage(legend: Element, kind: string, color: string): string {
  const icon = legend.querySelector(`[data-kind=${kind}] svg`);
  const svg = icon ? new XMLSerializer().serializeToString(icon).replaceAll('currentColor', color) : '';
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** From the page's tokens as they are now, so it must be made again when the theme changes. */
export const graphStyle = (legend: Element): StylesheetJson => [
  {
    selector: 'node',
    style: {
      shape: 'round-rectangle',
      width: 'data(width)',
      height: NODE_HEIGHT_PX,
      label: 'data(label)',
      color: token('--text'),
      'background-color': token('--bg-raised'),
      'background-width': 15,
      'background-height': 15,
      'background-position-x': PADDING_PX - 1,
      'border-width': 1,
      'border-color': token('--border-strong'),
      'font-family': 'Inter Variable',
      'font-size': LABEL_SIZE_PX,
      'font-weight': 500,
      'text-valign': 'center',
      'text-margin-x': (node: NodeSingular) => node.data('shift') as number,
      'text-margin-y': 1,
      'text-wrap': 'ellipsis',
      'text-max-width': `${MAX_LABEL_PX}px`,
      'overlay-opacity': 0,
    },
  },
  ...Object.entries(DRAWN_KINDS).map(([kind, color]) => ({
    selector: `node[kind = "${kind}"]`,
    style: { 'background-image': iconImage(legend, kind, token(color)) },
  })),
  { selector: 'node[kind = "group"]', style: { 'corner-radius': `${NODE_HEIGHT_PX / 2}` } },
  { selector: 'node[!visible]', style: { 'border-style': 'dashed', color: token('--text-muted') } },
  { selector: 'node[?isFocus]', style: { 'background-color': token('--bg-selected') } },
  { selector: 'node.chosen', style: { 'border-width': 2, 'border-color': token('--accent') } },
  {
    selector: 'edge',
    style: {
      width: 1.25,
      'curve-style': 'unbundled-bezier',
      // Cytoscape's types lack this value.
      'edge-distances': 'endpoints' as 'intersection',
      'source-endpoint': '50% 0',
      'target-endpoint': '-50% 0',
      'line-color': token('--text-muted'),
      'target-arrow-color': token('--text-muted'),
      'target-arrow-shape': 'triangle',
      'arrow-scale': 0.75,
      'line-opacity': 0.7,
      events: 'no',
    },
  },
  { selector: 'edge[grade = "inferred"]', style: { 'line-style': 'dashed' } },
  { selector: 'edge[grade = "permitted"]', style: { 'line-style': 'dotted' } },
  {
    selector: 'edge.chosen',
    style: {
      width: 1.75,
      'line-opacity': 1,
      'line-color': token('--accent'),
      'target-arrow-color': token('--accent'),
      'z-index': 1,
    },
  },
  { selector: 'edge[!current]', style: { 'line-opacity': 0.3 } },
];
