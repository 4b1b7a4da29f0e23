import type { Impact } from '../../../shared/contract/topology.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { directFeeds, walk } from '../lineage/flow.ts';
import { isCurrent, loadLandscape } from '../lineage/landscape.ts';
import { withNeighbours } from '../lineage/neighbours.ts';
import { ownersOf } from '../topology/owners.ts';
import { nodeDescriber } from '../topology/nodes.ts';

function loadGraph(context: Context, connection: Connection) {
  const connections = withNeighbours(context, [connection]);
  const landscape = loadLandscape(context, connections);
  const edges = [...landscape.uses, ...directFeeds(landscape, landscape.uses)].filter(isCurrent);
  return { landscape, edges, describe: nodeDescriber(context, connections, landscape) };
}

/** The owners that the impact of a topic lists. The graph is loaded at the first question, and serves all. */
export function downstreamFinder(context: Context, connection: Connection): (id: string) => Impact['owners'] {
  let graph: ReturnType<typeof loadGraph> | undefined;
  return (focus) => {
    const { landscape, edges, describe } = (graph ??= loadGraph(context, connection));
    const affected = [...walk(landscape, edges, focus, 'downstream')]
      .filter(([id]) => id !== focus)
      .map(([id, reach]) => ({ ...describe(id), ...reach }));
    return ownersOf(context.store, connection.workspace, affected);
  };
}
