// The rights that applications need on one cluster, from the catalog and the lineage.
import type { App } from '../../../shared/contract/apps.ts';
import type { Edge } from '../../../shared/contract/lineage.ts';
import { claimCovers } from '../../../shared/metadata/evidence-fields.ts';
import { parseId } from '../../../shared/ids.ts';
import { claimIndex, soleApp } from '../apps/claims.ts';
import type { Connection } from '../clusters/connections.ts';
import { ownPrincipal } from '../clusters/principal.ts';
import type { Context } from '../context.ts';
import { loadLandscape } from '../lineage/landscape.ts';
import { mapSliced } from '../timing/slices.ts';
import type { Authorizer, Right } from './authorize.ts';
import { visibleNames } from './reach.ts';

/** A name that ends in `*` stands for some name with that prefix. */
export interface Need extends Right {
  declared: boolean;
  /** Kafka or a log shows it in use. */
  seen: boolean;
}

/** An application, or a group or a principal that none claims. */
export interface Consumer {
  id: string;
  name: string;
  app: App | null;
  /** It logs in as one of these. */
  principals: string[];
  /** Nobody said so: they are those whom the ACLs let use its group. */
  isGuessed: boolean;
  needs: Need[];
}

export const isPrefixNeed = ({ resourceType, resourceName }: Right): boolean =>
  resourceType !== 'TOPIC' && resourceName.endsWith('*');

/** The rights of which any one meets a need. */
export function waysToMeet(need: Right, authorizer: Authorizer): Right[] {
  if (!isPrefixNeed(need)) return [need];
  const start = { ...need, resourceName: need.resourceName.slice(0, -1) };
  return [start, ...authorizer.namesUnder(start).map((resourceName) => ({ ...need, resourceName }))];
}

export const isMet = (authorizer: Authorizer, principals: string[], need: Right): boolean =>
  waysToMeet(need, authorizer).some((right) =>
    principals.some((principal) => authorizer.may(principal, right)),
  );

function topicNeed(
  { from, to, relation, evidence }: Edge,
  clusterId: string | null,
): { actor: string; need: Need | null } | null {
  const [actor, dataset] = relation === 'writes' ? [from, to] : [to, from];
  const place = parseId(dataset);
  // That an ACL permits something cannot be the reason to keep the ACL.
  const grades = evidence.flatMap(({ current, grade }) => (current && grade !== 'permitted' ? grade : []));
  if (place?.kind !== 'topic' || grades.length === 0) return null;
  if (place.clusterId !== clusterId) return { actor, need: null };
  const need = {
    operation: relation === 'writes' ? 'WRITE' : 'READ',
    resourceType: 'TOPIC',
    resourceName: place.name,
  };
  const isSeen = evidence.some(
    ({ current, grade, source }) => current && (grade === 'observed' || source === 'producers'),
  );
  const isDeclared = evidence.some(
    ({ current, grade, source }) => current && grade === 'declared' && source !== 'producers',
  );
  return { actor, need: { ...need, declared: isDeclared, seen: isSeen } };
}

const groupNeed = (resourceName: string, declared: boolean, seen: boolean): Need => ({
  operation: 'READ',
  resourceType: 'GROUP',
  resourceName,
  declared,
  seen,
});

/** Claims name no cluster, so one that nothing here bears out counts only for an application that uses no other. */
function claimNeeds(app: App, topics: Need[], groups: string[], isElsewhereToo: boolean): Need[] {
  const claimed = (kind: string, operation: string) =>
    isElsewhereToo || !topics.some((need) => need.operation === operation)
      ? []
      : app.claims
          .filter((claim) => claim.kind === kind && claim.grade !== 'inferred')
          .map(({ name }) => name);
  return [
    ...groups.map((name) => groupNeed(name, true, true)),
    ...claimed('group', 'READ').flatMap((name) =>
      groups.some((group) => claimCovers(name, group)) ? [] : groupNeed(name, true, false),
    ),
    ...claimed('transactionalId', 'WRITE').map((resourceName) => ({
      operation: 'WRITE',
      resourceType: 'TRANSACTIONAL_ID',
      resourceName,
      declared: true,
      seen: false,
    })),
  ];
}

export function* loadConsumers(context: Context, connection: Connection, authorizer: Authorizer) {
  const { uses, apps } = loadLandscape(context, [connection]);
  yield;
  const claimants = claimIndex([...apps.values()]);
  const granted = [...new Set(authorizer.acls.map(({ principal }) => principal))];
  const named = [...new Set(granted.flatMap((each) => authorizer.membersOf(each)))];
  const own = ownPrincipal(connection);
  const appsOf = (principal: string): App[] => claimants('principal', principal).map(({ app }) => app);
  const groupsOf = Map.groupBy(
    visibleNames(context.store, connection, 'group'),
    (name) => soleApp(claimants('group', name))?.id,
  );
  const byActor = Map.groupBy(
    (yield* mapSliced(uses, (edge) => topicNeed(edge, connection.clusterId) ?? [])).flat(),
    ({ actor }) => actor,
  );

  const consumers = yield* mapSliced(byActor, ([id, found]): Consumer | [] => {
    const { kind, name = id } = parseId(id) ?? {};
    const topics = found.flatMap(({ need }) => need ?? []);
    if (topics.length === 0) return [];
    if (kind === 'principal')
      return { id, name, app: null, principals: [name], isGuessed: false, needs: topics };
    const app = apps.get(id) ?? null;
    const groups = app ? (groupsOf.get(id) ?? []) : [name];
    const needs = [
      ...topics,
      ...(app
        ? claimNeeds(app, topics, groups, topics.length < found.length)
        : [groupNeed(name, false, true)]),
    ];
    const claims = app?.claims.filter((claim) => claim.kind === 'principal') ?? [];
    if (claims.length > 0) {
      const principals = claims.flatMap((claim) =>
        claim.name.endsWith('*') ? named.filter((each) => claimCovers(claim.name, each)) : claim.name,
      );
      return { id, name, app, principals, isGuessed: false, needs };
    }
    const joiners = groups.flatMap((group) => {
      const right = groupNeed(group, false, true);
      return authorizer
        .principalsOn(right)
        .filter((principal) => principal !== own && authorizer.may(principal, right));
    });
    return { id, name, app, principals: [...new Set(joiners)], isGuessed: true, needs };
  });
  return { consumers: consumers.flat(), appsOf };
}
