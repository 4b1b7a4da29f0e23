import { attempt } from '../../../shared/problem.ts';
import type { DestinationConfig } from '../../../shared/service/destinations.ts';
import { destinationLabel } from '../../../shared/wording/destination.ts';
import type { Services } from '../capability.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { onOneInstance, type Share } from '../duties/sharing.ts';
import type { Serving } from '../serving.ts';
import type { Position } from './feed.ts';
import { holdDestination, type Appointment } from './hold.ts';
import { groupNameOf } from './reports.ts';
import { positionAt } from './start.ts';

const topicOf = ({ connections }: Context, connection: Connection) =>
  `${connections.governanceHost(connection).name} ${connection.governanceTopic}`;

/** Those that the config gives this connection, but for any that could not run. */
function destinationsOf(context: Context, { config, log }: Serving, connection: Connection) {
  const all = context.connections.list();
  const ownerOf = ({ cluster }: DestinationConfig) =>
    all.find(({ name }) => (cluster === undefined ? all.length === 1 : name === cluster));
  const isReadOnly = context.connections.governanceHost(connection).mode === 'read-only';
  return config.destinations.filter((settings, at) => {
    if (ownerOf(settings)?.key !== connection.key) return false;
    const hasTwin = config.destinations.slice(0, at).some((other) => {
      const owner = other.name === settings.name && ownerOf(other);
      return owner && topicOf(context, owner) === topicOf(context, connection);
    });
    if (!isReadOnly && !hasTwin) return true;
    const why = isReadOnly
      ? 'its connection is read-only and joins no group. Change the mode to metadata.'
      : 'another of this name follows the same governance topic. Rename one.';
    log.error(
      { workspace: connection.name, destination: settings.name },
      `A destination does not run: ${why}`,
    );
    return false;
  });
}

/** Takes part in the group of each of the connection's destinations, until the signal aborts. */
export async function runDestinations(
  {
    startedAtMs,
    ...common
  }: Pick<Appointment, 'context' | 'serving' | 'lettersOf'> & { services: Services; startedAtMs: number },
  connection: Connection,
  signal: AbortSignal,
): Promise<void> {
  const { context, serving, services } = common;
  const destinations = destinationsOf(context, serving, connection);
  if (destinations.length === 0) return;
  const cluster = connection.name;
  const look = async () => positionAt((await services.intake.reach(cluster)).channel, startedAtMs);
  const early = attempt(look);
  const fresh = (): Promise<Position | null> => early.then((reply) => (reply.ok ? reply.value : look()));
  await Promise.all(
    destinations.map((settings) => {
      const sharing = { name: groupNameOf(settings.name), label: destinationLabel(settings.name) };
      const work = (share: Share) => holdDestination({ ...common, cluster, settings, fresh }, share);
      return onOneInstance(context, connection, sharing, work, signal);
    }),
  );
}
