// Who stands around a topic, a group or an application, by the lineage.
import type { Affected } from '../../../shared/contract/changes.ts';
import { isActor } from '../../../shared/metadata/evidence-fields.ts';
import { kafkaId } from '../../../shared/ids.ts';
import { directFeeds, walk } from '../lineage/flow.ts';
import { isCurrent, loadLandscape } from '../lineage/landscape.ts';
import { withNeighbours } from '../lineage/neighbours.ts';
import { nodeDescriber } from '../topology/nodes.ts';
import type { Scene } from './draft.ts';

type Side = 'readers' | 'writers' | 'itself';

/** Those that use it come first, and then the applications and stores downstream. */
export function around({ context, connection }: Scene, id: string, harmed: Side[] = []): Affected[] {
  const connections = withNeighbours(context, [connection]);
  const landscape = loadLandscape(context, connections);
  const describe = nodeDescriber(context, connections, landscape);
  const focus = landscape.appOf.get(id) ?? id;
  const edges = [...landscape.uses, ...directFeeds(landscape, landscape.uses)].filter(isCurrent);
  const found = new Map<string, Affected>();
  function add(node: string, how: string, side?: Side): void {
    const { name, owner } = describe(node);
    const earlier = found.get(node);
    if (earlier && !side) return;
    found.set(node, {
      id: node,
      name,
      owner,
      how: earlier ? 'reads and writes it' : how,
      harmed: Boolean(earlier?.harmed || (side && harmed.includes(side))),
    });
  }
  if (isActor(focus))
    add(
      focus,
      focus !== id
        ? 'reads as this group'
        : describe(id).kind === 'app'
          ? 'is this connector'
          : 'is a group that no application claims',
      'itself',
    );
  for (const { from, to, relation } of isActor(focus) ? [] : edges) {
    if (from === focus && relation === 'reads') add(to, 'reads it', 'readers');
    if (to === focus && relation === 'writes') add(from, 'writes to it', 'writers');
  }
  for (const [node, { possible }] of walk(landscape, edges, focus, 'downstream'))
    if (node !== focus && describe(node).kind !== 'topic')
      add(node, possible ? 'may be downstream' : 'is downstream');
  return [...found.values()].sort((a, b) => Number(b.harmed) - Number(a.harmed));
}

export const aroundTopic = (scene: Scene, topic: string, harmed: Side[] = []): Affected[] =>
  around(scene, kafkaId(scene.connection.clusterId, 'topic', topic), harmed);
