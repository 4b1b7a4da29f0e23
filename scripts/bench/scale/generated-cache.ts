import '../engine-source.ts';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../../setup/boot/error.js';
import type { Size } from './generated-cluster.ts';

export const HUGE = { topics: 50_000, fields: 500_000, groups: 10_000, acls: 50_000, events: 30_000 };

/** Fills a new data folder with the connection `generated`, a recording of a cluster of this size. */
export async function generateCache(dataDir: string, size: Size): Promise<void> {
  const { fill } = await import('./fill.ts');
  await fill(dataDir, size);
}

const SIZES = { huge: HUGE, small: { topics: 500, fields: 5000, groups: 100, acls: 500, events: 300 } };

/** Gives the data folder of a size, which is generated when it is first asked for. */
export type Caches = (size: keyof typeof SIZES) => Promise<string>;

export const cachesIn =
  (dir: string): Caches =>
  async (size) => {
    const dataDir = join(dir, size);
    if (existsSync(dataDir)) return dataDir;
    say(`Generating the ${size} cache…`);
    await generateCache(dataDir, SIZES[size]);
    return dataDir;
  };
