// Findings about what a principal has been granted.
import { aclKey, describeRight } from '../../../../shared/wording/acl.ts';
import { EVERYONE, type Rule } from '../../../../shared/contract/access.ts';
import type { App } from '../../../../shared/contract/apps.ts';
import { formatSome } from '../../../../shared/format.ts';
import { DAY_MS } from '../../../../shared/time.ts';
import { mapSliced, type Sliced } from '../../timing/slices.ts';
import { covers, isWildcard, speaksOf, topicNamed } from '../authorize.ts';
import { allowing } from '../generate.ts';
import { waysToMeet, type Need } from '../needs.ts';
import type { AuditScene, Found } from './scene.ts';
import { blindSpot, signOfUse, withheld } from './signs.ts';

/** These show or change no record, or come with writing. */
const HARMLESS = ['DESCRIBE', 'DESCRIBE_CONFIGS', 'IDEMPOTENT_WRITE'];

const listed = (acls: Rule[]) => formatSome(acls.map(describeRight));
const keysOf = (acls: Rule[]) => acls.map(aclKey);

const sensitiveUnder = ({ topicsUnder, sensitive, authorizer }: AuditScene, acls: Rule[]): string[] => [
  ...new Set(
    acls.flatMap((acl) =>
      speaksOf(acl, 'READ')
        ? topicsUnder(acl).filter(
            (topic) =>
              sensitive.has(topic) &&
              authorizer.may(acl.principal, { ...topicNamed(topic), operation: 'READ' }),
          )
        : [],
    ),
  ),
];

function exposure({ authorizer }: AuditScene, principal: string, topics: string[]): string {
  const { sure, unsure } = Object.groupBy(topics, (topic) =>
    authorizer.isSure(principal, { ...topicNamed(topic), operation: 'READ' }) ? 'sure' : 'unsure',
  );
  return (
    (sure ? ` That reaches the sensitive ${formatSome(sure)}.` : '') +
    (unsure ? ` That may reach the sensitive ${formatSome(unsure)}.` : '')
  );
}

const servedBy = (scene: AuditScene, acl: Rule, needs: Need[]) =>
  needs.filter(
    (need) =>
      speaksOf(acl, need.operation) && waysToMeet(need, scene.authorizer).some((right) => covers(acl, right)),
  );

/** Exact grants for what the broad ones were needed for, from the same hosts. */
const narrowed = (scene: AuditScene, acls: Rule[], needs: Need[]): Rule[] =>
  acls.flatMap((acl) => servedBy(scene, acl, needs).map((need) => allowing(acl.principal, acl.host, need)));

/** Kafka Streams creates, alters and deletes topics under its own id. */
const isStreamsOwn = (acl: Rule, apps: App[]) =>
  acl.patternType === 'PREFIXED' &&
  apps.some(
    ({ type, claims }) =>
      /streams/i.test(type ?? '') &&
      claims.some(({ kind, name }) => kind === 'group' && acl.resourceName.startsWith(name)),
  );

const isBroad = (acl: Rule) => acl.principal === EVERYONE || isWildcard(acl) || acl.operation === 'ALL';

function wildcards(scene: AuditScene, principal: string, acls: Rule[], needs: Need[], apps: App[]): Found[] {
  if (acls.length === 0) return [];
  const harmful = acls.filter(({ operation }) => !HARMLESS.includes(operation));
  const isOwn = principal === scene.ownPrincipal;
  const exposed = sensitiveUnder(scene, acls);
  const canNarrow = apps.length > 0 && needs.length > 0 && !isOwn && harmful.length > 0;
  return [
    {
      kind: 'wildcard',
      principal,
      acls,
      about: keysOf(acls),
      app: apps[0],
      severity:
        isOwn || harmful.length === 0
          ? 'info'
          : principal === EVERYONE || exposed.length > 0
            ? 'critical'
            : 'warning',
      title: principal === EVERYONE ? 'Everyone is granted access' : `${principal} has wildcard rights`,
      text: `${isOwn ? 'This is the login of this console. ' : ''}It has ${listed([...new Set([...harmful, ...acls])])}.${exposure(scene, principal, exposed)}`,
      fix: canNarrow
        ? {
            advice: 'Replace them with the rights that it is known to need.',
            create: narrowed(scene, harmful, needs),
            remove: harmful,
          }
        : isOwn || harmful.length === 0
          ? { advice: 'Accept it if it is meant to see all of that.' }
          : { advice: 'Grant each application what it needs, and then delete them.', remove: harmful },
    },
  ];
}

/** A topic that this console may not describe could be there all the same. */
function isGone({ topicsUnder, authorizer, ownPrincipal }: AuditScene, acl: Rule): boolean {
  if (acl.resourceType !== 'TOPIC' || isWildcard(acl) || topicsUnder(acl).length > 0) return false;
  if (acl.patternType === 'MATCH' || (acl.patternType === 'PREFIXED' && speaksOf(acl, 'CREATE')))
    return false;
  return (
    ownPrincipal === null ||
    authorizer.may(ownPrincipal, { ...topicNamed(acl.resourceName), operation: 'DESCRIBE' })
  );
}

function gone(scene: AuditScene, principal: string, acls: Rule[], apps: App[]): Found[] {
  if (acls.length === 0) return [];
  return [
    {
      kind: 'gone',
      severity: 'info',
      principal,
      acls,
      about: keysOf(acls),
      app: apps[0],
      title: `${principal} has grants on topics that are gone${scene.ownPrincipal === null ? ' or hidden' : ''}`,
      text: `No ${scene.ownPrincipal === null ? 'visible ' : ''}topic matches ${listed(acls)}. A topic that is created under such a name inherits the grant.`,
      fix: { advice: 'Delete them, unless the topics are still to come.', remove: acls },
    },
  ];
}

/** A principal that no application claims. */
function stranger(scene: AuditScene, principal: string, acls: Rule[], sign: string | null): Found[] {
  if (acls.length === 0) return [];
  const exposed = sensitiveUnder(scene, acls);
  const isHarmless = acls.every(({ operation }) => HARMLESS.includes(operation));
  const has = `No application claims it, and it has ${listed(acls)}.${exposure(scene, principal, exposed)}`;
  return [
    sign
      ? {
          kind: 'undeclared',
          principal,
          acls,
          about: keysOf(acls),
          severity: exposed.length > 0 ? 'warning' : 'info',
          title: `${principal} belongs to no application`,
          text: `${has} ${sign}`,
          fix: { advice: 'Register the application that logs in as it.' },
        }
      : {
          kind: 'unused',
          principal,
          acls,
          about: keysOf(acls),
          severity: isHarmless ? 'info' : exposed.length > 0 ? 'critical' : 'warning',
          title: `${principal} has access that nothing is seen to use`,
          text: `${has} No group or log has shown it in use in ${scene.watchedFor} of watching.`,
          fix: { advice: 'Delete its ACLs, or register the application that logs in as it.', remove: acls },
        },
  ];
}

/** Kafka does not say who wrote, so a write is unused only while nobody writes there at all. */
function isIdle(
  { topics }: AuditScene,
  { seen, operation, resourceType, resourceName }: Need,
  nowMs: number,
): boolean {
  if (seen || resourceType === 'TRANSACTIONAL_ID') return false;
  if (operation === 'READ') return true;
  const { records, since, writtenAt } = topics.get(resourceName) ?? {};
  return !writtenAt && (records === 0 || nowMs - Date.parse(since ?? '') > DAY_MS);
}

function ofApps(
  scene: AuditScene,
  principal: string,
  acls: Rule[],
  needs: Need[],
  apps: App[],
  nowMs: number,
): Found[] {
  const who = formatSome(apps.map(({ name }) => name));
  const base = { principal, app: apps[0] };
  function beyond(acl: Rule): string[] {
    const served = new Set(servedBy(scene, acl, needs).map(({ resourceName }) => resourceName));
    return scene.topicsUnder(acl).filter((topic) => !served.has(topic));
  }
  const isNeededToCreate = (acl: Rule) =>
    acl.operation === 'CREATE' && needs.some((need) => covers(acl, need));
  const grants = acls.filter((acl) => !HARMLESS.includes(acl.operation) && !isNeededToCreate(acl));
  const extra = grants.filter((acl) => servedBy(scene, acl, needs).length === 0 || beyond(acl).length > 0);
  const idle = grants.filter(
    (acl) => !extra.includes(acl) && servedBy(scene, acl, needs).every((need) => isIdle(scene, need, nowMs)),
  );
  const found: Found[] = [];
  if (extra.length > 0) {
    const topics = [...new Set(extra.flatMap(beyond))];
    const exposed = sensitiveUnder(scene, extra).filter((topic) => topics.includes(topic));
    found.push({
      ...base,
      kind: 'undeclared',
      acls: extra,
      about: keysOf(extra),
      severity: exposed.length > 0 ? 'critical' : 'warning',
      title: `${who} has more access than it declares`,
      text: `${principal} has ${listed(extra)}${topics.length > 0 ? `, though it declares no such use of ${formatSome(topics)}` : ', which it does not declare'}. None was seen in ${scene.watchedFor} of watching.${exposure(scene, principal, exposed)}`,
      fix: {
        advice: 'Cut the grants down to what it declares, or declare the rest.',
        create: narrowed(scene, extra, needs),
        remove: extra,
      },
    });
  }
  if (idle.length > 0)
    found.push({
      ...base,
      kind: 'unused',
      severity: 'info',
      acls: idle,
      about: keysOf(idle),
      title: `${who} is not seen to use some of its access`,
      text: `It declares ${listed(idle)}, but no use was seen in ${scene.watchedFor} of watching.`,
      fix: {
        advice: 'If it no longer needs them, take them out of its registration and delete them.',
        remove: idle,
      },
    });
  return found;
}

/** Each grant is in one finding at most. */
export function grantFindings(scene: AuditScene, nowMs: number): Sliced<Found[][]> {
  const allows = scene.authorizer.acls.filter(({ permission }) => permission === 'ALLOW');
  return mapSliced(
    Map.groupBy(allows, ({ principal }) => principal),
    ([principal, all]) => {
      const apps = principal === EVERYONE ? [] : scene.appsOf(principal);
      const needs = scene.usersOf(principal).flatMap((each) => each.needs);
      const {
        broad = [],
        lost = [],
        rest = [],
      } = Object.groupBy(
        all.filter((acl) => !isStreamsOwn(acl, apps)),
        (acl) => (isGone(scene, acl) ? 'lost' : isBroad(acl) ? 'broad' : 'rest'),
      );
      const sign = apps.length > 0 ? null : signOfUse(scene, principal, all);
      const blind = blindSpot(scene, all);
      const others =
        principal === scene.ownPrincipal
          ? []
          : apps.length > 0
            ? ofApps(scene, principal, rest, needs, apps, nowMs)
            : stranger(scene, principal, rest, sign);
      return [
        ...wildcards(scene, principal, broad, needs, apps),
        ...gone(scene, principal, lost, apps),
        ...others,
      ].map((found) =>
        withheld(found, needs, found.kind === 'gone' && scene.ownPrincipal !== null ? null : blind, sign),
      );
    },
  );
}
