// Reasons to think that a grant is in use, though no application declares it. No fix deletes such a grant.
import { describeResource } from '../../../../shared/wording/acl.ts';
import type { Rule } from '../../../../shared/contract/access.ts';
import { formatSome } from '../../../../shared/format.ts';
import { speaksOf } from '../authorize.ts';
import type { Need } from '../needs.ts';
import type { AuditScene, Found } from './scene.ts';

/** Of all of one principal's grants: a hidden group hides its reading of visible topics too. */
export function blindSpot(scene: AuditScene, acls: Rule[]): string | null {
  const hidden = new Set(acls.filter(scene.isHidden).map(describeResource));
  return hidden.size > 0
    ? `This login may not see ${formatSome([...hidden])}, so it cannot tell what is in use.`
    : null;
}

/** For a principal that no application claims, by all of its grants. */
export function signOfUse(scene: AuditScene, principal: string, acls: Rule[]): string | null {
  const users = scene.usersOf(principal);
  if (users.some(({ isGuessed }) => !isGuessed)) return 'A log shows it in use.';
  if (acls.some((acl) => acl.resourceType === 'CLUSTER' && speaksOf(acl, 'CLUSTER_ACTION')))
    return 'It may act as a broker, so the cluster itself may depend on it.';
  if (users.length > 0)
    return `It may be the login of ${formatSome(users.map(({ name }) => name))}, whose group it may use.`;
  const writable = acls
    .flatMap((acl) => (speaksOf(acl, 'WRITE') ? scene.topicsUnder(acl) : []))
    .filter((topic) => scene.topics.get(topic)?.records !== 0);
  return writable.length > 0 ? `It may be what writes to ${formatSome([...new Set(writable)])}.` : null;
}

/** A writer stops dead without its transactional id, and few registrations name one. */
const mayHoldTransactions = (acl: Rule, needs: Need[]): boolean =>
  acl.resourceType === 'TRANSACTIONAL_ID' &&
  needs.some(({ operation }) => operation === 'WRITE') &&
  !needs.some(({ resourceType }) => resourceType === 'TRANSACTIONAL_ID');

/** Leaves the advice alone as the fix, where deleting could stop something that works. */
export function withheld(found: Found, needs: Need[], blind: string | null, sign: string | null): Found {
  const { kind, text, fix } = found;
  if (!fix.remove?.length) return found;
  if (blind)
    return {
      ...found,
      text: `${text} ${blind}`,
      fix: { advice: 'Audit it with a login that may describe every topic and group.' },
    };
  if (sign && kind === 'wildcard') return { ...found, text: `${text} ${sign}`, fix: { advice: fix.advice } };
  const remove = fix.remove.filter((acl) => !mayHoldTransactions(acl, needs));
  return remove.length === fix.remove.length
    ? found
    : {
        ...found,
        fix: {
          ...fix,
          remove,
          advice: `${fix.advice} It may write in transactions, so that grant stays: register its transactional id, or delete it yourself.`,
        },
      };
}
