// The access audit on a cluster that Ranger guards: its fixes are changes to policies, which Headwater does not make.
import { describeRight } from '../../../shared/wording/acl.ts';
import type { Rule } from '../../../shared/contract/access.ts';
import type { PolicyRef } from '../../../shared/contract/ranger.ts';
import { formatSome } from '../../../shared/format.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { describePolicies } from '../../../shared/wording/ranger.ts';
import type { Found } from '../access/audit/scene.ts';
import { topicNamed, type Right } from '../access/authorize.ts';
import type { Consumer } from '../access/needs.ts';
import type { RangerAuthorizer } from './authorizer.ts';
import type { RangerGrant } from './grants.ts';
import { doubtsOf } from './policy/truth.ts';
import { trustsGroups } from './status.ts';

const distinct = (policies: PolicyRef[]) => uniqueBy(policies, (each) => each.id);
const policiesOf = (acls: Rule[]) => distinct(acls.map((acl) => (acl as RangerGrant).policy));

/** One that names the resource outright, so that a grant there gives no more than is needed. */
const ownPolicies = (authorizer: RangerAuthorizer, need: Right): PolicyRef[] =>
  authorizer
    .policiesOn(need)
    .filter(({ ref, resources }) => {
      const values = resources.flatMap((each) => Object.values(each)).flatMap((pattern) => pattern.values);
      return ref.kind === 'resource' && values.join().toLowerCase() === need.resourceName.toLowerCase();
    })
    .map(({ ref }) => ref);

export function missingByRanger(
  authorizer: RangerAuthorizer,
  { app, principals }: Consumer,
  lacking: Right[],
  general: string[],
): Found {
  const [principal = ''] = principals;
  const doubts = doubtsOf(
    general,
    ...lacking.flatMap((need) => principals.map((each) => authorizer.answer(each, need, null).allowed)),
  );
  const denials = distinct(
    lacking.flatMap((need) => authorizer.listedAnswer(principal, need, null).deciding.map(({ ref }) => ref)),
  );
  const homes = lacking.map((need) => ownPolicies(authorizer, need));
  const policies = denials.length > 0 ? denials : distinct(homes.flat());
  const rest = homes.some((own) => own.length === 0) ? ', and make a policy for the rest' : '';
  return {
    kind: 'missing',
    principal,
    app,
    policies,
    about: lacking.map(describeRight),
    severity: doubts.length > 0 ? 'warning' : 'critical',
    title: `${app?.name} ${doubts.length > 0 ? 'may lack' : 'lacks'} rights that it needs`,
    text: [
      `As ${formatSome(principals)}, Ranger is not seen to give it ${formatSome(lacking.map(describeRight))}.`,
      ...(denials.length > 0 ? [`It is barred by ${describePolicies(denials)}.`] : []),
      ...doubts.slice(0, 2),
    ].join(' '),
    fix: {
      advice:
        denials.length > 0
          ? `Find out why ${describePolicies(denials)} denies it before you change that in Ranger. An allow would not help.`
          : policies.length > 0
            ? `In Ranger, add it to ${describePolicies(policies)}${rest}.`
            : 'In Ranger, make a policy that grants them.',
    },
  };
}

const CHANGES: Record<Found['kind'], string> = {
  missing: 'grant them in',
  unused: 'take it out of',
  gone: 'take the names of those topics out of',
  undeclared: 'cut its rights down to what it declares in',
  wildcard: 'narrow',
  sensitive: 'take those who need no access out of',
};

/** The readers of a sensitive topic are its `about`. */
function readersInDoubt(authorizer: RangerAuthorizer, { topic, about }: Found) {
  const right = { ...topicNamed(topic ?? ''), operation: 'READ' };
  const hosts = [null, ...authorizer.namedHosts('', right)];
  const answers = about.map((reader) => ({
    reader,
    strict: hosts.map((host) => authorizer.answer(reader, right, host).allowed),
    listed: hosts.map((host) => authorizer.listedAnswer(reader, right, host)),
  }));
  const unsure = answers.filter(({ strict }) => !strict.includes(true));
  const [why = ''] = doubtsOf(...unsure.flatMap(({ strict }) => strict));
  return {
    doubt:
      unsure.length > 0
        ? ` That is not certain for ${formatSome(unsure.map(({ reader }) => reader))}. ${why}`
        : '',
    policies: distinct(
      answers
        .flatMap(({ listed }) => listed)
        .flatMap(({ allowed, deciding, others }) => (allowed === true ? deciding : allowed ? others : []))
        .map(({ ref }) => ref),
    ),
  };
}

const membersInDoubt = ({ ranger }: RangerAuthorizer, { principal }: Found): string =>
  /^(Group|Role):/.test(principal ?? '') && !trustsGroups(ranger)
    ? ' The brokers may count others as its members, whose use is not weighed here.'
    : '';

/** Names the policies in place of ACLs, and leaves nothing to apply. */
export function inRangersTerms(authorizer: RangerAuthorizer, found: Found): Found {
  const { kind, fix, acls = [], severity } = found;
  if (found.policies) return found;
  const { doubt, policies } =
    kind === 'sensitive'
      ? readersInDoubt(authorizer, found)
      : { doubt: membersInDoubt(authorizer, found), policies: policiesOf(acls) };
  const where = describePolicies(policies);
  const isChange = kind === 'sensitive' ? severity !== 'info' : Boolean(fix.remove?.length);
  const needed = [...new Set(fix.create?.map(describeRight))];
  const advice =
    policies.length === 0
      ? fix.advice
      : isChange
        ? `In Ranger, ${CHANGES[kind]} ${where}.${needed.length > 0 ? ` It needs ${formatSome(needed, 6)}.` : ''}`
        : `${fix.advice} In Ranger, see ${where}.`;
  return { ...found, text: found.text + doubt, acls: [], policies, fix: { advice } };
}
