// What the ingested logs say of a topic's producers.
import type { Store } from '../store/store.ts';
import { appendsOf, keyOf, type Place } from './appends.ts';
import { slackOf } from './attribution/clients.ts';
import { isDefaultClientId, stemOf } from './attribution/naming.ts';
import { clue, describeClient, type Client, type LoggedWriter, type Tie } from './attribution/scene.ts';

const CLIENT = "nullif(principal, '') AS principal, nullif(client_id, '') AS clientId";
const REQUEST_LOG = 'request-log';

export const loggedWriters = (store: Store, clusterId: string | null, topic: string): LoggedWriter[] =>
  store
    .all<Omit<LoggedWriter, 'zoneKnown'> & { zoneKnown: number }>(
      `SELECT ${CLIENT}, nullif(transactional_id, '') AS transactionalId, source, first_seen AS firstSeen,
         last_seen AS lastSeen, zone_known AS zoneKnown
       FROM log_writers WHERE cluster_id = @clusterId AND topic = @topic ORDER BY last_seen DESC`,
      { clusterId, topic },
    )
    .map((row) => ({ ...row, zoneKnown: row.zoneKnown === 1 }));

/** The principals under which clients with unrelated names have written. */
export function sharedPrincipals(store: Store, clusterId: string | null): Set<string> {
  const clients = store.all<{ principal: string; clientId: string; transactionalId: string }>(
    `SELECT principal, client_id AS clientId, transactional_id AS transactionalId
       FROM log_writers WHERE cluster_id = @clusterId AND client_id <> ''
     UNION SELECT principal, client_id, transactional_id
       FROM log_producer_ids WHERE cluster_id = @clusterId AND client_id <> ''`,
    { clusterId },
  );
  const programOf = ({ clientId, transactionalId }: (typeof clients)[number]) =>
    stemOf(transactionalId && isDefaultClientId(clientId, transactionalId) ? transactionalId : clientId);
  return new Set(
    [...Map.groupBy(clients, ({ principal }) => principal)]
      .filter(([, own]) => new Set(own.map(programOf)).size > 1)
      .map(([principal]) => principal),
  );
}

function givenTo(store: Store, clusterId: string | null, producerId: string): Tie[] {
  return store
    .all<Client & { time: string }>(
      `SELECT ${CLIENT}, time FROM log_producer_ids
       WHERE cluster_id = @clusterId AND producer_id = @producerId ORDER BY time DESC`,
      { clusterId, producerId },
    )
    .map(({ time, ...client }) => {
      const text = `The request log shows producer id ${producerId} being given to ${describeClient(client)}.`;
      return { ...client, clue: clue(REQUEST_LOG, 'observed', text, time) };
    });
}

/** Gives the clients that the request log ties to a producer. Its batches are only asked for if they could tell. */
export function tieFinder(store: Store, clusterId: string | null, topic: string, logged: LoggedWriter[]) {
  const appends = new Map(
    appendsOf(store, clusterId, topic).map((each) => [keyOf(each.partition, each.offset), each]),
  );
  const slackMs = slackOf(logged.every(({ zoneKnown }) => zoneKnown));

  function senderOf([partition, offset, bytes, timeMs]: Place): Tie[] {
    const append = appends.get(keyOf(partition, offset));
    // A batch of another size, or one made after the request, is in a later topic of the same name.
    if (append?.bytes !== bytes || (timeMs ?? 0) > Date.parse(append.time) + slackMs) return [];
    const client = { principal: append.principal || null, clientId: append.clientId || null };
    const text = `The request log shows ${describeClient(client)} sending its batch at offset ${offset} of partition ${partition}.`;
    return [{ ...client, clue: clue(REQUEST_LOG, 'observed', text, append.time) }];
  }

  return (producerId: string | null, places: () => Place[]): Tie[] => [
    ...(producerId === null ? [] : givenTo(store, clusterId, producerId)),
    ...(appends.size === 0 ? [] : places().flatMap(senderOf)),
  ];
}
