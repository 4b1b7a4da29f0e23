import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../../../shared/format.ts';
import { openTap } from '../../../tests/support/tap.ts';
import { say } from '../../setup/boot/error.js';
import { HUGE } from '../scale/generated-cache.ts';
import { launch } from './launch.ts';
import { byRole, total, usageOf, type Usage } from './processes.ts';
import { withinTwice, type Row } from '../rows.ts';
import { connect, type Scene } from './scene.ts';
import { REAL } from './traffic.ts';

const SETTLE_MS = 15_000;
/** The longest pause between two refreshes, so that one is always counted. */
const WATCH_MS = 180_000;

/** Opens a window, leaves it alone until it has settled, and closes it after the work. */
async function whenSettled<T>(
  scene: Scene,
  dataDir: string | undefined,
  work: (pid: number) => T | Promise<T>,
) {
  const { pid, close } = await launch(scene, dataDir);
  try {
    await sleep(SETTLE_MS);
    return await work(pid);
  } finally {
    await close();
  }
}

function memoryRow(work: string, ours: Usage[], empty: Usage[]): Row {
  const show = (usage: Usage[]) => byRole((role) => total(usage, 'pssMb', role), 0, ' MB');
  const target = withinTwice(total(ours, 'pssMb'), total(empty, 'pssMb'));
  return { work, figure: show(ours), baseline: show(empty), target };
}

function requestRow(requests: string[]): Row {
  const perMinute = (count: number) => Number(((count * 60_000) / WATCH_MS).toFixed(1));
  const rates = [...Map.groupBy(requests, (name) => name)]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([name, { length }]) => `${name} ${perMinute(length)}`);
  return { work: 'Idle, requests a minute', figure: `${perMinute(requests.length)} (${rates.join(', ')})` };
}

/** The windows run one after another, since two at once would share Electron's pages and halve their weight. */
export async function measureIdle(scene: Scene): Promise<Row[]> {
  const tap = await openTap(await scene.bootstrap());
  try {
    const [connected, huge] = [join(scene.dir, 'idle'), await scene.hugeFolder('idle-huge')];
    await connect(connected, tap.address);
    say('Leaving three windows idle in turn…');
    const empty = await whenSettled(scene, undefined, usageOf);
    const cached = await whenSettled(scene, huge, usageOf);
    const { before, after, requests } = await whenSettled(scene, connected, async (pid) => {
      const [before, from] = [usageOf(pid), tap.requests.length];
      await sleep(WATCH_MS);
      return { before, after: usageOf(pid), requests: tap.requests.slice(from) };
    });
    const percent = (role?: string) =>
      ((total(after, 'cpuMs', role) - total(before, 'cpuMs', role)) / WATCH_MS) * 100;
    return [
      memoryRow(
        `Idle memory, connected to ${REAL.topics} topics and ${formatCount(REAL.groups)} groups`,
        after,
        empty,
      ),
      memoryRow(`Idle memory, ${formatCount(HUGE.topics)} cached topics, with no broker`, cached, empty),
      {
        work: 'Idle, share of one core',
        figure: byRole(percent, 2, '%'),
        target: { text: 'Under 1%', isMet: percent() < 1 },
      },
      requestRow(requests),
    ];
  } finally {
    tap.goOffline();
  }
}
