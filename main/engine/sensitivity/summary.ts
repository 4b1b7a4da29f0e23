// What the graph and Home show of sensitivity. Both are read from the kept scene.
import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { plural } from '../../../shared/format.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { holdingsByDataset, isCertain } from './datasets.ts';
import { describeLeak } from './describe-leak.ts';
import { leaksOf, type Found } from './leaks.ts';
import { joinId } from './paths.ts';
import { loadScene, perScene, sensitiveTags } from './scene.ts';

export interface NodeSensitivity {
  /** The sensitive tags that it certainly holds, its own or inherited. */
  tags: string[];
  possibleTags: string[];
  /** The open, certain leaks of which it is the destination. */
  leaks: number;
}

const isPressing = ({ certainty, accepted }: Found) => certainty === 'certain' && !accepted;

const nodesOf = perScene((scene) => {
  const nodes = new Map<string, NodeSensitivity>();
  const nodeAt = (id: string) =>
    nodes.get(id) ?? (nodes.set(id, { tags: [], possibleTags: [], leaks: 0 }).get(id) as NodeSensitivity);
  for (const [dataset, holdings] of holdingsByDataset(sensitiveTags(scene))) {
    for (const holding of holdings) {
      const { name } = holding.tag;
      nodeAt(dataset)[isCertain(holding) ? 'tags' : 'possibleTags'].push(name);
      for (const carrier of holding.carriers.filter(({ path }) => path))
        nodeAt(joinId(carrier))[carrier.certain ? 'tags' : 'possibleTags'].push(name);
    }
  }
  for (const { destination } of leaksOf(scene).filter(isPressing)) nodeAt(destination).leaks += 1;
  return nodes;
});

/** By the id of a dataset, a field or a reader. Others have no entry. */
export const sensitivityByNode = (
  context: Context,
  connections: Connection[],
): Map<string, NodeSensitivity> => nodesOf(loadScene(context, connections));

/** The gravest open, certain leak that ends on a connection, with a count of the others. */
export function leakAttention(context: Context, connection: Connection): Attention[] {
  const scene = loadScene(context, [connection]);
  const [first, ...others] = leaksOf(scene).filter(
    (leak) => isPressing(leak) && leak.cluster === connection.name,
  );
  if (!first) return [];
  const { id, cluster, kind, title, text, owner } = describeLeak(scene, first);
  return [
    {
      cluster,
      severity: kind === 'environment' ? 'critical' : 'warning',
      title,
      text: others.length > 0 ? `${text} Also open: ${plural(others.length, 'other certain leak')}.` : text,
      owner,
      about: { kind: 'leaks', name: id },
    },
  ];
}
