import Database from 'better-sqlite3';
import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { formatCount } from '../../../shared/format.ts';
import { LOOPBACK } from '../../kafka/ports.ts';
import { say } from '../../setup/boot/error.js';
import { HUGE } from '../scale/generated-cache.ts';
import { launch } from './launch.ts';
import { median, withinTwice, type Row } from '../rows.ts';
import type { Scene } from './scene.ts';

/**
 * A recording has no background work, which would flatter the start. So the connection is made a live one,
 * whose broker has not answered yet. Returns how to close that stand-in.
 */
async function goLive(dataDir: string): Promise<() => void> {
  const server = createServer((socket) => socket.on('error', () => {}).resume());
  await once(server.listen(0, LOOPBACK), 'listening');
  const db = new Database(join(dataDir, 'headwater.db'));
  db.prepare(
    "UPDATE connections SET recording = 0, settings = json_set(settings, '$.bootstrap', json_array(?))",
  ).run(`${LOOPBACK}:${(server.address() as AddressInfo).port}`);
  db.close();
  return () => server.close();
}

const spread = (times: number[]) =>
  `${Math.round(median(times))} ms (${Math.round(Math.min(...times))}–${Math.round(Math.max(...times))})`;

export async function measureStart(scene: Scene, rounds: number): Promise<Row[]> {
  const dataDir = await scene.hugeFolder('start');
  const stop = await goLive(dataDir);
  const [empty, ours, viaHome]: [number[], number[], number[]] = [[], [], []];
  async function time(folder?: string, ...flags: string[]): Promise<number> {
    const { ms, rows, close } = await launch(scene, folder, ...flags);
    await close();
    if (folder && rows !== HUGE.topics) throw new Error(`The list has ${rows} topics, not ${HUGE.topics}.`);
    return ms;
  }
  try {
    // Chromium keeps a script's compiled code from its second load on.
    say('Warming up…');
    const first = { empty: await time(), ours: await time(dataDir) };
    await time(dataDir);
    for (let round = 1; round <= rounds; round++) {
      say(`Round ${round} of ${rounds}…`);
      empty.push(await time());
      ours.push(await time(dataDir));
      viaHome.push(await time(dataDir, '--via-home'));
    }
    return [
      {
        work: `Start to a usable list of ${formatCount(HUGE.topics)} topics`,
        figure: spread(ours),
        baseline: spread(empty),
        target: withinTwice(median(ours), median(empty)),
      },
      {
        work: 'The same, when Home has begun its work first, as it has by a person’s click',
        figure: spread(viaHome),
        baseline: spread(empty),
        target: withinTwice(median(viaHome), median(empty)),
      },
      {
        work: 'The first start, with no compiled code kept',
        figure: `${Math.round(first.ours)} ms`,
        baseline: `${Math.round(first.empty)} ms`,
      },
    ];
  } finally {
    stop();
  }
}
