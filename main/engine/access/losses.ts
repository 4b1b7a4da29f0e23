// Who would lose access if one set of ACLs gave way to another.
import { aclKey, describeRight } from '../../../shared/wording/acl.ts';
import { EVERYONE, type Rule } from '../../../shared/contract/access.ts';
import type { App } from '../../../shared/contract/apps.ts';
import type { Affected } from '../../../shared/contract/changes.ts';
import { claimCovers } from '../../../shared/metadata/evidence-fields.ts';
import { formatSome, plural } from '../../../shared/format.ts';
import type { Connection } from '../clusters/connections.ts';
import { ownPrincipal } from '../clusters/principal.ts';
import type { Context } from '../context.ts';
import { atOnce } from '../timing/slices.ts';
import { Authorizer, CLUSTER, type Resource, type Right } from './authorize.ts';
import { authorizerOf } from './authorizer.ts';
import { isMet, loadConsumers, waysToMeet, type Consumer } from './needs.ts';
import { visibleResources } from './reach.ts';

type Pair = readonly [before: Authorizer, after: Authorizer];

/** Whether there is a host from which it is allowed now, and would not be. */
const shrinks = ([before, after]: Pair, principal: string, right: Right): boolean =>
  [null, ...before.namedHosts(principal, right), ...after.namedHosts(principal, right)].some(
    (host) => before.decide(principal, right, host).allowed && !after.decide(principal, right, host).allowed,
  );

function lossOf(pair: Pair, { id, name, app, principals, isGuessed, needs }: Consumer): Affected[] {
  const [before, after] = pair;
  // On an open cluster, one whose login is unknown needs no ACL today.
  const logins = principals.length > 0 || !isGuessed ? principals : [EVERYONE];
  const shrunk = needs.filter((need) =>
    waysToMeet(need, before).some((right) => logins.some((login) => shrinks(pair, login, right))),
  );
  if (shrunk.length === 0) return [];
  const lost = shrunk.filter((need) => !isMet(after, logins, need));
  const isSure = lost.length > 0 && principals.length > 0;
  const rights = formatSome((isSure ? lost : shrunk).map(describeRight));
  const how = isSure
    ? `loses ${rights}${isGuessed ? `, as ${formatSome(principals)}, to judge by its group` : ''}`
    : `may lose ${rights}, depending on its login and its host`;
  return [{ id, name, owner: app?.owner ?? null, how, harmed: true }];
}

/** Kafka does not show who writes, or who reads without a group, so a registration may not be all. */
function undeclaredLoss(
  pair: Pair,
  principal: string,
  app: App,
  needs: Right[],
  candidates: Right[],
): Affected[] {
  const isKnown = (right: Right) =>
    needs.some(
      (need) =>
        need.operation === right.operation &&
        need.resourceType === right.resourceType &&
        claimCovers(need.resourceName, right.resourceName),
    );
  const lost = candidates.filter((right) => shrinks(pair, principal, right) && !isKnown(right));
  if (lost.length === 0) return [];
  const how = `loses ${formatSome([...new Set(lost.map(describeRight))])}, which it does not declare and may use unseen`;
  return [
    {
      id: app.id,
      name: app.name,
      owner: app.owner,
      how,
      harmed: lost.some(({ operation }) => operation === 'WRITE'),
    },
  ];
}

const CONSOLE_USES: Record<string, string[]> = {
  CLUSTER: ['ALTER', 'DESCRIBE', 'DESCRIBE_CONFIGS', 'ALTER_CONFIGS'],
  TOPIC: ['READ', 'WRITE', 'DESCRIBE', 'DESCRIBE_CONFIGS', 'ALTER_CONFIGS'],
  GROUP: ['DESCRIBE', 'READ'],
};

function consoleLoss(pair: Pair, principal: string, resources: Resource[]): Affected[] {
  const lost = resources
    .flatMap((resource) =>
      (CONSOLE_USES[resource.resourceType] ?? []).map((operation) => ({ ...resource, operation })),
    )
    .filter((right) => shrinks(pair, principal, right));
  if (lost.length === 0) return [];
  return [
    {
      id: null,
      name: 'Headwater (this console)',
      owner: null,
      how: `loses ${formatSome(lost.map(describeRight))}`,
      harmed: true,
    },
  ];
}

export function lossesOf(context: Context, connection: Connection, now: Rule[], later: Rule[]) {
  const settings = authorizerOf(context, connection);
  const pair = [new Authorizer(now, settings), new Authorizer(later, settings)] as const;
  const [before, after] = pair;
  const [had, kept] = [new Set(now.map(aclKey)), new Set(later.map(aclKey))];
  const takings = [
    ...now.filter((acl) => acl.permission === 'ALLOW' && !kept.has(aclKey(acl))),
    ...later.filter((acl) => acl.permission === 'DENY' && !had.has(aclKey(acl))),
  ];
  const { consumers, appsOf } = atOnce(loadConsumers(context, connection, before));
  const resources = visibleResources(context.store, connection);
  const own = ownPrincipal(connection);
  const warnings: string[] = [];

  const losers = [...new Set(takings.map(({ principal }) => principal))];
  const strangers = losers.filter((each) => each !== own && appsOf(each).length === 0);
  if (strangers.length > 0)
    warnings.push(
      `No application claims ${formatSome(strangers)}. Kafka does not show who writes, or who reads without a group, so something unlisted may depend on this.`,
    );
  if (own === null && takings.length > 0)
    warnings.push(
      'Only the brokers know which principal this connection is. If it is one of these, Headwater loses that access too.',
    );
  if (settings.allowsEveryone !== false) {
    const premise = settings.allowsEveryone
      ? 'The brokers allow everyone where there is no ACL, so'
      : 'If the brokers allow everyone where there is no ACL,';
    const turning = (from: Authorizer, to: Authorizer) =>
      resources
        .filter((each) => from.covering(each).length === 0 && to.covering(each).length > 0)
        .map(({ resourceName }) => resourceName);
    const [closed, opened] = [turning(before, after), turning(after, before)];
    if (closed.length > 0)
      warnings.push(`${premise} this first ACL locks everyone else out of ${formatSome(closed)}.`);
    if (opened.length > 0)
      warnings.push(
        `${premise} removing the last one opens ${plural(opened.length, 'resource')} to all: ${formatSome(opened)}.`,
      );
  }

  const candidates = [
    ...takings.flatMap(({ resourceType, resourceName }) =>
      resourceType === 'TRANSACTIONAL_ID' ? { resourceType, resourceName, operation: 'WRITE' } : [],
    ),
    ...['WRITE', 'READ'].flatMap((operation) =>
      resources.flatMap((each) => (each.resourceType === 'TOPIC' ? { ...each, operation } : [])),
    ),
  ];
  const undeclared = losers.flatMap((principal) => {
    const needs = consumers.flatMap((each) => (each.principals.includes(principal) ? each.needs : []));
    return appsOf(principal).flatMap((app) => undeclaredLoss(pair, principal, app, needs, candidates));
  });

  const alter = { ...CLUSTER, operation: 'ALTER' };
  // Whoever it is, what everyone loses it loses.
  const self = own ?? EVERYONE;
  return {
    affected: [
      ...consoleLoss(pair, self, resources),
      ...consumers.flatMap((each) => lossOf(pair, each)),
      ...undeclared,
    ],
    warnings,
    locksOut: own !== null && before.may(own, alter) && !after.may(own, alter),
  };
}
