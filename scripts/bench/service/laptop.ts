// A second laptop: the window's engine, and a reader of its database that notes when each event is there.
import Database from 'better-sqlite3';
import { once } from 'node:events';
import { join } from 'node:path';
import { withEngine } from '../../demo/engine.ts';
import { nowMs } from './clock.ts';

const [dataDir = ''] = process.argv.slice(2);

const database = new Database(join(dataDir, 'headwater.db'), { readonly: true });
const since = database
  .prepare<[number], [number, string]>('SELECT rowid, value FROM decisions WHERE rowid > ?')
  .raw();
let seen = 0;
let arrivals: [string, number][] = [];
setInterval(() => {
  for (const [rowid, value] of since.all(seen)) {
    seen = Math.max(seen, rowid);
    arrivals.push([JSON.parse(value) as string, nowMs()]);
  }
}, 1);

process.on('message', () => {
  process.send?.(arrivals);
  arrivals = [];
});
await withEngine({ dataDir, background: true }, async (call) => {
  await call('sync.run', {});
  process.send?.([]);
  await once(process, 'disconnect');
});
process.exit();
