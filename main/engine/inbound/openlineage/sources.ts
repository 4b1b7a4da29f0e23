import type { SourceUse } from '../../../../shared/contract/audit.ts';
import type { Connection } from '../../clusters/connections.ts';
import { eventSourceOf, sourceNameOf } from '../../evidence/observation.ts';
import { displayTime } from '../../governance/events.ts';
import type { Store } from '../../store/store.ts';

/** Adds the jobs that only the topic tells of. The service keeps no sightings, so nobody could forget them otherwise. */
export function withLineageSources(
  store: Store,
  { name: cluster, workspace }: Connection,
  own: SourceUse[],
): SourceUse[] {
  const listed = new Set(own.map(({ source }) => source));
  const shared = store
    .all<{ source: string; facts: number; time: string }>(
      `SELECT source, count(*) FILTER (WHERE value != 'null') AS facts, max(time) AS time FROM observations
       WHERE workspace = @workspace AND instr(source, @prefix) = 1 GROUP BY source ORDER BY source`,
      { workspace, prefix: eventSourceOf('openlineage/') },
    )
    .map(({ source, facts, time }) => ({
      cluster,
      source: sourceNameOf(source),
      facts,
      lastSeen: displayTime(time),
    }));
  return [...own, ...shared.filter(({ source }) => !listed.has(source))];
}
