import { Waypoints } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { create } from 'zustand';
import type { Entity } from '../../shared/contract/common.ts';
import type { Direction } from '../../shared/contract/lineage.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { useQuery } from '../api/use-query.ts';
import { Absence } from '../clusters/Absence.tsx';
import { useClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { EmptyState, Loading, Pending } from '../ui/EmptyState.tsx';
import { useEscape } from '../ui/focus.ts';
import { Segmented, Select } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Notice } from '../ui/Notice.tsx';
import './lineage.css';
import { NodeList, NodePanel } from './NodePanel.tsx';

// Cytoscape is a third of the page's code, so it loads when a graph is first shown.
const GraphCanvas = lazy(() => import('./GraphCanvas.tsx'));

/** More cannot be read on a screen, and their layout would hold up the window. */
const MAX_NODES = 250;

const DIRECTIONS = [
  { value: 'upstream', label: 'Upstream' },
  { value: 'both', label: 'Both ways' },
  { value: 'downstream', label: 'Downstream' },
] as const;

const DEPTHS = [1, 2, 3, 4, 5, 10].map((depth) => ({ value: String(depth), label: plural(depth, 'step') }));

const useLineage = create<{ direction: Direction; depth: number }>(() => ({ direction: 'both', depth: 1 }));

/** Without a focus, the whole landscape. `children` go first in the toolbar. */
export function LineageView({ focus, children }: { focus: Entity | undefined; children?: ReactNode }) {
  const { direction, depth } = useLineage();
  const scope = useClusters((state) => state.scope);
  const cluster = focus?.cluster ?? scope;
  const input = { cluster, limit: MAX_NODES, ...(focus && { entity: focus.id, direction, depth }) };
  const { data: graph, problem } = useQuery('lineage.graph', input, { keepPrevious: true });
  const [picked, setPicked] = useState<string | null>(null);
  const nodeOf = (wanted: string | null) => graph?.nodes.find(({ id }) => id === wanted);
  const chosen = nodeOf(picked) ?? nodeOf(graph?.focus ?? null);

  const unpick = chosen && chosen.id !== graph?.focus ? () => setPicked(null) : undefined;
  useEscape(unpick);

  function focusOn(wanted: string): void {
    const node = nodeOf(wanted);
    if (node)
      navigate({
        page: 'lineage',
        focus: { id: node.id, kind: node.kind, name: node.name, cluster: node.cluster },
      });
  }

  return (
    <>
      <Toolbar>
        {children}
        {focus && (
          <>
            <Segmented
              label="Direction"
              options={DIRECTIONS}
              value={direction}
              onChange={(direction) => useLineage.setState({ direction })}
            />
            <Select
              label="Depth"
              options={DEPTHS}
              value={String(depth)}
              onChange={(depth) => useLineage.setState({ depth: Number(depth) })}
            />
          </>
        )}
        {focus && <span className="grow" />}
        <span className="muted truncate">
          Topics and the groups that read them. Double-click a node to focus on it.
        </span>
      </Toolbar>
      {graph && graph.omitted > 0 && (
        <Notice
          banner
          title={`${formatCount(MAX_NODES)} of ${formatCount(MAX_NODES + graph.omitted)} nodes are drawn.`}
        >
          {focus
            ? `These are the nearest.${depth > 1 ? ' Choose fewer steps or one direction.' : ''}`
            : 'Focus on a topic or a group to see what is around it.'}
        </Notice>
      )}
      {!graph ? (
        <Pending problem={problem} />
      ) : graph.nodes.length === 0 ? (
        <Absence cluster={cluster} part="groups">
          <EmptyState icon={Waypoints} title="No visible group reads any topic">
            The graph is drawn from the assignments and commits of consumer groups.
          </EmptyState>
        </Absence>
      ) : (
        <div className="split">
          <Suspense fallback={<Loading />}>
            <GraphCanvas
              graph={graph}
              chosen={chosen?.id ?? null}
              picked={picked}
              onChoose={setPicked}
              onFocus={focusOn}
            />
          </Suspense>
          {chosen ? (
            <NodePanel
              node={chosen}
              onClose={unpick}
              onFocus={chosen.id === graph.focus ? undefined : () => focusOn(chosen.id)}
            />
          ) : (
            <NodeList graph={graph} onChoose={setPicked} />
          )}
        </div>
      )}
    </>
  );
}
