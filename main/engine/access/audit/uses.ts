// Findings about what applications do, and about who can read what is sensitive.
import { describeAcl, describeRight } from '../../../../shared/wording/acl.ts';
import { EVERYONE } from '../../../../shared/contract/access.ts';
import { formatSome } from '../../../../shared/format.ts';
import { RangerAuthorizer } from '../../ranger/authorizer.ts';
import { missingByRanger } from '../../ranger/findings.ts';
import { mapSliced, type Sliced } from '../../timing/slices.ts';
import { speaksOf, topicNamed } from '../authorize.ts';
import { allowing } from '../generate.ts';
import { isMet, type Consumer } from '../needs.ts';
import type { AuditScene, Found } from './scene.ts';

function missing({ authorizer, doubts }: AuditScene, consumer: Consumer): Found[] {
  const { app, principals, needs } = consumer;
  const lacking = needs.filter(
    (need) => (need.declared || need.seen) && !isMet(authorizer, principals, need),
  );
  const [principal, other] = principals;
  if (!app || !principal || lacking.length === 0) return [];
  if (authorizer instanceof RangerAuthorizer) {
    return [missingByRanger(authorizer, consumer, lacking, doubts)];
  }
  const answers = lacking.map((need) => ({ need, ...authorizer.decide(principal, need, null) }));
  const denials = [...new Set(answers.flatMap(({ acl }) => acl ?? []))];
  const mayBeOpen =
    authorizer.exceptions.allowsEveryone === null && answers.every(({ reason }) => reason === 'no-acl');
  const text = [
    `As ${formatSome(principals)}, no ACL gives it ${formatSome(lacking.map(describeRight))}.`,
    denials.length > 0 && `It is barred by: ${formatSome(denials.map(describeAcl))}.`,
    lacking.some(({ seen }) => seen) &&
      'It has been seen doing that, so it has lost the right, logs in as someone else, or is a super user.',
    mayBeOpen && 'The brokers may allow everyone where there is no ACL.',
  ];
  const advice =
    denials.length > 0
      ? 'Find out why it was denied before you lift that. An allow would not help.'
      : other
        ? 'Grant them to the principal that it uses for this.'
        : 'Grant them.';
  return [
    {
      kind: 'missing',
      principal,
      app,
      acls: denials,
      about: lacking.map(describeRight),
      severity: doubts.length > 0 || mayBeOpen ? 'warning' : 'critical',
      title: `${app.name} lacks rights that it needs`,
      text: text.filter(Boolean).join(' '),
      fix: {
        advice,
        create: other ? [] : answers.flatMap(({ need, acl }) => (acl ? [] : allowing(principal, '*', need))),
      },
    },
  ];
}

/** Internal topics are found, and not declared. */
function unannounced({ app, principals, needs }: Consumer): Found[] {
  const topics = needs.filter(({ resourceType }) => resourceType === 'TOPIC');
  const used = topics.filter(
    ({ seen, declared, resourceName }) =>
      seen && !declared && !/-(changelog|repartition)$/.test(resourceName),
  );
  if (!app?.registered || used.length === 0 || !topics.some(({ declared }) => declared)) return [];
  return [
    {
      kind: 'undeclared',
      severity: 'warning',
      principal: principals[0],
      app,
      about: used.map(describeRight),
      title: `${app.name} uses topics that it does not declare`,
      text: `It has been seen to use ${formatSome(used.map(describeRight))}.`,
      fix: { advice: 'Add them to its registration, or have its owner stop that.' },
    },
  ];
}

export const useFindings = (scene: AuditScene): Sliced<Found[][]> =>
  mapSliced(scene.consumers, (consumer) =>
    consumer.isGuessed ? [] : [...missing(scene, consumer), ...unannounced(consumer)],
  );

export function sensitiveFindings({
  sensitive,
  authorizer,
  usersOf,
  ownPrincipal,
}: AuditScene): Sliced<(Found | [])[]> {
  return mapSliced(sensitive, ([topic, reasons]): Found | [] => {
    const right = { ...topicNamed(topic), operation: 'READ' };
    const readers = [...new Set([EVERYONE, ...authorizer.principalsOn(right)])].filter((principal) =>
      authorizer.may(principal, right),
    );
    if (readers.length === 0) return [];
    const appOf = (principal: string) =>
      usersOf(principal).find(
        ({ app, isGuessed, needs }) =>
          app &&
          !isGuessed &&
          needs.some((need) => need.declared && describeRight(need) === describeRight(right)),
      )?.name;
    const label = (principal: string) =>
      principal === ownPrincipal
        ? `${principal} (this console)`
        : appOf(principal)
          ? `${principal} (${appOf(principal)})`
          : principal;
    const unexplained = readers.filter((principal) => principal !== ownPrincipal && !appOf(principal));
    const isOpen = readers.includes(EVERYONE);
    const isCertain = (isOpen ? [EVERYONE] : readers).every((each) => authorizer.isSure(each, right));
    const can = isCertain ? 'can' : 'can perhaps';
    return {
      kind: 'sensitive',
      topic,
      about: readers,
      severity: isOpen ? 'critical' : unexplained.length > 0 ? 'warning' : 'info',
      title: `${isOpen ? 'Everyone' : readers.length === 1 ? 'One principal' : `${readers.length} principals`} ${can} read the sensitive ${topic}`,
      text: `It is sensitive: ${formatSome(reasons)}. ${isOpen ? `Anyone who can log in may ${isCertain ? '' : 'be able to '}read it.` : `It ${can} be read by ${formatSome(readers.map(label), 12)}.`}${
        !isOpen && unexplained.length > 0
          ? ` No application declares reading it as ${formatSome(unexplained)}.`
          : ''
      }`,
      acls: authorizer
        .covering(right)
        .filter(
          (acl) => readers.includes(acl.principal) && acl.permission === 'ALLOW' && speaksOf(acl, 'READ'),
        ),
      fix: {
        advice:
          unexplained.length > 0
            ? 'Take the grants away from those who need none, or block them from the topic.'
            : 'Accept it if these readers are right. A new reader opens it again.',
      },
    };
  });
}
