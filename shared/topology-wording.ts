import type { Contact } from './contract/apps.ts';
import type { FieldFlow } from './contract/flows.ts';
import type { TopologyNode } from './contract/topology.ts';
import { formatCompact, plural } from './format.ts';
import { parseId } from './ids.ts';

/** The line under a node's name. */
export function nodeCaption({
  kind,
  members,
  owner,
  name,
  health,
  lag,
  lagInOffsets,
  sensitivity,
  change,
  visible,
  possible,
}: TopologyNode): string {
  return [
    kind === 'bundle' ? plural(members, 'node') : kind,
    change,
    health === 'degraded' && health,
    lag && `${lagInOffsets ? 'offset lag' : 'lag'} ${formatCompact(lag)}`,
    sensitivity,
    !visible && 'not visible',
    possible && 'possible',
    owner !== name && owner,
  ]
    .filter(Boolean)
    .join(' · ');
}

export const shortened = (text: string, length: number): string => {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join('')}…` : text;
};

/** A topic or an actor by its name, and anything else by its id. */
export function labelOf(id: string): string {
  const { kind, name = id, clusterId } = parseId(id) ?? {};
  return clusterId || kind === 'app' ? name : `${id.slice(0, id.indexOf(':'))}://${name}`;
}

export const describeFieldFlow = ({ from, to, masked }: FieldFlow): string =>
  `${from.replace(/^.*#/, '')} → ${to.replace(/^.*#/, '')}${masked ? ' (masked)' : ''}`;

export const describeContact = (contact: Contact | null): string =>
  [contact?.chat, contact?.mail, contact?.onCall].filter(Boolean).join(', ');
