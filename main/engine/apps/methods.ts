import type { appMethods, appStreams, Team } from '../../../shared/contract/apps.ts';
import { namedId } from '../../../shared/ids.ts';
import type { Capability } from '../capability.ts';
import { entityVia, resolveEntity, type ResolvedEntity } from '../catalog/entities.ts';
import type { FieldChange } from '../governance/edits.ts';
import { publisher } from '../governance/publisher.ts';
import { appDetail, findApp, requireApp } from './detail.ts';
import { readEntries } from './file.ts';
import { allowedHosts, setAllowed } from './hosts.ts';
import { claimantsOf, loadApps } from './load.ts';
import { checkedName } from './plan.ts';
import { Poller } from './poller.ts';
import { registerApps } from './register.ts';
import { listApps, workspacesOf } from './rows.ts';
import { contactChanges, listTeams } from './teams.ts';

export const appCapability: Capability<typeof appMethods, typeof appStreams> = (
  context,
  { courier, tickets },
) => {
  const { store, connections, closing } = context;
  const poller = new Poller(context);
  const { apply } = publisher(context, courier);
  const decide = (entities: ResolvedEntity[], changes: FieldChange[], wait: boolean) =>
    apply(
      entities,
      entities.flatMap((entity) => changes.map((change) => ({ ...change, entity }))),
      wait,
    );
  const team = (cluster: string | undefined, name: string) =>
    resolveEntity(context, { cluster, entity: namedId('team', checkedName(name, 'a team')) });

  return {
    keeper:
      ({ key }, signal) =>
      () =>
        poller.round(connections.byKey(key)?.workspace ?? null, signal),
    afterSync: ({ workspace }, signal) => poller.check(workspace, signal, { dueOnly: true }),
    methods: {
      'apps.list': ({ cluster, query }) => listApps(context, cluster, query),
      'apps.get'({ cluster, name }) {
        const found = findApp(context, cluster, name);
        return found && appDetail(context, found.via, found.app);
      },
      'apps.claimants': ({ cluster, kind, name }) =>
        claimantsOf(loadApps(store, connections.choose(cluster)), kind, name).map(({ app, claim }) => ({
          app: app.name,
          owner: app.owner,
          claim,
        })),
      'apps.register': ({ apps, ...options }) =>
        registerApps(
          context,
          courier,
          options,
          apps.map((app) => ({ label: apps.length > 1 ? app.name : '', read: () => app })),
        ),
      'apps.registerFile': async ({ file, ...options }) =>
        registerApps(context, courier, options, await readEntries(tickets.toRead(file))),
      'apps.deregister'({ cluster, names, wait }) {
        const found = [...new Set(names)].map((name) => requireApp(context, cluster, name));
        return decide(
          found.map(({ via, app }) => entityVia([via], app.id)),
          [{ field: 'exists', value: false }],
          wait,
        );
      },
      'teams.list': ({ cluster }) => workspacesOf(context, cluster).flatMap((via) => listTeams(store, via)),
      'teams.get': ({ cluster, name }) => listTeams(store, team(cluster, name).connection, name)[0] as Team,
      'teams.set': ({ cluster, name, wait, ...contact }) =>
        decide([team(cluster, name)], contactChanges(contact), wait),
      'runners.hosts': () => allowedHosts(store),
      'runners.allow'({ hosts, allowed }) {
        setAllowed(store, hosts, allowed);
        return allowedHosts(store);
      },
      async 'runners.check'({ cluster, name }) {
        const found = name === undefined ? null : requireApp(context, cluster, name);
        for (const { workspace } of found ? [found.via] : workspacesOf(context, cluster))
          await poller.check(workspace, closing, { app: found?.app.id });
        return null;
      },
    },
    streams: {},
  };
};
