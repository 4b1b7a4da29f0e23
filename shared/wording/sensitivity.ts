import type { Hop, Reader, StopKind } from '../contract/sensitivity.ts';
import { parseId } from '../ids.ts';
import { nameInStore, nounInStore } from '../store-ids.ts';
import { labelOf } from './topology.ts';

/** A dataset, a field or a reader, in a sentence. */
export function nameOf(id: string): string {
  const { kind, name = id } = parseId(id) ?? {};
  if (kind === 'group' || kind === 'role' || kind === 'team' || kind === 'environment')
    return `${kind} ${name}`;
  return `${nounInStore(id) === 'store' ? 'store ' : ''}${nameInStore(id) ?? labelOf(id)}`;
}

export const STOP_LABELS: Record<StopKind, string> = {
  masked: 'masked',
  dropped: 'dropped',
  indirect: 'only filters',
  decided: 'stops here',
};

/** As in "through orders-sink (declared)". */
export const describeStep = ({ via, grade }: Hop): string => `${via ? `through ${via.name} ` : ''}(${grade})`;

/** The logins that a reader is granted as, beside the one that it is. */
export const otherLogins = (name: string, logins: string[]): string[] =>
  logins.filter((login) => name !== login && !name.toLowerCase().endsWith(`/${login.toLowerCase()}`));

export function describeReader({ entity, reads, grantedTo }: Reader): string {
  const logins = otherLogins(entity.name, grantedTo);
  const may = logins.length > 0 ? `may read as ${logins.join(', ')}` : 'may read';
  return [reads && `reads (${reads})`, grantedTo.length > 0 && may].filter(Boolean).join('; ');
}
