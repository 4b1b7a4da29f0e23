import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { withEngine } from '../../demo/engine.ts';
import { say } from '../../setup/boot/error.js';
import type { Electron } from '../../setup/electron.ts';
import { generateCache, HUGE } from '../scale/generated-cache.ts';
import { startBenchBroker } from '../setting.ts';
import { fillBroker } from './traffic.ts';

/** What the parts share. The broker and the generated cache are made when the first part needs them. */
export class Scene {
  readonly dir: string;
  readonly electron: Electron;
  readonly env: Record<string, string>;
  #broker: Awaited<ReturnType<typeof startBenchBroker>> | undefined;
  #hasCache = false;

  constructor(dir: string, electron: Electron, env: Record<string, string>) {
    this.dir = dir;
    this.electron = electron;
    this.env = env;
  }

  async bootstrap(): Promise<string> {
    if (!this.#broker) {
      say('Starting and filling a broker…');
      this.#broker = await startBenchBroker(join(this.dir, 'broker'));
      await fillBroker(this.#broker.bootstrap);
    }
    return this.#broker.bootstrap;
  }

  /** A new data folder that holds the generated cluster. */
  async hugeFolder(name: string): Promise<string> {
    const original = join(this.dir, 'generated');
    if (!this.#hasCache) {
      say('Generating the cache…');
      await generateCache(original, HUGE);
      this.#hasCache = true;
    }
    cpSync(original, join(this.dir, name), { recursive: true });
    return join(this.dir, name);
  }

  async close(): Promise<void> {
    await this.#broker?.kill();
  }
}

/** Connects a data folder to the real broker, and syncs it once. */
export const connect = (dataDir: string, bootstrap: string) =>
  withEngine({ dataDir }, async (call) => {
    await call('clusters.add', { name: 'bench', color: 'green', bootstrap: [bootstrap] });
    const [status] = await call('sync.run', { cluster: 'bench' });
    if (!status?.reachable) throw new Error(`The broker was not reached: ${status?.problem?.message}`);
  });
