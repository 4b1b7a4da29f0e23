// ACLs resolved to the topics and groups that are there.
import { EVERYONE, type Rights } from '../../../shared/contract/access.ts';
import type { Output } from '../../../shared/contract/index.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';
import { CLUSTER, topicNamed, type Authorizer, type Resource } from './authorize.ts';

const MATRIX = { topics: 150, principals: 40 };

export const visibleNames = (store: Store, { key }: Connection, kind: 'topic' | 'group'): string[] =>
  store
    .all<{ name: string }>(
      'SELECT name FROM cache_entities WHERE connection = @key AND kind = @kind ORDER BY name',
      { key, kind },
    )
    .map(({ name }) => name);

export const visibleResources = (store: Store, connection: Connection): Resource[] => [
  CLUSTER,
  ...visibleNames(store, connection, 'topic').map(topicNamed),
  ...visibleNames(store, connection, 'group').map((resourceName) => ({
    resourceType: 'GROUP',
    resourceName,
  })),
];

export const holdersOf = (authorizer: Authorizer, resource: Resource): Rights[] =>
  authorizer.principalsOn(resource).flatMap((principal) => authorizer.rights(principal, resource) ?? []);

export function matrixOf(
  authorizer: Authorizer,
  allTopics: string[],
  wanted: { topic: string; principal: string },
): Output<'access.matrix'> {
  const has = (part: string) => (name: string) => name.toLowerCase().includes(part.trim().toLowerCase());
  const holdersOn = (topic: string) =>
    authorizer
      .principalsOn(topicNamed(topic))
      .filter((each) => each === EVERYONE || has(wanted.principal)(each));
  // With a principal asked for, the topics that are closed to it would only be empty rows.
  const matching = allTopics
    .filter(has(wanted.topic))
    .filter((topic) => !wanted.principal.trim() || holdersOn(topic).length > 0);
  const internalLast = (a: string, b: string) => Number(a.startsWith('_')) - Number(b.startsWith('_'));
  const topics = matching.sort(internalLast).slice(0, MATRIX.topics);
  const named = [...new Set(topics.flatMap(holdersOn))].sort();
  const principals = named.slice(0, MATRIX.principals);
  return {
    topics,
    principals,
    cells: topics.flatMap((topic) =>
      principals.flatMap((principal) => authorizer.rights(principal, topicNamed(topic)) ?? []),
    ),
    omitted: { topics: matching.length - topics.length, principals: named.length - principals.length },
  };
}
