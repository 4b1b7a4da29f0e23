import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../../../shared/format.ts';
import { say } from '../../setup/boot/error.js';
import { drive } from './launch.ts';
import { openLiveTail, recordsPassed } from './live-view.ts';
import { byRole, total, usageOf, type Usage } from './processes.ts';
import { median, type Row } from '../rows.ts';
import { connect, type Scene } from './scene.ts';
import { produceOrders } from './traffic.ts';

const SAMPLE_MS = 5000;
/** Heaps and caches first grow to their working size. */
const WARM_UP_SHARE = 0.25;
const FLAT_MB_PER_MINUTE = 1;

type Sample = { minute: number; usage: Usage[] };

/** The median slope between any two samples, which the sawtooth of garbage collection does not tilt. */
function slope(samples: Sample[], role?: string): number {
  const points = samples.map(({ minute, usage }) => ({ minute, mb: total(usage, 'ownMb', role) }));
  return median(
    points.flatMap((from, at) =>
      points.slice(at + 1).map((to) => (to.mb - from.mb) / (to.minute - from.minute)),
    ),
  );
}

export async function measureTail(scene: Scene, minutes: number): Promise<Row[]> {
  const [bootstrap, dataDir] = [await scene.bootstrap(), join(scene.dir, 'tail')];
  await connect(dataDir, bootstrap);
  const { app, page } = await drive(scene, dataDir);
  const stop = await produceOrders(bootstrap);
  try {
    await openLiveTail(page);
    const pid = await app.evaluate(() => process.pid);
    const [startMs, before] = [performance.now(), await recordsPassed(page)];
    const samples: Sample[] = [];
    for (let minute = 0; minute < minutes;) {
      await sleep(SAMPLE_MS);
      const [last, usage] = [minute, usageOf(pid)];
      minute = (performance.now() - startMs) / 60_000;
      samples.push({ minute, usage });
      if (Math.floor(minute) > Math.floor(last))
        say(`Minute ${Math.floor(minute)}: ${byRole((role) => total(usage, 'ownMb', role), 0, ' MB')}`);
    }
    const records = (await recordsPassed(page)) - before;
    if (!(records > 0)) throw new Error('The tail stood still.');
    const settled = samples.filter(({ minute }) => minute > minutes * WARM_UP_SHARE);
    const usual = (role?: string) => median(settled.map(({ usage }) => total(usage, 'pssMb', role)));
    return [
      {
        work: `Memory in a ${minutes}-minute tail of ${formatCount(records)} records`,
        figure: byRole(usual, 0, ' MB'),
      },
      {
        work: 'Its growth after the first quarter',
        figure: byRole((role) => slope(settled, role), 2, ' MB a minute'),
        target: {
          text: `Flat: under ${FLAT_MB_PER_MINUTE} MB a minute`,
          isMet: slope(settled) < FLAT_MB_PER_MINUTE,
        },
      },
    ];
  } finally {
    stop();
    await app.close();
  }
}
