import Database from 'better-sqlite3';
import { join } from 'node:path';
import { expect } from 'vitest';
import { unique, type OwnBroker } from './broker.ts';
import { jsonLines } from './cli.ts';
import { connectedLaptop } from './laptop.ts';
import { editorOf } from './workspace.ts';

/** A governance topic on a private broker, which must have the topic `orders`. */
export function ownWorkspace(broker: OwnBroker) {
  const governanceTopic = unique('_headwater');

  /** Synced once. */
  async function laptop() {
    const connected = await connectedLaptop({ governanceTopic, bootstrap: broker.addresses });
    await connected.call('sync.run', {});
    return editorOf(connected, 'orders');
  }

  return {
    governanceTopic,
    laptop,
    /** Of a laptop that nothing has open. */
    async dataFolder(): Promise<string> {
      const { engine, dataDir } = await laptop();
      await engine.close();
      return dataDir;
    },
    /** Each decision's id as kcat finds it first. One whose acknowledgement was lost is there twice. */
    async publishedIds(): Promise<string[]> {
      const { stdout } = await broker.kcat(['-C', '-t', governanceTopic, '-e']);
      const decisions = jsonLines(stdout).filter(({ type }) => type === 'headwater.metadata.set.v1');
      return [...new Set(decisions.map(({ id }) => id))];
    },
  };
}

export function expectSoundDatabase(dataDir: string): void {
  const db = new Database(join(dataDir, 'headwater.db'), { readonly: true });
  const findings = [db.pragma('integrity_check', { simple: true }), db.pragma('foreign_key_check')];
  db.close();
  expect(findings).toEqual(['ok', []]);
}
