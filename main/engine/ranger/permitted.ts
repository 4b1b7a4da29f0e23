import { EVERYONE } from '../../../shared/contract/access.ts';
import { isWildcard, speaksOf, topicNamed } from '../access/authorize.ts';
import type { Permitted } from '../producers/attribution/scene.ts';
import type { RangerAuthorizer } from './authorizer.ts';
import { trustsGroups, unreadParts } from './status.ts';

/** Whom Ranger lets write. Null unless all of them are known, since a short list would point at the wrong one. */
export function permittedByRanger(authorizer: RangerAuthorizer, topic: string): Permitted | null {
  const { ranger, exceptions } = authorizer;
  if (!ranger.readAt || unreadParts(ranger).length > 0) return null;
  const right = { ...topicNamed(topic), operation: 'WRITE' };
  const writers = authorizer.principalsOn(right).filter((each) => authorizer.may(each, right));
  const users = writers.filter((each) => each.startsWith('User:') && !exceptions.superUsers.includes(each));
  const narrow = new Set(
    authorizer
      .covering(right)
      .filter((grant) => speaksOf(grant, 'WRITE') && !isWildcard(grant))
      .flatMap(({ principal }) => authorizer.membersOf(principal)),
  );
  return {
    by: "Ranger's policies",
    everyone:
      users.includes(EVERYONE) ||
      (!trustsGroups(ranger) && writers.some((each) => !each.startsWith('User:'))),
    principals: users
      .filter((name) => name !== EVERYONE)
      .map((name) => ({ name, everywhere: !narrow.has(name) })),
    readAt: ranger.readAt,
  };
}
