import type { Store } from '../store/store.ts';

/** How far the cache has applied a partition of the topic. */
export function savedOffset(store: Store, workspace: number, partition: number): bigint | null {
  const row = store.get<{ next: string }>(
    'SELECT CAST(next_offset AS TEXT) AS next FROM workspace_offsets WHERE workspace = @workspace AND partition = @partition',
    { workspace, partition },
  );
  return row ? BigInt(row.next) : null;
}

/** Whether the cache has ever had all of the topic. */
export const wasReadWhole = (store: Store, workspace: number | null): boolean =>
  store.count('SELECT count(read_at) FROM workspaces WHERE id = @workspace', { workspace }) > 0;
