import type { AccessFinding, Rule } from '../../../../shared/contract/access.ts';
import type { App } from '../../../../shared/contract/apps.ts';
import { formatDuration } from '../../../../shared/format.ts';
import type { Connection } from '../../clusters/connections.ts';
import { ownPrincipal } from '../../clusters/principal.ts';
import type { Context } from '../../context.ts';
import { topicUses, type TopicUse } from '../../discovery/use.ts';
import { allMarks } from '../../masking/marks.ts';
import type { Sliced } from '../../timing/slices.ts';
import { covers, topicNamed, type Authorizer } from '../authorize.ts';
import { loadAuthorizer } from '../authorizer.ts';
import { loadConsumers, type Consumer } from '../needs.ts';

/** All that the audit's rules look at. */
export interface AuditScene {
  authorizer: Authorizer;
  consumers: Consumer[];
  /** Those that log in as a principal, or may. */
  usersOf(principal: string): Consumer[];
  appsOf(principal: string): App[];
  topics: Map<string, TopicUse>;
  /** The visible topics that an ACL covers. */
  topicsUnder(acl: Rule): string[];
  /** Whether this login may not see all that an ACL covers, and so cannot tell if it is in use. */
  isHidden(acl: Rule): boolean;
  /** Why, by topic. */
  sensitive: Map<string, string[]>;
  ownPrincipal: string | null;
  /** Something other than the ACLs may grant access. */
  doubts: string[];
  watchedSince: string | null;
  /** As in "3 h". */
  watchedFor: string;
}

/** A finding before it has an id and an owner. `about` tells it from others of its kind. */
export type Found = Pick<AccessFinding, 'kind' | 'severity' | 'title' | 'text'> &
  Partial<Pick<AccessFinding, 'principal' | 'topic' | 'acls' | 'policies'>> & {
    app?: App | null | undefined;
    fix: Pick<AccessFinding['fix'], 'advice'> & Partial<AccessFinding['fix']>;
    about: string[];
  };

export function* loadScene(context: Context, connection: Connection): Sliced<AuditScene> {
  const { authorizer, doubts } = loadAuthorizer(context, connection);
  yield;
  const { consumers, appsOf } = yield* loadConsumers(context, connection, authorizer);
  const topics = new Map(topicUses(context.store, connection).map((topic) => [topic.name, topic]));
  const under = new Map<Rule, string[]>();
  for (const topic of topics.keys()) {
    yield;
    for (const acl of authorizer.covering(topicNamed(topic)))
      if (!under.get(acl)?.push(topic)) under.set(acl, [topic]);
  }
  const users = Map.groupBy(
    consumers.flatMap((consumer) => consumer.principals.map((principal) => ({ principal, consumer }))),
    ({ principal }) => principal,
  );
  yield;
  const marks = Map.groupBy(
    allMarks(context.store, connection).filter(({ topic, withdrawn }) => !withdrawn && topics.has(topic)),
    ({ topic }) => topic,
  );
  const own = ownPrincipal(connection);
  const unread = context.store.all<{ name: string }>(
    "SELECT name FROM cache_groups g JOIN cache_entities e ON e.id = g.entity WHERE connection = @key AND kind = 'group' AND problem NOT NULL",
    { key: connection.key },
  );
  function isHidden(acl: Rule): boolean {
    const { resourceType, resourceName, patternType } = acl;
    if (patternType === 'MATCH' && resourceType === 'TOPIC') return false;
    if (resourceType === 'GROUP')
      return unread.some(({ name }) => covers(acl, { resourceType, resourceName: name }));
    if (resourceType !== 'TOPIC' || (patternType === 'LITERAL' && topics.has(resourceName))) return false;
    return own === null
      ? !under.has(acl)
      : !authorizer.may(own, { ...topicNamed(resourceName), operation: 'DESCRIBE' });
  }
  const [watchedSince = null] = [...new Set([...topics.values()].map(({ since }) => since))]
    .filter(Boolean)
    .sort();
  const watchedMs = watchedSince === null ? 0 : Date.parse(context.now()) - Date.parse(watchedSince);
  return {
    authorizer,
    consumers,
    appsOf: (principal) => [...new Set(authorizer.membersOf(principal).flatMap(appsOf))],
    topics,
    isHidden,
    watchedSince,
    usersOf: (principal) => [
      ...new Set(
        authorizer
          .membersOf(principal)
          .flatMap((each) => users.get(each)?.map(({ consumer }) => consumer) ?? []),
      ),
    ],
    topicsUnder: (acl) => under.get(acl) ?? [],
    sensitive: new Map(
      [...marks].map(([topic, own]) => [topic, [...new Set(own.map(({ reason }) => reason))]]),
    ),
    ownPrincipal: own,
    doubts,
    watchedFor: watchedMs < 60_000 ? 'less than a minute' : formatDuration(watchedMs - (watchedMs % 60_000)),
  };
}
