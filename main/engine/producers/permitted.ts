import { EVERYONE, type Rule } from '../../../shared/contract/access.ts';
import type { Permitted } from './attribution/scene.ts';

/** From the ACLs that cover a topic. A denial for one host leaves the principal able to write from another. */
export function permittedBy(covering: Rule[], readAt: string): Permitted {
  const onWriting = covering.filter(({ operation }) => operation === 'WRITE' || operation === 'ALL');
  const denials = onWriting.filter(({ permission }) => permission === 'DENY');
  const allows = onWriting.filter(
    ({ permission, principal, host }) =>
      permission === 'ALLOW' &&
      !denials.some(
        (denial) => [EVERYONE, principal].includes(denial.principal) && ['*', host].includes(denial.host),
      ),
  );
  const byPrincipal = Map.groupBy(allows, ({ principal }) => principal);
  return {
    everyone: byPrincipal.delete(EVERYONE),
    principals: [...byPrincipal].map(([name, own]) => ({
      name,
      everywhere: own.every(
        ({ patternType, resourceName }) => patternType === 'LITERAL' && resourceName === '*',
      ),
    })),
    readAt,
  };
}
