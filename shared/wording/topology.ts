import type { Contact } from '../contract/apps.ts';
import type { FieldFlow } from '../contract/flows.ts';
import type { TopologyNode } from '../contract/topology.ts';
import { formatCompact, plural } from '../format.ts';
import { parseId } from '../ids.ts';
import { nounInStore, readableName, readablePath, storePlaceOf } from '../store-ids.ts';

const QUALITY_CAPTIONS = {
  breach: '✕ quality',
  ok: '✓ quality',
  stale: 'quality stale',
  unknown: 'quality unknown',
  unchecked: 'unchecked',
};

const INCIDENT_CAPTIONS = { here: 'incident', upstream: 'incident upstream', possible: 'incident upstream?' };

/** A table or an index goes without its store, which the caption gives. */
export function nodeLabel({ id, name }: Pick<TopologyNode, 'id' | 'name'>): string {
  const place = storePlaceOf(id);
  return place?.label
    ? place.label + (place.path === null ? '' : `#${readablePath(place.path)}`)
    : readableName({ id, name });
}

/** The line under a node's name. */
export function nodeCaption({
  id,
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
  quality,
  incident,
  holds,
  mayHold,
  leaks,
  datasetType,
}: TopologyNode): string {
  const store = storePlaceOf(id)?.store;
  return [
    kind === 'bundle'
      ? plural(members, 'node')
      : store
        ? `${datasetType?.replace('-', ' ') ?? nounInStore(id)} in ${store}`
        : kind,
    change,
    incident && INCIDENT_CAPTIONS[incident],
    health === 'degraded' && health,
    lag && `${lagInOffsets ? 'offset lag' : 'lag'} ${formatCompact(lag)}`,
    quality && QUALITY_CAPTIONS[quality],
    leaks > 0 && plural(leaks, 'leak'),
    [...new Set([...holds, ...(sensitivity?.split(', ') ?? []), ...mayHold.map((tag) => `${tag}?`)])].join(
      ', ',
    ),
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
  `${readablePath(from.replace(/^.*#/, ''))} → ${readablePath(to.replace(/^.*#/, ''))}${masked ? ' (masked)' : ''}`;

export const describeContact = (contact: Contact | null): string =>
  [contact?.chat, contact?.mail, contact?.onCall].filter(Boolean).join(', ');
