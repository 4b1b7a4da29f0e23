import type { Incident } from '../../../shared/contract/alerts.ts';
import type { Connection } from '../clusters/connections.ts';
import { claimFromService, closedInService, openInService, sameTrouble } from '../duties/incidents-in.ts';
import type { Reader } from '../duties/instances.ts';

const STATES = { open: 'closed_at IS NULL', closed: 'closed_at NOT NULL', all: 'TRUE' };

const select = ({ store }: Reader, { key, name: cluster }: Connection, where: string) =>
  store.all<Incident>(
    `SELECT id, @cluster AS cluster, rule, kind, name, entity, title, detail, since,
       CASE WHEN closed_at NOT NULL THEN 'closed' WHEN unknown_why NOT NULL THEN 'unknown'
         WHEN good_since NOT NULL THEN 'recovering' ELSE 'firing' END AS state,
       unknown_why AS unknownWhy, closed_at AS closedAt, ending
     FROM alert_incidents WHERE connection = @key AND opened_at NOT NULL AND ${where} ORDER BY id DESC`,
    { key, cluster },
  );

export const ownIncidents = (
  reader: Reader,
  connection: Connection,
  state: keyof typeof STATES = 'open',
): Incident[] => select(reader, connection, STATES[state]);

/** With the service's, but for those that a rule here has open too. */
export function listIncidents(
  reader: Reader,
  connection: Connection,
  state: keyof typeof STATES = 'open',
): Incident[] {
  const own = ownIncidents(reader, connection, state);
  const open = own.filter(({ closedAt }) => closedAt === null);
  return [
    ...own,
    ...(state === 'closed'
      ? []
      : openInService(reader, connection).filter((each) => !open.some(sameTrouble(each)))),
    ...(state === 'open' ? [] : closedInService(reader, connection)),
  ];
}

function claimOwn(reader: Reader, connection: Connection): Incident[] {
  const untold = () => select(reader, connection, `${STATES.open} AND NOT notified`);
  if (untold().length === 0) return [];
  return reader.store.transaction(() => {
    const incidents = untold();
    for (const { id } of incidents)
      reader.store.run('UPDATE alert_incidents SET notified = 1 WHERE id = @id', { id });
    return incidents;
  });
}

/**
 * The open incidents that nobody has been told of. Each is handed out once, to whichever process asks first, and only
 * the first counts of the same trouble here and in the service.
 */
export function claimUntold(reader: Reader, connection: Connection): Incident[] {
  const { fresh, told } = claimFromService(reader, connection);
  const own = claimOwn(reader, connection).filter(
    (each) => !told.some((other) => other.state === 'firing' && sameTrouble(each)(other)),
  );
  const open = fresh.length > 0 ? ownIncidents(reader, connection) : [];
  return [...own, ...fresh.filter((each) => !open.some(sameTrouble(each)))];
}
