// What the service says of its imports on the governance topic, and what a laptop makes of that.
import { z } from 'zod';
import { AtlasServiceStatus, type AtlasSource } from '../../../shared/contract/atlas.ts';
import { eventSourceOf, sourceNameOf } from '../evidence/observation.ts';
import { parseJson } from '../formats/parse-json.ts';
import { displayTime } from '../governance/events.ts';
import type { Store } from '../store/store.ts';
import { SOURCE_PREFIX } from './own-notes.ts';

const STATUS_TYPE = 'headwater.service.atlas.v1';

const StatusEvent = z.object({
  data: AtlasServiceStatus.extend({ name: z.string().max(64), partition: z.int() }),
});
export type Status = z.infer<typeof StatusEvent>['data'];

/** Its id is its key, so each replaces the one before. */
export function statusRecord(data: Status, time: string) {
  const id = `service://atlas/${data.name}/${data.partition}`;
  const event = {
    specversion: '1.0',
    id,
    source: 'headwater://service',
    time,
    type: STATUS_TYPE,
    subject: id,
    data,
  };
  return { key: id, value: JSON.stringify(event) };
}

export const loadStatuses = (store: Store, workspace: number | null): Status[] =>
  store
    .all<{ record: string }>(
      `SELECT record FROM other_events WHERE workspace = @workspace AND type = @type
       AND id > 'service://atlas/' AND id < 'service://atlas0' ORDER BY id`,
      { workspace, type: STATUS_TYPE },
    )
    .flatMap(({ record }) => StatusEvent.safeParse(parseJson(record)).data?.data ?? []);

export function retractStatus(store: Store, workspace: number, name: string): void {
  store.run(
    `INSERT OR IGNORE INTO retractions SELECT workspace, record_key FROM other_events
     WHERE workspace = @workspace AND type = @type AND id > @stem || '/' AND id < @stem || '0' AND record_key NOT NULL`,
    { workspace, type: STATUS_TYPE, stem: `service://atlas/${name}` },
  );
}

/** The holder of the first partition imports. The others only follow. */
function merged(statuses: Status[]): AtlasServiceStatus | null {
  const [first] = statuses;
  if (!first) return null;
  return {
    importedAt: first.importedAt,
    following: first.following,
    omitted: first.omitted,
    problem: statuses.find(({ problem }) => problem)?.problem ?? null,
    setAside: statuses.flatMap(({ setAside }) => setAside).slice(0, 20),
  };
}

export function listSources(store: Store, workspace: number | null): AtlasSource[] {
  const count = (table: string, prefix: string, time: string, holds: string) =>
    store.all<{ source: string; facts: number; time: string }>(
      `SELECT source, count(*) FILTER (WHERE ${holds}) AS facts, max(${time}) AS time FROM ${table}
       WHERE workspace = @workspace AND source GLOB @prefix || '*' GROUP BY source`,
      { workspace, prefix },
    );
  const counts = new Map(
    [
      ...count('observations', eventSourceOf(SOURCE_PREFIX), 'time', "value <> 'null'"),
      // Only while the team does not have it yet.
      ...count('sightings', SOURCE_PREFIX, 'last_seen', 'ended_at IS NULL').filter(({ source }) =>
        store.count(
          'SELECT count(*) FROM sightings WHERE workspace = @workspace AND source = @source AND due',
          { workspace, source },
        ),
      ),
    ].map((row) => [sourceNameOf(row.source).slice(SOURCE_PREFIX.length), row]),
  );
  const statuses = Map.groupBy(loadStatuses(store, workspace), ({ name }) => name);
  return [...new Set([...counts.keys(), ...statuses.keys()])].sort().map((name) => {
    const { facts = 0, time } = counts.get(name) ?? {};
    return {
      name,
      facts,
      lastSeen: time ? displayTime(time) : null,
      service: merged(statuses.get(name) ?? []),
    };
  });
}
