import { hash } from 'node:crypto';
import { aclsByKey } from '../../../../shared/wording/acl.ts';
import type { AccessAudit, AccessFinding, Rule } from '../../../../shared/contract/access.ts';
import { ACCEPTED_PREFIX } from '../../../../shared/metadata/fields.ts';
import { formatSome, formatValue } from '../../../../shared/format.ts';
import { authorOf, kafkaId } from '../../../../shared/ids.ts';
import { MINUTE_MS } from '../../../../shared/time.ts';
import type { Subject } from '../../audit/subject.ts';
import type { Context } from '../../context.ts';
import { worstFirst } from '../../diagnosis/findings.ts';
import { loadDecisions } from '../../governance/decisions.ts';
import { displayTime } from '../../governance/events.ts';
import { resolveField } from '../../governance/resolve.ts';
import { RangerAuthorizer } from '../../ranger/authorizer.ts';
import { inRangersTerms } from '../../ranger/findings.ts';
import { mapSliced, type Sliced } from '../../timing/slices.ts';
import { keptUntilWritten, readInSlices, type Reading } from '../../store/kept.ts';
import { grantFindings } from './grants.ts';
import { loadScene, type AuditScene, type Found } from './scene.ts';
import { sensitiveFindings, useFindings } from './uses.ts';

/** The entity that holds a finding's acceptance. */
export const subjectOfFinding = (
  clusterId: string,
  { principal, topic }: Pick<AccessFinding, 'principal' | 'topic'>,
): string =>
  topic === null ? kafkaId(clusterId, 'principal', principal ?? '') : kafkaId(clusterId, 'topic', topic);

const distinct = (acls: Rule[] = []) => [...aclsByKey(acls).values()];

function ownerOf(scene: AuditScene, { app, topic, acls = [] }: Found): string | null {
  if (app) return app.owner;
  const topics = topic ? [topic] : acls.flatMap((acl) => scene.topicsUnder(acl));
  const [only = null, other] = new Set(topics.flatMap((name) => scene.topics.get(name)?.owner ?? []));
  return other === undefined ? only : null;
}

function limitsOf({ consumers, doubts, authorizer, isHidden }: AuditScene): string[] {
  const nameless = consumers.filter(({ app, isGuessed }) => app && isGuessed).map(({ name }) => name);
  return [
    ...doubts,
    ...(authorizer.acls.some(isHidden)
      ? ['Some grants are on topics or groups that this login may not see, so their use goes unseen.']
      : []),
    ...(authorizer instanceof RangerAuthorizer
      ? [
          ...authorizer.gaps,
          "Super users in the brokers' own Ranger settings need no policy, and cannot be seen.",
        ]
      : ['Super users need no ACL, and the brokers do not show who they are.']),
    'Without a broker log, use shows only in groups and attributed producers. A reader with no group goes unseen.',
    ...(authorizer.exceptions.allowsEveryone
      ? ['The brokers allow everyone on a resource that has no ACL.']
      : []),
    ...(nameless.length > 0
      ? [`The rights of ${formatSome(nameless)} are unchecked, for want of a principal in the catalog.`]
      : []),
  ];
}

function* audit(context: Context, connection: Subject, only?: Found['severity']): Sliced<AccessAudit> {
  const { name: cluster, clusterId, workspace } = connection;
  const scene = yield* loadScene(context, connection);
  const decisions = Map.groupBy(
    loadDecisions(context.store, workspace, 'field GLOB @pattern', { pattern: `${ACCEPTED_PREFIX}*` }),
    ({ subject, field }) => `${subject} ${field}`,
  );

  function complete(original: Found): AccessFinding {
    const { authorizer } = scene;
    const found = authorizer instanceof RangerAuthorizer ? inRangersTerms(authorizer, original) : original;
    const { kind, severity, title, text, principal = null, topic = null, app, acls = [], fix, about } = found;
    const id = hash(
      'sha256',
      JSON.stringify([clusterId, kind, principal, topic, app?.name ?? null, about.toSorted()]),
    ).slice(0, 12);
    const field = ACCEPTED_PREFIX + id;
    const { winner } = resolveField(
      field,
      decisions.get(`${subjectOfFinding(clusterId, { principal, topic })} ${field}`) ?? [],
    );
    return {
      id,
      cluster,
      kind,
      severity,
      title,
      text,
      principal,
      topic,
      acls,
      ...(found.policies && { policies: found.policies }),
      app: app?.name ?? null,
      owner: ownerOf(scene, original),
      fix: { advice: fix.advice, create: distinct(fix.create), remove: distinct(fix.remove) },
      accepted: winner?.value
        ? { reason: formatValue(winner.value), by: authorOf(winner), time: displayTime(winner.time) }
        : null,
    };
  }
  const found = [
    yield* useFindings(scene),
    yield* grantFindings(scene, Date.parse(context.now())),
    yield* sensitiveFindings(scene),
  ].flat(2);
  const findings = yield* mapSliced(found, (each) => {
    const finding = complete(each);
    return finding.severity === (only ?? finding.severity) ? finding : [];
  });
  return {
    cluster,
    findings: findings.flat().sort(worstFirst),
    watchedSince: scene.watchedSince,
    limits: limitsOf(scene),
  };
}

const kept = keptUntilWritten<Promise<AccessAudit>>();

/** With `only`, just the findings of that severity, which take far less memory to keep. */
export function auditAccess(
  context: Context,
  connection: Subject,
  only?: Found['severity'],
): Promise<AccessAudit> {
  const run = (reading: Reading) => readInSlices(reading, audit(context, connection, only), context.closing);
  // Its words tell for how many minutes the cluster has been watched.
  const minute = Math.floor(Date.parse(context.now()) / MINUTE_MS);
  return kept(context.store, `${connection.key} ${only}`, run, minute);
}
