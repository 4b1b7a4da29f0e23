import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

/** Tells whether a topic that was scanned at some time is missing from a later sync. With `only`, of that one alone. */
export function goneSince(store: Store, { key }: Connection, only?: string) {
  const listedAt = store.get<{ time: string | null }>(
    "SELECT synced_at AS time FROM cache_parts WHERE connection = @key AND part = 'topics' AND state = 'ok'",
    { key },
  )?.time;
  const names = "SELECT name FROM cache_entities WHERE connection = @key AND kind = 'topic'";
  const rows =
    only === undefined
      ? store.all<{ name: string }>(names, { key })
      : store.all<{ name: string }>(`${names} AND name = @only`, { key, only });
  const listed = new Set(rows.map(({ name }) => name));
  return (topic: string, scannedAt: string | null): boolean =>
    !!listedAt && scannedAt !== null && scannedAt < listedAt && !listed.has(topic);
}
