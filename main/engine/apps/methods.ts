import { CLAIM_LISTS } from '../../../shared/metadata/app-fields.ts';
import type { appMethods, Team } from '../../../shared/contract/apps.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Capability } from '../capability.ts';
import { entityVia, resolveEntity, type ResolvedEntity } from '../catalog/entities.ts';
import type { FieldChange } from '../governance/field-change.ts';
import { publisher } from '../governance/publisher.ts';
import { appDetail, findApp, requireApp } from './detail.ts';
import { readEntries } from './file.ts';
import { allowedHosts, setAllowed } from './hosts.ts';
import { listInbox } from './inbox.ts';
import { checkedName } from './plan.ts';
import { Poller } from './poller.ts';
import { registerApps } from './register.ts';
import { listApps, workspacesOf } from './rows.ts';
import { contactChanges, listTeams } from './teams.ts';

export const appCapability: Capability<typeof appMethods> = (context, { courier, tickets }) => {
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
      'apps.list': (wanted) => listApps(context, wanted),
      'apps.get'({ cluster, name }) {
        const found = findApp(context, cluster, name);
        return found && appDetail(context, found.via, found.app);
      },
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
      'inbox.list': ({ cluster }) => connections.select(cluster).flatMap((each) => listInbox(context, each)),
      'inbox.confirm'({ cluster, key, wait, ...chosen }) {
        const item = listInbox(context, connections.choose(cluster)).find((each) => each.key === key);
        if (!item)
          fail(
            'not-found',
            `${key} is not in the inbox.`,
            'Someone may have confirmed it. List the inbox again.',
          );
        const name = chosen.app ?? item.suggestion?.app;
        if (!name) fail('bad-input', `There is no suggestion for ${item.name}.`, 'Name its application.');
        const tie = item.ties.find(({ kind }) => kind === (chosen.tie ?? kind));
        if (!tie)
          fail(
            'bad-input',
            `Nothing of that kind is known of ${item.name}.`,
            `Use ${item.ties.map(({ kind }) => kind).join(' or ')}.`,
          );
        const registration = {
          name,
          [tie.kind === 'output' ? 'outputs' : CLAIM_LISTS[tie.kind]]: [tie.name],
        };
        return registerApps(context, courier, { cluster, lists: 'add', wait }, [
          { label: '', read: () => registration },
        ]);
      },
      'inbox.dismiss'({ cluster, key: item, dismissed }) {
        const { key } = connections.choose(cluster);
        store.run('DELETE FROM inbox_dismissed WHERE connection = @key AND item = @item', { key, item });
        if (dismissed) store.run('INSERT INTO inbox_dismissed VALUES (@key, @item)', { key, item });
        return null;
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
  };
};
