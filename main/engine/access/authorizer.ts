// What decides beside the ACLs. Brokers hide most of it, so some is worked out from what they let Headwater itself do.
import type { Rule } from '../../../shared/contract/access.ts';
import { plural } from '../../../shared/format.ts';
import { PLATFORMS } from '../../../shared/connections/platforms.ts';
import { attempt, fail, problem, ProblemError } from '../../../shared/problem.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { ACLS } from '../catalog/access.ts';
import { inCluster, selectRows } from '../catalog/listing.ts';
import type { Connection } from '../clusters/connections.ts';
import { ownPrincipal } from '../clusters/principal.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { readAcls } from '../kafka/access.ts';
import { readBrokerConfigs } from '../kafka/admin/settings.ts';
import { probeTopicName } from '../kafka/admin/topics.ts';
import { allows, clusterOperations } from '../kafka/authorized-operations.ts';
import { ErrorCode } from '../kafka/codes.ts';
import { RangerAuthorizer } from '../ranger/authorizer.ts';
import { savedRanger, type SavedRanger } from '../ranger/saved.ts';
import { keptUntilWritten } from '../store/kept.ts';
import { fromJson } from '../store/store.ts';
import { Authorizer, CLUSTER, topicNamed, type Exceptions } from './authorize.ts';

export interface AuthorizerSettings extends Exceptions {
  /** Null where it could not be read, in both. */
  className: string | null;
  hasSuperUsers: boolean | null;
}

const UNKNOWN: AuthorizerSettings = {
  className: null,
  hasSuperUsers: null,
  superUsers: [],
  allowsEveryone: null,
};
const [CLASS_NAME, SUPER_USERS, ALLOW_EVERYONE] = [
  'authorizer.class.name',
  'super.users',
  'allow.everyone.if.no.acl.found',
];
const KAFKAS_OWN =
  /^(org\.apache\.kafka\.metadata\.authorizer\.Standard|kafka\.security\.(authorizer\.Acl|auth\.SimpleAcl))Authorizer$/;

const cachedAcls = (context: Context, { name }: Connection): Rule[] =>
  selectRows(context.store, ACLS, inCluster(context, name), { sort: 'principal' }).map(
    ({ cluster, ...rule }) => rule,
  );

const kept = keptUntilWritten<Authorizer>();

const isRangers = (className: string | null) => /ranger/i.test(className ?? '');

/** Ranger's authorizer fails every call about ACLs, so such a failure is a reason to ask what the brokers use. */
export function hasAuthorizer({ store }: Context, { key }: Connection): boolean {
  const [acls] = readParts(store, key, ['acls']);
  return acls?.state === 'ok' || ['broker-error', 'unsupported'].includes(acls?.problem?.code ?? '');
}

export async function readAuthorizer(context: Context, connection: Connection): Promise<void> {
  const { store, connections } = context;
  if (!hasAuthorizer(context, connection)) return;
  const client = connections.client(connection);
  const configs = await attempt(() => readBrokerConfigs(client, [CLASS_NAME, SUPER_USERS, ALLOW_EVERYONE]));
  if (!configs.ok && configs.problem.retriable) return;
  const settings = { ...UNKNOWN };
  // A hosted service may list few of its settings, and then a missing one proves nothing.
  if (configs.ok && configs.value.has(CLASS_NAME)) {
    const open = configs.value.get(ALLOW_EVERYONE);
    settings.className = configs.value.get(CLASS_NAME)?.value ?? null;
    settings.hasSuperUsers = configs.value.has(SUPER_USERS);
    settings.allowsEveryone = open?.hidden ? null : open?.value?.toLowerCase() === 'true';
  }

  const authorizer = new Authorizer(cachedAcls(context, connection), UNKNOWN);
  const principal = ownPrincipal(connection);
  const right = { ...CLUSTER, operation: 'CLUSTER_ACTION' };
  const actsAsBroker = allows(await clusterOperations(client), 'CLUSTER_ACTION');
  const isClusterClosed = settings.allowsEveryone === false || authorizer.covering(right).length > 0;
  if (
    principal &&
    actsAsBroker &&
    isClusterClosed &&
    !authorizer.may(principal, right) &&
    KAFKAS_OWN.test(settings.className ?? '')
  )
    settings.superUsers = [principal];

  // To one who is no super user, the answer about a topic that no ACL covers shows the hidden setting.
  const probe = topicNamed(probeTopicName());
  if (settings.allowsEveryone === null && KAFKAS_OWN.test(settings.className ?? '')) {
    const answer =
      actsAsBroker === false && authorizer.covering(probe).length === 0
        ? await attempt(() => client.metadata([probe.resourceName]))
        : null;
    const code = answer?.ok ? answer.value.topics[0]?.errorCode : undefined;
    const isTelling =
      code === ErrorCode.TOPIC_AUTHORIZATION_FAILED || code === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION;
    // While it cannot be asked, as when a wildcard covers every topic, the last answer stands.
    settings.allowsEveryone = isTelling
      ? code === ErrorCode.UNKNOWN_TOPIC_OR_PARTITION
      : authorizerOf(context, connection).allowsEveryone;
  }
  if (context.closing.aborted) return;
  store.run(
    'INSERT OR REPLACE INTO cache_authorizers SELECT id, @settings FROM connections WHERE id = @key',
    { key: connection.key, settings: JSON.stringify(settings) },
  );
}

export function authorizerOf({ store }: Context, { key }: Connection): AuthorizerSettings {
  const row = store.get<{ settings: string }>(
    'SELECT settings FROM cache_authorizers WHERE connection = @key',
    { key },
  );
  return fromJson<AuthorizerSettings>(row?.settings ?? null) ?? UNKNOWN;
}

/** Null unless the cluster has a Ranger whose policies decide. It fails if they have not been read. */
export function loadRanger(context: Context, connection: Connection): RangerAuthorizer | null {
  const ranger = savedRanger(context, connection);
  if (!ranger?.options.decides) return null;
  if (!ranger.snapshot)
    throw new ProblemError(
      ranger.problem ??
        problem('not-synced', `The Ranger of ${connection.name} has not been read.`, 'Sync it first.'),
    );
  return new RangerAuthorizer(ranger, ranger.snapshot, Date.parse(context.now()));
}

/** Why the brokers may not go by the policies that were read, though reading them has not failed. */
export function rangerDoubts(
  context: Context,
  connection: Connection,
  { options, origin, readAt }: SavedRanger,
): string[] {
  if (!options.decides) return [];
  const [part] = readParts(context.store, connection.key, ['acls']);
  const days = Math.floor((Date.parse(context.now()) - Date.parse(readAt ?? '')) / DAY_MS);
  return [
    part?.problem?.code === 'acls-off'
      ? "The brokers have no authorizer, so they do not enforce Ranger's policies."
      : KAFKAS_OWN.test(authorizerOf(context, connection).className ?? '') &&
        "The brokers use Kafka's own authorizer, so they do not enforce Ranger's policies.",
    origin === 'files' &&
      days > 0 &&
      `Ranger's policies may have changed in the ${plural(days, 'day')} since their file was imported.`,
  ].filter((doubt) => doubt !== false);
}

/** Whether `loadAuthorizer` has an answer. */
export function isAccessKnown(context: Context, connection: Connection): boolean {
  const ranger = savedRanger(context, connection);
  if (ranger?.options.decides) return ranger.snapshot !== null;
  const [part] = readParts(context.store, connection.key, ['acls']);
  return Boolean(part?.syncedAt) && part?.problem?.code !== 'acls-off';
}

/** As of the last refresh. It fails if the ACLs are not known, which is not the same as there being none. */
export function loadAuthorizer(
  context: Context,
  connection: Connection,
): { authorizer: Authorizer; settings: AuthorizerSettings; readAt: string | null; doubts: string[] } {
  const [part] = readParts(context.store, connection.key, ['acls']);
  const settings = authorizerOf(context, connection);
  const byRanger = loadRanger(context, connection);
  if (byRanger) {
    const { readAt, problem: failure } = byRanger.ranger;
    const doubts = [
      ...rangerDoubts(context, connection, byRanger.ranger),
      failure !== null && `Ranger's policies may have changed since they were read. ${failure.message}`,
    ].filter((doubt) => doubt !== false);
    return { authorizer: byRanger, settings: { ...UNKNOWN, allowsEveryone: false }, readAt, doubts };
  }
  if (!part?.syncedAt && isRangers(settings.className))
    fail(
      'no-ranger',
      `Apache Ranger guards ${connection.name}, so it has no ACLs.`,
      'Add that Ranger under Sources, or with: headwater ranger add URL',
    );
  if (!part?.syncedAt || part.problem?.code === 'acls-off')
    throw new ProblemError(
      part?.problem ??
        problem('not-synced', `The ACLs of ${connection.name} have not been read.`, 'Sync it first.'),
    );
  return {
    authorizer: kept(
      context.store,
      connection.key,
      () => new Authorizer(cachedAcls(context, connection), settings),
      settings,
    ),
    settings,
    readAt: part.syncedAt,
    doubts: platformDoubts(connection, settings),
  };
}

/** What a plan that changes ACLs must say. */
export const planDoubts = (context: Context, connection: Connection): string[] =>
  savedRanger(context, connection)?.options.decides
    ? ['Apache Ranger guards this cluster, so an ACL may change nothing. Change its policies instead.']
    : platformDoubts(connection, authorizerOf(context, connection));

export async function readAclsToChange(context: Context, connection: Connection): Promise<Rule[]> {
  const reply = await attempt(() => readAcls(context.connections.client(connection)));
  if (reply.ok) return reply.value;
  const isGuarded =
    savedRanger(context, connection)?.options.decides ||
    isRangers(authorizerOf(context, connection).className);
  if (!isGuarded || reply.problem.retriable) throw new ProblemError(reply.problem);
  fail(
    'ranger-guards',
    `Apache Ranger guards ${connection.name}, and its brokers take no ACLs.`,
    'Change the policy in Ranger. `headwater access check` names the one that decides.',
  );
}

/** Where something other than Kafka's ACLs has a say. */
export function platformDoubts(
  { bootstrap, security }: Connection,
  { className }: Pick<AuthorizerSettings, 'className'>,
): string[] {
  const isOn = (domain: RegExp) => bootstrap.some((address) => domain.test(address));
  if (security.sasl?.mechanism === 'AWS_MSK_IAM' || isOn(PLATFORMS.msk.hosts))
    return [
      'On MSK, IAM policies decide for IAM identities, and ACLs do not affect them. Headwater cannot see those policies.',
    ];
  if (isOn(/\.confluent\.cloud:/i))
    return ["Confluent Cloud's role bindings also grant access, and Headwater cannot see them."];
  if (isOn(/\.aivencloud\.com:/i))
    return ["Aiven's own ACLs also grant access, and Headwater may not see them."];
  if (!className || KAFKAS_OWN.test(className)) return [];
  return [
    isRangers(className)
      ? 'Apache Ranger decides on this cluster, by policies that Headwater sees once that Ranger is added.'
      : `The brokers use the authorizer ${className}, which may decide by more than the ACLs.`,
  ];
}
