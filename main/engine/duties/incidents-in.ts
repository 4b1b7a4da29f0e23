// The service's incidents, as a laptop shows them.
import type { Incident } from '../../../shared/contract/alerts.ts';
import { whyUnheard } from '../../../shared/wording/duty.ts';
import { parseId } from '../../../shared/ids.ts';
import type { Connection } from '../clusters/connections.ts';
import { readAlertEvents } from './alert-events.ts';
import { wordFinder, type Reader } from './instances.ts';
import { readStatuses, shortDigest } from './status.ts';

/** After this, a service that was shut down for good no longer fills the list. */
const FORGET_UNHEARD_MS = 7 * 86_400_000;
const REMEMBER_TOLD_MS = 366 * 86_400_000;

/** Negative, so that it is no local incident's. */
const numberOf = (incident: string) => -1 - parseInt(shortDigest(incident).slice(0, 12), 16);

export const sameTrouble = (a: Incident) => (b: Incident) => a.kind === b.kind && a.name === b.name;

export function openInService(
  reader: Reader,
  { name: cluster, workspace, clusterId }: Connection,
): Incident[] {
  if (!clusterId) return [];
  const wordOf = wordFinder(reader, workspace);
  return readStatuses(reader.store, workspace, 'incident', clusterId).flatMap(
    ({ time, data }): Incident | [] => {
      const { kind, name, entity, title, detail, since } = data;
      const [service, nowMs] = [wordOf(data), Date.parse(reader.now())];
      if (!service.live && nowMs - Date.parse(service.heardAt ?? time) > FORGET_UNHEARD_MS) return [];
      return {
        id: numberOf(data.incident),
        cluster,
        rule: null,
        kind,
        name,
        entity,
        title,
        detail,
        since,
        state: service.live ? data.state : 'unknown',
        unknownWhy: service.live ? data.unknownWhy : whyUnheard(service, nowMs),
        closedAt: null,
        ending: null,
        service,
      };
    },
  );
}

export const closedInService = ({ store }: Reader, { name: cluster, workspace, clusterId }: Connection) =>
  readAlertEvents(store, workspace).flatMap(({ event: { source, time, data } }): Incident | [] => {
    const { incident, clusterId: about, ...said } = data;
    if (about !== clusterId || said.closedAt === null) return [];
    const instance = parseId(source)?.name.replace(/^service\//, '') ?? source;
    const service = { instance, heardAt: time, live: false };
    return {
      ...said,
      id: numberOf(incident),
      cluster,
      rule: null,
      state: 'closed',
      unknownWhy: null,
      service,
    };
  });

/** Splits the open ones by whether they were handed out before. Each that fires is new once, to whichever process asks first. */
export function claimFromService(
  reader: Reader,
  connection: Connection,
): { fresh: Incident[]; told: Incident[] } {
  const { store, now } = reader;
  const { workspace } = connection;
  const open = openInService(reader, connection);
  if (open.length === 0) return { fresh: [], told: [] };
  const known = new Set(
    store
      .all<{ incident: string }>('SELECT incident FROM service_incidents_told WHERE workspace = @workspace', {
        workspace,
      })
      .map(({ incident }) => Number(incident)),
  );
  const fresh = open.filter(
    ({ id, state }) =>
      state === 'firing' &&
      !known.has(id) &&
      store.run('INSERT OR IGNORE INTO service_incidents_told VALUES (@workspace, @incident, @time)', {
        workspace,
        incident: String(id),
        time: now(),
      }) > 0,
  );
  if (fresh.length > 0)
    store.run('DELETE FROM service_incidents_told WHERE time < @before', {
      before: new Date(Date.parse(now()) - REMEMBER_TOLD_MS).toISOString(),
    });
  return { fresh, told: open.filter(({ id }) => known.has(id)) };
}
