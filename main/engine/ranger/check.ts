import { describeResource } from '../../../shared/wording/acl.ts';
import type { Verdict } from '../../../shared/contract/access.ts';
import { formatSome } from '../../../shared/format.ts';
import { describePolicy } from '../../../shared/wording/ranger.ts';
import { CLUSTER, type Right } from '../access/authorize.ts';
import type { RangerAuthorizer } from './authorizer.ts';
import type { Answer } from './policy/combine.ts';
import { doubtsOf } from './policy/truth.ts';
import { ACCESS_TYPES } from './policy/vocabulary.ts';

interface Question extends Right {
  principal: string;
  host: string | null;
  groups?: string[] | undefined;
}

const wordFor = (allowed: boolean) => (allowed ? 'allowed' : 'denied');

/** Kafka lets whoever may CREATE on the cluster create any topic, and asks about the topic only otherwise. */
function withCluster(right: Right, ask: (right: Right) => Answer): Answer {
  const own = ask(right);
  if (right.operation !== 'CREATE' || right.resourceType === 'CLUSTER') return own;
  const onCluster = ask({ ...CLUSTER, operation: 'CREATE' });
  if (onCluster.allowed === true) return onCluster;
  if (own.allowed === true || onCluster.allowed === false) return own;
  return {
    allowed: doubtsOf(own.allowed, onCluster.allowed),
    deciding: [],
    others: [...own.deciding, ...own.others, ...onCluster.others],
  };
}

function unknownInWords({ allowed, deciding: [policy] }: Answer): string {
  const opening = "Ranger's answer cannot be worked out from here.";
  if (typeof allowed !== 'boolean') return opening;
  const why = policy
    ? `by ${describePolicy(policy.ref)}`
    : allowed
      ? 'as a super user'
      : 'since no policy allows it';
  return `${opening} By the policies, tags and groups that Ranger has shown, it would be ${wordFor(allowed)}, ${why}.`;
}

export function checkByRanger(
  authorizer: RangerAuthorizer,
  { principal, host, groups, ...right }: Question,
): Pick<Verdict, 'allowed' | 'reason' | 'text' | 'policy' | 'otherPolicies' | 'unseen'> {
  const from = (address: string | null) =>
    withCluster(right, (each) => authorizer.answer(principal, each, address, groups));
  const { allowed, deciding, others } = from(host);
  const [policy = null, ...otherPolicies] = [
    deciding[0]?.ref,
    ...[...deciding.slice(1), ...others].map(({ ref }) => ref),
  ];
  const named = { policy, otherPolicies: otherPolicies.filter((each) => each !== undefined) };
  if (typeof allowed !== 'boolean') {
    const listed = withCluster(right, (each) => authorizer.listedAnswer(principal, each, host));
    const text = unknownInWords(groups ? { ...listed, allowed } : listed);
    return { ...named, allowed: null, reason: 'unknown', text, unseen: allowed };
  }
  if (allowed && !policy)
    return {
      ...named,
      allowed,
      reason: 'super-user',
      text: `${principal} is a super user of Ranger's service.`,
      unseen: [],
    };

  const ranges = [right, CLUSTER].flatMap((each) => authorizer.namedHosts(principal, each));
  const turning =
    host === null ? [...new Set(ranges)].filter((range) => from(range).allowed !== allowed) : [];
  const unseen = [
    turning.length > 0 &&
      `It depends on the host: from ${formatSome(turning)} it may be ${wordFor(!allowed)}.`,
    !allowed &&
      "A super user in the brokers' own ranger-kafka-security.xml is allowed whatever the policies say.",
  ].filter((doubt) => doubt !== false);
  const text = policy
    ? `Ranger's ${describePolicy(policy)} ${allowed ? 'allows' : 'denies'} it.`
    : ACCESS_TYPES[right.operation]
      ? `No policy of Ranger's on ${describeResource(right)} allows it.`
      : `Ranger has no access type for ${right.operation}, and denies it to all.`;
  return { ...named, allowed, reason: !policy ? 'no-match' : allowed ? 'allow' : 'deny', text, unseen };
}
