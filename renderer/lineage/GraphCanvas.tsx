import type { Core, EventObject } from 'cytoscape';
import { Maximize, Minus, Plus } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Topology } from '../../shared/contract/topology.ts';
import { plural } from '../../shared/format.ts';
import { iconOf, labelOf } from '../catalog/kinds.ts';
import { IconButton } from '../ui/Button.tsx';
import { createDrawing, draw, fit, highlight, reveal, zoomBy } from './drawing.ts';
import { DRAWN_KINDS, drawnKind, graphStyle } from './graph-style.ts';

const ZOOM_STEP = 1.3;

interface GraphCanvasProps {
  graph: Topology;
  chosen: string | null;
  /** The chosen node, if it was the user who chose it. */
  picked: string | null;
  onChoose: (id: string | null) => void;
  onFocus: (id: string) => void;
}

export function GraphCanvas({ graph, chosen, picked, onChoose, onFocus }: GraphCanvasProps) {
  const container = useRef<HTMLDivElement>(null);
  const legend = useRef<HTMLDivElement>(null);
  const [drawing, setDrawing] = useState<Core>();
  const onTap = useEffectEvent(({ target, cy }: EventObject) => onChoose(target === cy ? null : target.id()));
  const onDoubleTap = useEffectEvent(({ target }: EventObject) => onFocus(target.id()));

  useEffect(() => {
    const [area, key] = [container.current, legend.current];
    if (!area || !key) return;
    const created = createDrawing(area);
    const restyle = () => created.style(graphStyle(key));
    const theme = matchMedia('(prefers-color-scheme: dark)');
    restyle();
    theme.addEventListener('change', restyle);
    created.on('tap', onTap).on('dbltap', 'node', onDoubleTap);
    created.on(
      'mouseover mouseout',
      'node',
      ({ type }) => (area.style.cursor = type === 'mouseover' ? 'pointer' : ''),
    );
    setDrawing(created);
    return () => {
      theme.removeEventListener('change', restyle);
      created.destroy();
    };
  }, []);

  useEffect(() => {
    if (!drawing || drawing.destroyed()) return;
    draw(drawing, graph);
    highlight(drawing, chosen);
  }, [drawing, graph, chosen]);

  useEffect(() => {
    if (drawing && !drawing.destroyed() && picked !== null) reveal(drawing, picked);
  }, [drawing, picked]);

  const kinds = new Set(graph.nodes.map(({ kind }) => drawnKind(kind)));
  const grades = new Set(graph.edges.map(({ grade }) => grade));
  const hasPast = graph.edges.some(({ current }) => !current);
  return (
    <div className="graph">
      <div
        ref={container}
        className="graph-area"
        role="img"
        aria-label={`Lineage graph of ${plural(graph.nodes.length, 'node')} and ${plural(graph.edges.length, 'edge')}`}
      />
      <div ref={legend} className="graph-legend">
        {Object.entries(DRAWN_KINDS).map(([kind, color]) => {
          const Icon = iconOf(kind);
          return (
            <span key={kind} data-kind={kind} hidden={!kinds.has(kind)}>
              <span style={{ color: `var(${color})` }}>
                <Icon />
              </span>
              {labelOf(kind)}
            </span>
          );
        })}
        {[...grades, ...(hasPast ? ['past'] : [])].map((grade) => (
          <span key={grade}>
            <i data-grade={grade} />
            {grade === 'past' ? 'No longer seen' : labelOf(grade)}
          </span>
        ))}
      </div>
      {drawing && (
        <div className="graph-zoom">
          <IconButton small icon={Minus} label="Zoom out" onClick={() => zoomBy(drawing, 1 / ZOOM_STEP)} />
          <IconButton small icon={Plus} label="Zoom in" onClick={() => zoomBy(drawing, ZOOM_STEP)} />
          <IconButton small icon={Maximize} label="Fit to the window" onClick={() => fit(drawing)} />
        </div>
      )}
    </div>
  );
}
