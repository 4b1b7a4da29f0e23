import { isIPv6 } from 'node:net';
import { aclKey, aclsByKey, describeAcl } from '../../../../shared/wording/acl.ts';
import { CLUSTER_RESOURCE, EVERYONE, OPERATIONS_ON, type Rule } from '../../../../shared/contract/access.ts';
import { plural } from '../../../../shared/format.ts';
import { kafkaId } from '../../../../shared/ids.ts';
import { fail } from '../../../../shared/problem.ts';
import { assertSpelling } from '../../access/check.ts';
import { javaAddress } from '../../access/hosts.ts';
import { lossesOf } from '../../access/losses.ts';
import { refreshAccess } from '../../access/refresh.ts';
import { planDoubts, readAclsToChange } from '../../access/authorizer.ts';
import { readAcls } from '../../kafka/access.ts';
import { createAcls, deleteAcls } from '../../kafka/admin/access.ts';
import { existingTopic } from '../../kafka/admin/topics.ts';
import { allows, clusterOperations } from '../../kafka/authorized-operations.ts';
import { lacks, stepsTo, when, type Draft, type Planner, type Scene, type State } from '../draft.ts';

const PRESENT = 'present';

/** Kafka stores any ACL, also one that can never match. That is refused here, since its author would trust it. */
function tidy(acl: Rule): Rule {
  const { resourceType, resourceName, patternType, operation, host } = acl;
  const operations: readonly string[] = OPERATIONS_ON[resourceType as keyof typeof OPERATIONS_ON];
  if (operation !== 'ALL' && !operations.includes(operation))
    fail(
      'bad-input',
      `Kafka never checks ${operation} on a resource of the type ${resourceType}.`,
      `Use one of: ALL, ${operations.join(', ')}.`,
    );
  if (
    resourceType === 'TOPIC' &&
    !(resourceName === '*' && patternType === 'LITERAL') &&
    !/^[\w.-]{1,249}$/.test(resourceName)
  )
    fail(
      'bad-input',
      `No topic's name can match ${resourceName}.`,
      'Give a name, a prefix, or * alone for all. Kafka has no other wildcard.',
    );
  if (resourceType === 'CLUSTER' && resourceName !== CLUSTER_RESOURCE)
    fail('bad-input', `To ACLs, every cluster is named ${CLUSTER_RESOURCE}.`, 'Use that name.');
  assertSpelling(acl.principal);
  if (acl.principal !== EVERYONE && acl.principal.endsWith('*'))
    fail(
      'bad-input',
      `Kafka would take ${acl.principal} as one name, with the star in it.`,
      `Name each principal, or ${EVERYONE} for all.`,
    );
  return { ...acl, host: host === '*' ? host : javaAddress(host) };
}

/** Two ACLs whose names hold spaces could read the same. */
export const aclStep = (acl: Rule) =>
  /\s/.test(acl.resourceName)
    ? describeAcl({ ...acl, resourceName: JSON.stringify(acl.resourceName) })
    : describeAcl(acl);

async function planRules(scene: Scene, create: Rule[], remove: Rule[]): Promise<Omit<Draft, 'title'>> {
  const { context, connection } = scene;
  const principals = [...new Set([...create, ...remove].map(({ principal }) => principal))];
  // Who loses what rests on these principals' other ACLs too.
  const matters = ({ principal }: Rule) =>
    principal === EVERYONE || principals.includes(EVERYONE) || principals.includes(principal);
  const stateOf = (acls: Rule[]): State =>
    new Map(acls.filter(matters).map((acl) => [aclStep(acl), PRESENT]));
  const before = await readAclsToChange(context, connection);
  const existing = new Set(before.map(aclKey));
  // An address is found in the spelling that it was created with.
  const asStored = (acl: Rule) =>
    isIPv6(acl.host) && !existing.has(aclKey(acl)) ? { ...acl, host: javaAddress(acl.host) } : acl;
  const [wanted, unwanted] = [aclsByKey(create), aclsByKey(remove.map(asStored))];
  const adding = [...wanted].flatMap(([key, acl]) => (existing.has(key) ? [] : acl));
  const removing = [...unwanted].flatMap(([key, acl]) => (existing.has(key) && !wanted.has(key) ? acl : []));
  const absent = [...unwanted.keys()].filter((key) => !existing.has(key)).length;
  const removed = aclsByKey(removing);
  const losses = lossesOf(context, connection, before, [
    ...before.filter((acl) => !removed.has(aclKey(acl))),
    ...adding,
  ]);
  const [only = EVERYONE, other] = principals;
  const seen = stateOf(before);
  return {
    seen,
    subject: other ? undefined : kafkaId(connection.clusterId, 'principal', only),
    read: async () => stateOf(await readAcls(scene.client())),
    steps: stepsTo(
      seen,
      [
        ...adding.map((acl) => [aclStep(acl), PRESENT] as const),
        ...removing.map((acl) => [aclStep(acl), null] as const),
      ],
      { show: () => null },
    ),
    affected: losses.affected,
    warnings: [
      ...lacks(allows(await clusterOperations(scene.client()), 'ALTER') === false, 'ALTER on the cluster'),
      ...losses.warnings,
      ...when(absent > 0, `${plural(absent, 'ACL')} to remove ${absent === 1 ? 'is' : 'are'} not there.`),
      ...planDoubts(context, connection),
    ],
    confirm: losses.affected.some(({ harmed }) => harmed) ? (other ? connection.name : only) : undefined,
    undo: losses.locksOut
      ? 'Headwater loses the right to change ACLs, so it takes another administrator to undo this.'
      : () => ({ kind: 'acls', create: removing, remove: adding, verbatim: true }),
    async write() {
      // In this order, so that replacing a grant leaves no moment without one.
      await createAcls(scene.client(), adding);
      await deleteAcls(scene.client(), removing);
    },
    refresh: () => refreshAccess(context, connection),
  };
}

export const planAcls: Planner<'acls'> = async (scene, { create, remove, verbatim }) => {
  if (create.length + remove.length === 0)
    fail('bad-input', 'No ACL is given.', 'Give one to create or to remove.');
  const [only, other] = new Set([...create, ...remove].map(({ principal }) => principal));
  const verb = create.length === 0 ? 'Delete' : remove.length === 0 ? 'Create' : 'Change';
  return {
    ...(await planRules(scene, verbatim ? create : create.map(tidy), remove)),
    title: `${verb} ACLs${other ? '' : ` of ${only}`}`,
  };
};

export const planBlock: Planner<'block'> = async (scene, { principal, topic, operations }) => {
  await existingTopic(scene.client(), topic);
  const denials = operations.map((operation) =>
    tidy({
      principal,
      operation,
      permission: 'DENY',
      resourceType: 'TOPIC',
      patternType: 'LITERAL',
      resourceName: topic,
      host: '*',
    }),
  );
  const draft = await planRules(scene, denials, []);
  return {
    ...draft,
    topic,
    title: `Block ${principal} from ${topic}`,
    warnings: [...draft.warnings, 'A DENY does not stop a super user.'],
    // Losing access is the point, and there is no time to lose. Only a block of everyone is asked for twice.
    confirm: principal === EVERYONE ? topic : undefined,
  };
};
