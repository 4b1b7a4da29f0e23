import type {
  DeadLetter,
  destinationMethods,
  destinationStreams,
} from '../../../shared/contract/destinations.ts';
import { formatSome } from '../../../shared/format.ts';
import { attempt, fail } from '../../../shared/problem.ts';
import { workspacesOf } from '../apps/rows.ts';
import type { Capability } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import { openTopic } from '../governance/outbox.ts';
import type { Channel } from '../governance/topic.ts';
import { barrier } from '../tokens/barrier.ts';
import { runDestinations } from './keeper.ts';
import { Letters, type Letter } from './letters.ts';
import { eventOf } from './references.ts';
import { loadReports, reportId } from './reports.ts';
import { checkDestinations, listDestinations } from './status.ts';
import { noteWhatIsTakenBack } from './taken-back.ts';

const CHECK_EVERY_MS = 30_000;

type Named = { cluster?: string | undefined; destination: string; barredTags?: string[] };

export const destinationCapability: Capability<typeof destinationMethods, typeof destinationStreams> = (
  context,
  services,
) => {
  const { store, connections, serving, now } = context;
  const { intake, courier } = services;
  const startedAtMs = Date.now();
  const byConnection = new Map<string, Letters>();
  if (serving && serving.config.destinations.length > 0) noteWhatIsTakenBack(store);

  function channelOf({ name }: Connection): Channel {
    const connection = connections.choose(name);
    const host = connections.governanceHost(connection);
    const { workspace, governanceTopic: topic } = connection;
    return { workspace: workspace ?? 0, topic, host, client: connections.client(host) };
  }

  function lettersOf(connection: Connection): Letters {
    const key = `${connection.workspace} ${connection.name}`;
    const letters = byConnection.get(key) ?? new Letters(() => channelOf(connection));
    byConnection.set(key, letters);
    return letters;
  }

  const list = (cluster: string | undefined) =>
    workspacesOf(context, cluster).flatMap((via) => listDestinations(context, via));

  async function check(via: Connection): Promise<void> {
    if (via.recording || loadReports(store, via.workspace).length === 0) return;
    await checkDestinations(context, via, channelOf(via), lettersOf(via));
    context.emit({ type: 'changed' });
  }

  async function open({ cluster, destination, barredTags = [] }: Named) {
    const isKnown = ({ workspace }: Connection) =>
      loadReports(store, workspace).some(({ name }) => name === destination);
    if (!isKnown(connections.choose(cluster))) await intake.catchUp(cluster);
    const { connection, channel } = await intake.reach(cluster);
    const letters = lettersOf(connection);
    await letters.read();
    if (!isKnown(connection) && letters.count(destination) === 0)
      fail(
        'unknown-destination',
        `There is no destination named ${destination}.`,
        'List them with: headwater destinations',
      );
    const isBarred = barrier(store, channel.workspace, barredTags);
    const visible = letters.of(destination).filter(({ subject }) => subject === null || !isBarred(subject));
    return { connection, channel, letters, visible };
  }

  async function choose({ letters: ids, ...named }: Named & { letters: string[] | 'all' }) {
    const { letters, visible } = await open(named);
    if (ids === 'all') return { letters, chosen: visible };
    const [wanted, known] = [new Set(ids), new Set(visible.map(({ id }) => id))];
    const missing = [...wanted.difference(known)];
    if (missing.length > 0)
      fail(
        'not-found',
        `${named.destination} has no dead letter ${formatSome(missing)}.`,
        'It may have been replayed or discarded already. Nothing was changed.',
      );
    return { letters, chosen: visible.filter(({ id }) => wanted.has(id)) };
  }

  /** The field comes from the cache, since the name of a tag may be erased. */
  function toDeadLetter(workspace: number, letter: Letter): DeadLetter {
    const { event, ...rest } = letter;
    const field = eventOf(store, workspace, letter)?.field ?? null;
    return {
      ...rest,
      field,
      type: event?.type ?? null,
      event: event?.id ?? null,
      offset: event?.offset ?? null,
    };
  }

  return {
    keeper: (connection, signal) => async () => {
      if (serving)
        await runDestinations({ context, serving, services, lettersOf, startedAtMs }, connection, signal);
      else {
        const via = workspacesOf(context, undefined).find(({ key }) => key === connection.key);
        if (via) await check(via);
      }
      return serving ? 2 ** 31 - 1 : CHECK_EVERY_MS;
    },
    methods: {
      'destinations.list': ({ cluster }) => list(cluster),
      async 'destinations.check'({ cluster }) {
        const live = connections.select(cluster).filter(({ recording }) => !recording);
        const hosts = new Set(live.map((connection) => connections.governanceHost(connection).key));
        await Promise.all([...hosts].map((key) => courier.exchange(key, { retryBlocked: false })));
        await Promise.all(workspacesOf(context, cluster).map(check));
        return list(cluster);
      },
      async 'destinations.forget'(named) {
        const { connection, channel, letters, visible } = await open(named);
        await intake.catchUp(connection.name);
        await check(connection);
        const found = listDestinations(context, connection).find(({ name }) => name === named.destination);
        if (found && found.state !== 'stopped' && found.state !== 'silent')
          fail(
            'conflict',
            `${found.name} is still run by ${found.instance}.`,
            "Take it out of the service's config first, and restart the service.",
          );
        await letters.settle(visible);
        await (
          await openTopic(context, channel)
        )([{ key: reportId(named.destination), value: null }]);
        await attempt(() => intake.catchUp(connection.name));
        return null;
      },
      async 'deadLetters.list'(named) {
        const { channel, visible } = await open(named);
        return visible.map((letter) => toDeadLetter(channel.workspace, letter));
      },
      async 'deadLetters.replay'(input) {
        const { letters, chosen } = await choose(input);
        await letters.put(chosen.map((letter) => ({ ...letter, replayAskedAt: now() })));
        return { count: chosen.length };
      },
      async 'deadLetters.discard'(input) {
        const { letters, chosen } = await choose(input);
        await letters.settle(chosen);
        await check(connections.choose(input.cluster));
        return { count: chosen.length };
      },
    },
    streams: {},
  };
};
