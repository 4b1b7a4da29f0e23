import { describeAcl, describeResource } from '../../../shared/wording/acl.ts';
import { OPERATIONS_ON, type Verdict } from '../../../shared/contract/access.ts';
import { formatSome } from '../../../shared/format.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { RangerAuthorizer } from '../ranger/authorizer.ts';
import { checkByRanger } from '../ranger/check.ts';
import { savedRanger } from '../ranger/saved.ts';
import { CLUSTER, type Authorizer, type Decision, type Right } from './authorize.ts';
import { loadAuthorizer, platformDoubts } from './authorizer.ts';
import { javaAddress, rangeHolds } from './hosts.ts';

function inWords({ reason, acl }: Decision, principal: string, right: Right): string {
  if (acl)
    return `This ACL decides: ${describeAcl(acl)}.${reason === 'deny' ? ' A denial beats any allow.' : ''}`;
  if (reason === 'super-user')
    return `${principal} is a super user, as the brokers show by what they let this connection do.`;
  if (reason === 'no-match') return `No ACL on ${describeResource(right)} allows it.`;
  return `No ACL covers ${describeResource(right)}, and ${reason === 'open' ? 'the brokers then allow everyone' : 'by default Kafka then denies'}.`;
}

function hostDoubts(
  authorizer: Authorizer,
  principal: string,
  right: Right,
  host: string | null,
  { allowed }: Decision,
): string[] {
  const turning = authorizer
    .namedHosts(principal, right)
    .filter((each) => authorizer.decide(principal, right, each).allowed !== allowed);
  const other = allowed ? 'denied' : 'allowed';
  if (host === null)
    return turning.length > 0 ? [`It depends on the host: from ${formatSome(turning)} it is ${other}.`] : [];
  return turning
    .filter((range) => rangeHolds(range, host))
    .map(
      (range) =>
        `An ACL names the range ${range}. A broker that matches ranges would have it ${other}; those up to Kafka 4.3 do not.`,
    );
}

/** Kafka compares principals as text, so one that is nearly right matches nobody. */
export function assertSpelling(principal: string): void {
  const meant = principal.replace(/^user:\s*/i, 'User:');
  if (meant !== principal)
    fail('bad-input', `To Kafka, ${principal} is not ${meant}, and nobody logs in as it.`, `Write ${meant}.`);
}

export function checkAccess(
  context: Context,
  connection: Connection,
  asked: Right & { principal: string; host?: string | undefined; groups?: string[] | undefined },
): Verdict {
  const { principal, operation, resourceType, resourceName } = asked;
  const right = { operation, resourceType, resourceName };
  const operations: readonly string[] = OPERATIONS_ON[resourceType as keyof typeof OPERATIONS_ON];
  if (!operations.includes(operation))
    fail(
      'bad-input',
      `Kafka never checks ${operation} on ${describeResource(right)}.`,
      `Use one of: ${operations.join(', ')}.`,
    );
  assertSpelling(principal);
  const host = asked.host && asked.host !== '*' ? javaAddress(asked.host) : null;
  const question = { cluster: connection.name, principal, ...right, host };
  const [part] = readParts(context.store, connection.key, ['acls']);
  if (part?.problem?.code === 'acls-off' && !savedRanger(context, connection)?.options.decides) {
    const text = 'This cluster has no authorizer, so anyone who can connect may do anything.';
    const unseen = platformDoubts(connection, { className: null });
    return {
      ...question,
      allowed: true,
      reason: 'no-authorizer',
      text,
      acl: null,
      also: [],
      unseen,
      readAt: null,
    };
  }

  const { authorizer, settings, readAt, doubts } = loadAuthorizer(context, connection);
  if (authorizer instanceof RangerAuthorizer) {
    const answer = checkByRanger(authorizer, { principal, ...right, host, groups: asked.groups });
    return { ...question, ...answer, acl: null, also: [], unseen: [...answer.unseen, ...doubts], readAt };
  }
  // Kafka lets whoever may CREATE on the cluster create any topic, and does not look at the topic's ACLs then.
  const onCluster = operation === 'CREATE' && authorizer.decide(principal, { ...CLUSTER, operation }, host);
  const [decision, decidedOn] =
    onCluster && onCluster.allowed
      ? [onCluster, { ...CLUSTER, operation }]
      : [authorizer.decide(principal, right, host), right];
  const unseen = [...hostDoubts(authorizer, principal, right, host, decision), ...doubts];
  const mayBeOpen =
    decision.reason === 'no-acl' || (!decision.allowed && onCluster && onCluster.reason === 'no-acl');
  if (mayBeOpen && settings.allowsEveryone === null)
    unseen.push(
      'If the brokers set allow.everyone.if.no.acl.found to true, it is allowed. They do not show its value.',
    );
  if (!decision.allowed && settings.hasSuperUsers !== false)
    unseen.push('A super user is allowed whatever the ACLs say, and the brokers do not show who those are.');
  return { ...question, ...decision, text: inWords(decision, principal, decidedOn), unseen, readAt };
}
