import '../engine-source.ts';
import type { Size } from './generated-cluster.ts';

export const HUGE = { topics: 50_000, fields: 500_000, groups: 10_000, acls: 50_000, events: 30_000 };

/** Fills a new data folder with the connection `generated`, a recording of a cluster of this size. */
export async function generateCache(dataDir: string, size: Size): Promise<void> {
  const { fill } = await import('./fill.ts');
  await fill(dataDir, size);
}
