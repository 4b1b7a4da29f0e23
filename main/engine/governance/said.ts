import type { Store } from '../store/store.ts';

/** What each source now says of a field, as JSON, the latest first. */
export function saidBySources(store: Store, workspace: number | null, subject: string, field: string) {
  const here = 'workspace = @workspace AND subject = @subject AND field = @field';
  return store
    .all<{ value: string; source: string }>(
      `SELECT value, time, source FROM observations WHERE ${here} AND record -> '$.data.endedAt' IS NULL
       UNION ALL SELECT value, last_seen, source FROM sightings WHERE ${here} AND ended_at IS NULL
       ORDER BY time DESC, source DESC`,
      { workspace, subject, field },
    )
    .filter(({ source }, at, all) => all.findIndex((each) => each.source === source) === at);
}

/** Whether those who speak of a field do not all say the same. */
export const disagree = (said: { value: string }[]): boolean =>
  said.some(({ value }) => value !== said[0]?.value);
