// What approving a policy now would change.
import { diffLines } from 'diff';
import type { PolicyDetail } from '../contract/policies.ts';

export interface Line {
  sign: '+' | '-' | ' ';
  text: string;
}

/** The team's text against the approved one. With no approval, the text as it is. */
export const textDifference = ({ text, approval }: PolicyDetail): Line[] =>
  diffLines(approval?.text ?? text ?? '', text ?? '').flatMap(({ added, removed, value }) =>
    value
      .replace(/\n$/, '')
      .split('\n')
      .map((line): Line => ({ sign: added ? '+' : removed ? '-' : ' ', text: line })),
  );

/** The entities that would be pinned, those that are new first. */
export function scopeDifference({ offer, approval, entities }: PolicyDetail): Line[] {
  const covered = new Set([
    ...(approval?.scope.entities ?? []),
    ...entities.flatMap(({ id, tagged, state }) => (approval && tagged && state !== 'outside' ? id : [])),
  ]);
  return (offer?.entities ?? [])
    .map(({ id, name }): Line => ({ sign: covered.has(id) ? ' ' : '+', text: name }))
    .sort((a, b) => Number(b.sign === '+') - Number(a.sign === '+'));
}
