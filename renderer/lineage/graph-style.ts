import type { NodeSingular, StylesheetJson } from 'cytoscape';
import { shortened } from '../../shared/wording/topology.ts';

export const NODE_HEIGHT_PX = 44;
export const DRAWN_KINDS = {
  topic: '--accent',
  app: '--teal',
  group: '--violet',
  principal: '--pink',
  dataset: '--orange',
  bundle: '--text-soft',
};
/** Tables, indexes and buckets are all drawn as datasets. */
export const drawnKind = (kind: string): string => (Object.hasOwn(DRAWN_KINDS, kind) ? kind : 'dataset');
const CAPTION_SIZE_PX = 11;
const CAPTION_HEIGHT_PX = 14;
const MAX_CAPTION_PX = 190;

const LABEL_SIZE_PX = 13;
const MAX_LABEL_PX = 260;
const ICON_SPACE_PX = 22;
const PADDING_PX = 12;

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

const ruler = new OffscreenCanvas(1, 1).getContext('2d');

const captionFont = () => `${CAPTION_SIZE_PX}px ${token('--font')}`;

function widthOf(text: string, font: string): number {
  if (ruler) ruler.font = font;
  return Math.min(ruler?.measureText(text).width ?? Infinity, MAX_LABEL_PX);
}

export const labelWidth = (label: string) => widthOf(label, `500 ${LABEL_SIZE_PX}px ${token('--font')}`);

/** A long caption would widen its neighbours too, and so shrink the whole graph. The side panel has all of it. */
function fitted(caption: string): string {
  let text = caption;
  for (let length = 48; widthOf(text, captionFont()) > MAX_CAPTION_PX; length--)
    text = shortened(caption, length);
  return text;
}

export const captionWidth = (caption: string) => widthOf(fitted(caption), captionFont());

/** Cytoscape gives a node one label, so the line under it is a picture. */
function captionImage(caption: string, color: string): string {
  const scale = 3;
  const canvas = Object.assign(document.createElement('canvas'), {
    width: MAX_LABEL_PX * scale,
    height: CAPTION_HEIGHT_PX * scale,
  });
  const pen = canvas.getContext('2d', { willReadFrequently: true });
  if (pen) Object.assign(pen, { font: captionFont(), fillStyle: color });
  pen?.scale(scale, scale);
  pen?.fillText(fitted(caption), 0, CAPTION_SIZE_PX);
  return canvas.toDataURL();
}

function nodeImages(legend: Element): (node: NodeSingular) => string[] {
  const made = new Map<string, string[]>();
  return (node) => {
    const { kind, caption, troubled, sensitive } = node.data() as Record<string, string>;
    const color = token(troubled ? '--danger' : sensitive ? '--warning' : '--text-muted');
    const key = `${kind} ${color} ${caption}`;
    const images = made.get(key) ?? [
      iconImage(legend, kind as keyof typeof DRAWN_KINDS),
      captionImage(caption ?? '', color),
    ];
    made.set(key, images);
    return images;
  };
}

/** A node is as wide as the widest of its kind, so that they line up. Cytoscape centres a label; `shift` moves it left. */
export const nodeMetrics = (labelPx: number, widestPx: number) => ({
  width: Math.ceil(widestPx / 2) * 2 + ICON_SPACE_PX + 2 * PADDING_PX,
  shift: (ICON_SPACE_PX + labelPx - widestPx) / 2,
});

/** A canvas cannot use a React icon, so it borrows the one that the legend has drawn. */
function iconImage(legend: Element, kind: keyof typeof DRAWN_KINDS): string {
  const color = token(DRAWN_KINDS[kind]);
  const icon = legend.querySelector(`[data-kind=${kind}] svg`);
  const svg = icon ? new XMLSerializer().serializeToString(icon).replaceAll('currentColor', color) : '';
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

const lineColor = (name: string) => ({ 'line-color': token(name), 'target-arrow-color': token(name) });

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
      'background-image': nodeImages(legend),
      'background-width': [15, MAX_LABEL_PX],
      'background-height': [15, CAPTION_HEIGHT_PX],
      'background-position-x': [PADDING_PX - 1, PADDING_PX + ICON_SPACE_PX],
      'background-position-y': [(NODE_HEIGHT_PX - 15) / 2, NODE_HEIGHT_PX / 2 + 2],
      'border-width': 1,
      'border-color': token('--border-strong'),
      'font-family': 'Inter Variable',
      'font-size': LABEL_SIZE_PX,
      'font-weight': 500,
      'text-valign': 'center',
      'text-margin-x': (node: NodeSingular) => node.data('shift') as number,
      'text-margin-y': -6,
      'text-wrap': 'ellipsis',
      'text-max-width': `${MAX_LABEL_PX}px`,
      'overlay-opacity': 0,
    },
  },
  { selector: 'node[kind = "bundle"]', style: { 'border-style': 'double', 'border-width': 4 } },
  {
    selector: 'node[?mine]',
    style: { 'outline-width': 3, 'outline-color': token('--accent'), 'outline-opacity': 0.28 },
  },
  { selector: 'node[?context]', style: { opacity: 0.6 } },
  {
    selector: 'node[?troubled], node[change = "removed"]',
    style: { 'border-color': token('--danger') },
  },
  { selector: 'node[change = "added"]', style: { 'border-color': token('--ok') } },
  {
    selector: 'node[kind = "group"], node[kind = "app"], node[kind = "principal"]',
    style: { 'corner-radius': `${NODE_HEIGHT_PX / 2}` },
  },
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
      ...lineColor('--text-muted'),
      'target-arrow-shape': 'triangle',
      'arrow-scale': 0.75,
      'line-opacity': 0.7,
      label: 'data(label)',
      color: token('--text-muted'),
      'font-size': 10,
      'font-family': 'Inter Variable',
      'text-background-color': token('--bg'),
      'text-background-opacity': 1,
      'text-background-padding': '2px',
      events: 'no',
    },
  },
  { selector: 'edge[grade = "declared"]', style: lineColor('--blue') },
  { selector: 'edge[grade = "inferred"]', style: { 'line-style': 'dashed' } },
  { selector: 'edge[grade = "permitted"]', style: { 'line-style': 'dotted' } },
  {
    selector: 'edge.chosen',
    style: { width: 2.25, 'line-opacity': 1, 'z-index': 1 },
  },
  { selector: 'edge[change = "added"]', style: lineColor('--ok') },
  { selector: 'edge[change = "removed"]', style: lineColor('--danger') },
  { selector: 'edge[!current]', style: { 'line-opacity': 0.3 } },
];
