import { basename } from 'node:path';
import { RangerOptions, type rangerMethods } from '../../../shared/contract/ranger.ts';
import { fail } from '../../../shared/problem.ts';
import { rangerDoubts } from '../access/authorizer.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { decodeText, readUserInput } from '../clusters/user-files.ts';
import { removeEndpoint } from '../endpoints/settings.ts';
import { hasNews } from '../evidence/share.ts';
import { RangerAuthorizer } from './authorizer.ts';
import { viewOf } from './describe.ts';
import { planByHand, pushByHand } from './push/by-hand.ts';
import { readFiles } from './read-files.ts';
import { configuredRanger, forgetRanger, keepReading, refreshRanger } from './refresh.ts';
import { savedRanger } from './saved.ts';
import { statusOf } from './status.ts';
import { membersOf } from './teams.ts';

const READ_EVERY_MS = 300_000;
const RETRY_MS = 60_000;
/** A refused login that is repeated can lock a directory's account. */
const REFUSED_PAUSE_MS = 3_600_000;
const MAX_FILE_BYTES = 256 * 2 ** 20;

export const rangerCapability: Capability<typeof rangerMethods> = (context, { tickets, courier }) => {
  const { store, connections, closing } = context;

  const rangerOf = (connection: Connection) =>
    savedRanger(context, connection) ??
    fail('no-ranger', `${connection.name} has no Ranger.`, 'Add it: headwater ranger add URL');

  const status = (connection: Connection, ranger = rangerOf(connection)) =>
    statusOf(connection.name, ranger, rangerDoubts(context, connection, ranger));

  async function share(connection: Connection): Promise<void> {
    const { workspace, recording } = connection;
    if (workspace !== null && !recording && hasNews(store, workspace))
      await courier.exchange(connections.governanceHost(connection).key);
  }

  async function refresh(connection: Connection, signal: AbortSignal): Promise<void> {
    await refreshRanger(context, connection, signal);
    await share(connections.byKey(connection.key) ?? connection);
  }

  /** A saved server is also read by `sync` and by hand, so its time of last contact counts. */
  function isDue(connection: Connection): boolean {
    const { endpoint, origin } = savedRanger(context, connection) ?? {};
    if (!endpoint) return origin === 'config' && context.serving !== undefined;
    const { checkedAt, problem } = endpoint;
    const pauseMs = !problem
      ? READ_EVERY_MS
      : problem.code === 'endpoint-login'
        ? REFUSED_PAUSE_MS
        : RETRY_MS;
    return checkedAt === null || Date.parse(context.now()) - Date.parse(checkedAt) >= pauseMs;
  }

  async function readTicket(ticket: string) {
    const path = tickets.toRead(ticket);
    const bytes = await readUserInput(path, 'Ranger file', MAX_FILE_BYTES);
    return { name: path === null ? 'Standard input' : basename(path), text: decodeText(bytes) };
  }

  return {
    afterSync: (connection, signal) => refreshRanger(context, connection, signal),
    keeper:
      ({ key }, signal) =>
      async () => {
        const connection = connections.byKey(key);
        const configured = connection && configuredRanger(context, connection);
        // Teams belong to a workspace, which is known once the cluster has been reached.
        if (configured && connection.workspace === null) return 500;
        if (!connection || !(configured || isDue(connection))) return RETRY_MS;
        await refresh(connection, signal);
        context.emit({ type: 'changed' });
        if (!configured) return RETRY_MS;
        const isRefused = savedRanger(context, connection)?.problem?.code === 'destination-login';
        return Math.max(configured.everySeconds * 1000, isRefused ? READ_EVERY_MS : 0);
      },
    methods: {
      'ranger.status'({ cluster }) {
        const connection = connections.choose(cluster);
        const ranger = savedRanger(context, connection);
        return ranger && status(connection, ranger);
      },
      async 'ranger.refresh'({ cluster }) {
        const connection = connections.choose(cluster);
        await refresh(connection, closing);
        return status(connection);
      },
      async 'ranger.import'({ cluster, files, options }) {
        const connection = connections.choose(cluster);
        const texts = await Promise.all(files.map(readTicket));
        const before = savedRanger(context, connection);
        if (before && before.origin !== 'files')
          fail(
            'ranger-exists',
            `${connection.name} reads its Ranger from a server.`,
            'Remove that first, if you want to use files: headwater ranger remove',
          );
        const snapshot = readFiles(texts, before?.snapshot ?? null);
        const chosen = {
          ...(options ?? before?.options ?? RangerOptions.parse({})),
          service: snapshot.service,
        };
        if (before && before.name !== snapshot.service) forgetRanger(context, connection, before.name);
        const source = { name: snapshot.service, origin: 'files', options: chosen } as const;
        // A file of tags or users makes the policies no newer.
        const readAt = before && snapshot.policies === before.snapshot?.policies ? before.readAt : null;
        keepReading(context, connection, source, { ok: true, value: snapshot }, readAt);
        await share(connection);
        return status(connection);
      },
      async 'ranger.remove'({ cluster }) {
        const connection = connections.choose(cluster);
        const { name, endpoint } = rangerOf(connection);
        forgetRanger(context, connection, name);
        if (endpoint) await removeEndpoint(context, endpoint);
        await share(connection);
        return null;
      },
      'ranger.policies'({ cluster, resourceType, resourceName }) {
        const ranger = rangerOf(connections.choose(cluster));
        if (!ranger.snapshot) return [];
        const authorizer = new RangerAuthorizer(ranger, ranger.snapshot, Date.parse(context.now()));
        const resource = resourceName === undefined ? undefined : { resourceType, resourceName };
        return authorizer.policiesOn(resource).map(viewOf);
      },
      'ranger.planPush': async ({ cluster, ...scope }) =>
        (await planByHand(context, courier, connections.choose(cluster), scope)).push.plan,
      async 'ranger.push'({ cluster, fingerprint, ...scope }) {
        const planned = await planByHand(context, courier, connections.choose(cluster), scope);
        const plan = await pushByHand(context, planned, fingerprint);
        await refreshRanger(context, planned.connection, closing);
        if (!planned.connection.recording)
          await courier.exchange(connections.governanceHost(planned.connection).key);
        return plan;
      },
      'teams.members': ({ cluster, name }) => membersOf(store, connections.choose(cluster), name),
    },
  };
};
