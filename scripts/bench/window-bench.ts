// Measures the real window's start, responsiveness, memory and idle cost. docs/performance.md has the method.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { inScratch } from '../demo/scratch.ts';
import { SetupError } from '../setup/error.ts';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { measureBusy } from './window/busy.ts';
import { measureIdle } from './window/idle.ts';
import { chosenOptions } from './window/options.ts';
import { tableOf, type Row } from './rows.ts';
import { Scene } from './window/scene.ts';
import { measureStart } from './window/start.ts';
import { measureTail } from './window/tail.ts';

const { parts, rounds, minutes } = chosenOptions();
if (process.platform !== 'linux' && parts.some((part) => part === 'idle' || part === 'tail'))
  throw new SetupError("Memory and CPU time are read from Linux's /proc.", 'Try --start --busy.');

const MEASURES = {
  start: (scene: Scene) => measureStart(scene, rounds),
  busy: measureBusy,
  idle: measureIdle,
  tail: (scene: Scene) => measureTail(scene, minutes),
};

await ensureBuild(['main', 'engine', 'preload', 'client']);
const [electron, display] = [await ensureElectron(), await ensureDisplay()];
await inScratch(async (dir) => {
  const scene = new Scene(join(dir, 'window'), electron, { ...display.env, HEADWATER_KEYCHAIN: 'off' });
  try {
    const rows: Row[] = [];
    for (const part of parts) rows.push(...(await MEASURES[part](scene)));
    const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), Electron ${electron.version}`;
    process.stdout.write(`${machine}\n\n${tableOf(rows, 'Empty window')}\n`);
  } finally {
    await scene.close();
    await display.stop();
  }
});
