// Which clients in the brokers' logs are behind a producer.
import {
  clue,
  describeClient,
  type Client,
  type LoggedWriter,
  type Scene,
  type Tie,
  type Trace,
} from './scene.ts';

const CLOCK_SKEW_MS = 60_000;
const FARTHEST_ZONE_MS = 14 * 3_600_000;
/** A record is stamped a moment before the broker logs it. */
const LOG_DELAY_MS = 2000;

export const slackOf = (zoneKnown: boolean): number => CLOCK_SKEW_MS + (zoneKnown ? 0 : FARTHEST_ZONE_MS);

/** A log that gives only the principal may mean any of its clients. */
const mayBe = (vague: Client, other: Client) =>
  (vague.principal === null || vague.principal === other.principal) &&
  (vague.clientId === null || vague.clientId === other.clientId);

/** Each client once, by the log that says the most about it. */
function mostTelling<Each extends Client>(clients: Each[]): Each[] {
  const byName = Map.groupBy(clients, ({ principal, clientId }) => JSON.stringify([principal, clientId]));
  const once = [...byName.values()].flatMap((same) => same.slice(0, 1));
  const isWhole = ({ principal, clientId }: Client) => principal !== null && clientId !== null;
  return once.filter((each) => isWhole(each) || !once.some((other) => other !== each && mayBe(each, other)));
}

export const loggedClients = ({ logged }: Scene): LoggedWriter[] => mostTelling(logged);

export const loggedClue = ({ topic }: Scene, writer: LoggedWriter) =>
  clue(
    writer.source,
    'inferred',
    `A log shows ${describeClient(writer)} writing to ${topic}, but not as which producer.`,
    writer.firstSeen,
    writer.lastSeen,
  );

/** Nothing shows that these records came from more than one program. */
export const isOneProgram = ({ producerId, headers, codecs }: Trace): boolean =>
  // A client leaves a batch uncompressed where that is smaller.
  producerId !== null || (!headers.mixed && codecs.filter((codec) => codec !== 'none').length <= 1);

export const isAlone = (scene: Scene): boolean =>
  scene.complete && scene.producers.length === 1 && scene.producers.every(isOneProgram);

function overlaps(
  { firstWrite, lastWrite }: Trace,
  { firstSeen, lastSeen, zoneKnown }: LoggedWriter,
): boolean {
  if (firstWrite === null || lastWrite === null) return true;
  const slackMs = slackOf(zoneKnown);
  return (
    Date.parse(firstWrite) <= Date.parse(lastSeen) + slackMs &&
    Date.parse(lastWrite) >= Date.parse(firstSeen) - slackMs
  );
}

function exactTies({ logged }: Scene, { ties, transactionalId }: Trace): Tie[] {
  const holders =
    transactionalId === null ? [] : logged.filter((each) => each.transactionalId === transactionalId);
  const byTransaction = holders.map((writer) => {
    const text = `A log shows ${describeClient(writer)} writing with that transactional id.`;
    return { ...writer, clue: clue(writer.source, 'observed', text, writer.firstSeen, writer.lastSeen) };
  });
  return mostTelling([...ties, ...byTransaction]);
}

export interface Clients {
  ties: Tie[];
  /** No other client can be behind it. */
  exhaustive: boolean;
}

export function clientsOf(scene: Scene, producer: Trace): Clients {
  const { producerId, transactionalId, firstWrite, lastWrite } = producer;
  const exact = exactTies(scene, producer);
  if (producerId !== null && exact.length > 0) return { ties: exact, exhaustive: true };
  if (exact.length === 0 && !isAlone(scene)) return { ties: [], exhaustive: producerId !== null };

  const elsewhere = scene.producers.flatMap((other) => (other === producer ? [] : other.ties));
  const isKnown = (writer: Client) => [...exact, ...elsewhere].some((tie) => mayBe(writer, tie));
  const possible = scene.logged.filter((each) => each.transactionalId === null && overlaps(producer, each));
  const loose = mostTelling(possible)
    .filter((writer) => !isKnown(writer) && (transactionalId === null || writer.source !== 'request-log'))
    .map((writer) => ({ ...writer, clue: loggedClue(scene, writer) }));
  const ties = [...exact, ...loose];
  const spansItsWrites = (writer: LoggedWriter) =>
    ties.some((tie) => mayBe(writer, tie)) &&
    Date.parse(writer.firstSeen) - LOG_DELAY_MS <= Date.parse(firstWrite ?? '') &&
    Date.parse(writer.lastSeen) + LOG_DELAY_MS >= Date.parse(lastWrite ?? '');
  return { ties, exhaustive: ties.length === 0 ? producerId !== null : possible.some(spansItsWrites) };
}
