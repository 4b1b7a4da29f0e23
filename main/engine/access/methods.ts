import type { accessMethods, LeastPrivilege } from '../../../shared/contract/access.ts';
import { ACCEPTED_PREFIX } from '../../../shared/metadata/fields.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import { loadApps } from '../apps/load.ts';
import { subjectOf } from '../audit/subject.ts';
import type { Capability } from '../capability.ts';
import { entityVia } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { publisher } from '../governance/publisher.ts';
import { refreshRanger } from '../ranger/refresh.ts';
import { atOnce, inSlices, mapSliced } from '../timing/slices.ts';
import { auditAccess, subjectOfFinding } from './audit/audit.ts';
import { Authorizer } from './authorize.ts';
import { hasAuthorizer, loadAuthorizer, readAuthorizer } from './authorizer.ts';
import { checkAccess } from './check.ts';
import { generateFor, leastPrivilege, streamsNote, streamsRights } from './generate.ts';
import { loadConsumers } from './needs.ts';
import { holdersOf, matrixOf, visibleNames, visibleResources } from './reach.ts';
import { refreshAccess } from './refresh.ts';

/** Those settings change only when a broker restarts. */
const SETTINGS_EVERY_MS = 15 * 60_000;
const AWAIT_ACLS_MS = 2000;

function generateForApp(
  context: Context,
  connection: Connection,
  name: string,
  chosen: string | undefined,
): LeastPrivilege {
  const [app] = loadApps(context.store, connection, namedId('app', name));
  if (!app)
    fail('not-found', `There is no application named ${name}.`, 'Check the spelling with `headwater apps`.');
  const none = new Authorizer([], { superUsers: [], allowsEveryone: false });
  const { needs = [], principals = [] } =
    atOnce(loadConsumers(context, connection, none)).consumers.find(({ id }) => id === app.id) ?? {};
  if (needs.length === 0)
    fail(
      'bad-input',
      `${name} is not known to use any topic on ${connection.name}.`,
      'Register its inputs and outputs first.',
    );
  const principal = chosen ?? (principals.length === 1 ? principals[0] : undefined);
  if (!principal)
    fail(
      'bad-input',
      `${name} claims ${principals.length === 0 ? 'no exact principal' : 'several principals'}.`,
      'Give the principal to grant them to.',
    );
  const ids = /streams/i.test(app.type ?? '')
    ? needs.filter(({ resourceType }) => resourceType === 'GROUP').map(({ resourceName }) => resourceName)
    : [];
  const outside = needs.filter(
    ({ resourceType, resourceName }) =>
      resourceType !== 'TOPIC' || !ids.some((id) => resourceName.startsWith(`${id}-`)),
  );
  const notes = [
    'It covers what the application declares, and what it has been seen to use.',
    ...ids.map(streamsNote),
  ];
  return leastPrivilege(
    principal,
    '*',
    [...outside, ...ids.flatMap((id) => streamsRights(id, false))],
    notes,
  );
}

export const accessCapability: Capability<typeof accessMethods> = (context, { courier }) => {
  const { store, connections } = context;
  const authorizerOn = (cluster: string | undefined) =>
    loadAuthorizer(context, connections.choose(cluster)).authorizer;
  return {
    afterSync: (connection) => readAuthorizer(context, connection),
    keeper:
      ({ key }) =>
      async () => {
        const connection = connections.byKey(key);
        if (!connection || !hasAuthorizer(context, connection)) return AWAIT_ACLS_MS;
        await readAuthorizer(context, connection);
        context.emit({ type: 'changed' });
        return SETTINGS_EVERY_MS;
      },
    methods: {
      async 'access.refresh'({ cluster }) {
        const connection = connections.choose(cluster);
        await refreshRanger(context, connection, context.closing);
        if (connection.recording) return null;
        await connections.client(connection).metadata([]);
        await refreshAccess(context, connection);
        await readAuthorizer(context, connection);
        return null;
      },
      'access.check': ({ cluster, ...asked }) => checkAccess(context, connections.choose(cluster), asked),
      async 'access.reach'({ cluster, principal }) {
        const authorizer = authorizerOn(cluster);
        const resources = visibleResources(store, connections.choose(cluster));
        const rights = mapSliced(resources, (resource) => authorizer.rights(principal, resource) ?? []);
        return (await inSlices(rights, context.closing)).flat();
      },
      'access.holders': ({ cluster, ...resource }) => holdersOf(authorizerOn(cluster), resource),
      'access.matrix': ({ cluster, ...wanted }) =>
        matrixOf(authorizerOn(cluster), visibleNames(store, connections.choose(cluster), 'topic'), wanted),
      'access.audit': ({ cluster }) => auditAccess(context, subjectOf(context, cluster)),
      async 'access.accept'({ cluster, finding: id, reason, wait }) {
        const connection = subjectOf(context, cluster);
        const finding =
          (await auditAccess(context, connection)).findings.find((each) => each.id === id) ??
          fail(
            'not-found',
            `The audit has no finding with the id ${id}.`,
            'It may have been fixed, or have changed. Take the id from `headwater access audit`.',
          );
        const entity = entityVia([connection], subjectOfFinding(connection.clusterId, finding));
        return publisher(context, courier).apply(
          [entity],
          [{ entity, field: ACCEPTED_PREFIX + id, value: reason }],
          wait,
        );
      },
      'access.generate': generateFor,
      'access.generateForApp': ({ cluster, app, principal }) =>
        generateForApp(context, connections.choose(cluster), app, principal),
      'access.export': async ({ acls, format }) => (await import('./export.ts')).exportAcls(acls, format),
    },
  };
};
