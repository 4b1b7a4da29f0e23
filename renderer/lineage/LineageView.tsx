import { Waypoints } from 'lucide-react';
import { useState } from 'react';
import type { Entity } from '../../shared/contract/common.ts';
import type { Topology, TopologyView } from '../../shared/contract/topology.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { useQuery } from '../api/use-query.ts';
import { Absence } from '../clusters/Absence.tsx';
import { useClusters } from '../clusters/store.ts';
import { navigate } from '../shell/navigation.ts';
import { onDemand } from '../shell/on-demand.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Loading, Pending } from '../ui/EmptyState.tsx';
import { useEscape } from '../ui/focus.ts';
import { Notice } from '../ui/Notice.tsx';
import { EdgeTable } from './EdgeTable.tsx';
import { ExportPicture } from './ExportPicture.tsx';
import './lineage.css';
import { LineageToolbar } from './LineageToolbar.tsx';
import { NodeList, NodePanel } from './NodePanel.tsx';
import { NO_NARROWING, useLineage } from './view-store.ts';

// Cytoscape is a third of the page's code, so it loads when a graph is first shown.
const GraphCanvas = onDemand(async () => (await import('./GraphCanvas.tsx')).GraphCanvas, <Loading />);

function Comparison({ graph: { edges, knownSince }, since }: { graph: Topology; since: string }) {
  const count = (change: string) => sumOf(edges, (edge) => (edge.change === change ? edge.count : 0));
  return (
    <Notice
      banner
      title={`Since ${new Date(since).toLocaleDateString()}: ${plural(count('added'), 'edge')} added, ${formatCount(count('removed'))} removed.`}
    >
      {knownSince !== null &&
        knownSince > since &&
        `The evidence begins on ${new Date(knownSince).toLocaleDateString()}, so what is older also looks new.`}
    </Notice>
  );
}

/** Without a focus, the whole landscape. */
export function LineageView({ focus }: { focus: Entity | undefined }) {
  const { direction, depth, shownAs } = useLineage();
  const scope = useClusters((state) => state.scope);
  const cluster = focus?.cluster ?? scope;
  const [narrowing, setNarrowing] = useState(NO_NARROWING);
  const { day, ...filters } = narrowing;
  const since = new Date(`${day}T00:00`).toJSON() ?? undefined;
  const view: TopologyView = {
    cluster,
    since,
    ...filters,
    ...(focus && { entity: focus.id, direction, depth }),
  };
  const query = useQuery(
    'topology.graph',
    shownAs === 'table' ? { ...view, groupBy: 'none', collapse: false } : view,
    { keepPrevious: true },
  );
  // The table's answer is too large to draw.
  const graph = (query.answered?.collapse === false) === (shownAs === 'table') ? query.data : undefined;
  const [picked, setPicked] = useState<string | null>(null);
  const nodeOf = (wanted: string | null) => graph?.nodes.find(({ id }) => id === wanted);
  const chosen = nodeOf(picked) ?? nodeOf(graph?.focus ?? null);
  const unpick = chosen && chosen.id !== graph?.focus ? () => setPicked(null) : undefined;
  useEscape(unpick);

  /** Opens a bundle, and focuses on anything else. */
  function open(wanted: string): void {
    const node = nodeOf(wanted);
    if (node?.kind === 'bundle') setNarrowing({ ...narrowing, expanded: [...narrowing.expanded, wanted] });
    else if (node)
      navigate({
        page: 'lineage',
        focus: { id: node.id, kind: node.kind, name: node.name, cluster: node.cluster },
      });
  }

  function content(graph: Topology) {
    if (graph.nodes.length === 0)
      return (
        <Absence cluster={cluster} part="groups">
          <EmptyState
            icon={Waypoints}
            title="Nothing is known to read or write here"
            action={<Button onClick={() => navigate({ page: 'sources', cluster })}>Add a source</Button>}
          >
            The graph is drawn from consumer groups, registered applications and the sources that you add.
          </EmptyState>
        </Absence>
      );
    if (shownAs === 'table') return <EdgeTable graph={graph} onFocus={open} />;
    return (
      <div className="split">
        <GraphCanvas
          graph={graph}
          chosen={chosen?.id ?? null}
          picked={picked}
          onChoose={setPicked}
          onFocus={open}
        />

        {chosen ? (
          <NodePanel
            node={chosen}
            onClose={unpick}
            onFocus={chosen.id === graph.focus ? undefined : () => open(chosen.id)}
          />
        ) : (
          <NodeList graph={graph} onChoose={setPicked} />
        )}
      </div>
    );
  }

  const isBundled = graph?.nodes.some(({ kind }) => kind === 'bundle') || narrowing.expanded.length > 0;
  return (
    <>
      <LineageToolbar
        isFocused={Boolean(focus)}
        choices={query.data?.choices}
        narrowing={narrowing}
        onNarrow={(change) => setNarrowing({ ...narrowing, ...change })}
      >
        <ExportPicture view={view} />
      </LineageToolbar>
      {graph && since && <Comparison graph={graph} since={since} />}
      {graph && shownAs === 'graph' && isBundled && (
        <Notice
          banner
          title={`${plural(graph.total.nodes, 'node')} drawn as ${formatCount(graph.nodes.length)}.`}
          action={
            narrowing.expanded.length > 0 && (
              <Button small onClick={() => setNarrowing({ ...narrowing, expanded: [] })}>
                Close all bundles
              </Button>
            )
          }
        >
          Double-click a bundle to open it.{' '}
          {graph.omittedEdges > 0 &&
            `The lightest ${formatCount(graph.omittedEdges)} links between bundles are left out. The table has all.`}
        </Notice>
      )}
      {graph ? content(graph) : <Pending problem={query.problem} />}
    </>
  );
}
