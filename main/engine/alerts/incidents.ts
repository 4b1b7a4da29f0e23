import type { Incident } from '../../../shared/contract/alerts.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';

type Reader = Pick<Context, 'store'>;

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

export const listIncidents = (
  reader: Reader,
  connection: Connection,
  state: keyof typeof STATES = 'open',
): Incident[] => select(reader, connection, STATES[state]);

/** The open incidents that nobody has been told of. Each is handed out once, to whichever process asks first. */
export function claimUntold(reader: Reader, connection: Connection): Incident[] {
  const untold = () => select(reader, connection, `${STATES.open} AND NOT notified`);
  if (untold().length === 0) return [];
  return reader.store.transaction(() => {
    const incidents = untold();
    for (const { id } of incidents)
      reader.store.run('UPDATE alert_incidents SET notified = 1 WHERE id = @id', { id });
    return incidents;
  });
}
