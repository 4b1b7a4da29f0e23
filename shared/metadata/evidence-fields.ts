import { canonicalId, parseId } from '../ids.ts';

/** What an application can call its own. A name that ends in `*` is a prefix. */
export const CLAIM_KINDS = ['clientId', 'transactionalId', 'group', 'principal'] as const;
export type ClaimKind = (typeof CLAIM_KINDS)[number];

export const claimField = (kind: ClaimKind, name: string): string => `${kind}:${name}`;

export function claimOf(field: string): { kind: ClaimKind; name: string } | null {
  const kind = CLAIM_KINDS.find((each) => field.startsWith(`${each}:`));
  return kind ? { kind, name: field.slice(kind.length + 1) } : null;
}

export const claimCovers = (claim: string, name: string): boolean =>
  claim.endsWith('*') ? name.startsWith(claim.slice(0, -1)) : name === claim;

/** An application, a group or a principal `reads` and `writes`. A dataset or a field `feeds` another. */
export type Relation = 'reads' | 'writes' | 'feeds';

export const edgeField = (relation: Relation, target: string): string => `edge:${relation}:${target}`;

export const isActor = (id: string): boolean =>
  ['app', 'group', 'principal'].includes(parseId(id)?.kind ?? '');

/** The edge that a field stands for, pointing the way the data flows. Null if it is none. */
export function edgeOf(
  subject: string,
  field: string,
): { from: string; to: string; relation: string } | null {
  const [, relation, written] = /^edge:([^:]+):(.+)$/s.exec(field) ?? [];
  const target = written && canonicalId(written);
  if (!relation || !target) return null;
  return relation === 'reads' && isActor(subject)
    ? { from: target, to: subject, relation }
    : { from: subject, to: target, relation };
}
