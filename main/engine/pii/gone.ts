import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

/** Tells whether a topic that was scanned at some time is missing from a later sync. */
export function goneSince(store: Store, { key }: Connection) {
  const listedAt = store.get<{ time: string | null }>(
    "SELECT synced_at AS time FROM cache_parts WHERE connection = @key AND part = 'topics' AND state = 'ok'",
    { key },
  )?.time;
  const isListed = (topic: string) =>
    store.get("SELECT 1 FROM cache_entities WHERE connection = @key AND kind = 'topic' AND name = @topic", {
      key,
      topic,
    });
  return (topic: string, scannedAt: string | null): boolean =>
    !!listedAt && scannedAt !== null && scannedAt < listedAt && !isListed(topic);
}
