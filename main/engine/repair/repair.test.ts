import Database from 'better-sqlite3';
import * as fc from 'fast-check';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { scratchDir } from '../../../tests/support/scratch.ts';
import { Connections } from '../clusters/connections.ts';
import { decisionEvent } from '../governance/events.ts';
import { writeLedger } from '../governance/ledger.ts';
import { ClusterSettings } from '../../../shared/contract/clusters.ts';
import { Store } from '../store/store.ts';
import { isDamaged, repairDataFolder } from './repair.ts';

const PAGE = 4096;
const EDITS = 200;
const fileIn = (dataDir: string) => join(dataDir, 'headwater.db');

/** Each app's owner was set and published, and then changed offline. */
function usedFolder({ scrubbed = false } = {}): string {
  const dataDir = scratchDir();
  const store = new Store(dataDir);
  const connections = new Connections(store);
  const settings = ClusterSettings.parse({ name: 'prod', color: 'blue', bootstrap: ['127.0.0.1:1'] });
  const { key } = connections.save(settings);
  store.run("UPDATE connections SET cluster_id = 'c1'");
  connections.save(settings, key);
  writeLedger(store, 1, (ledger) => {
    for (let at = 0; at < EDITS / 2; at++) {
      const edit = {
        source: 'test',
        subject: `app://a${at}`,
        field: 'owner',
        time: '2026-01-01T00:00:00Z',
        redacted: false,
      };
      ledger.receive(
        decisionEvent({ ...edit, id: `old-${at}`, value: 'old', supersedes: [] }),
        Buffer.from(`old-${at}`),
        null,
      );
      ledger.decide(
        decisionEvent({ ...edit, id: `new-${at}`, value: 'new', supersedes: [`old-${at}`] }),
        key,
      );
    }
  });
  store.run("INSERT INTO saved_queries VALUES ('mine', 'SELECT 1', '2026-01-01T00:00:00Z')");
  store.run('INSERT INTO workspace_offsets VALUES (1, 0, 100)');
  if (scrubbed) store.scrub();
  store.close();
  return dataDir;
}

function query(dataDir: string, sql: string): any[] {
  const database = new Database(fileIn(dataDir));
  try {
    return database.prepare(sql).pluck().all();
  } finally {
    database.close();
  }
}

const pagesOf = (dataDir: string, table: string): number[] =>
  query(dataDir, `SELECT pageno FROM dbstat WHERE name = '${table}' AND pagetype = 'leaf'`);

function damage(dataDir: string, change: (bytes: Buffer) => Buffer): Buffer {
  const bytes = change(readFileSync(fileIn(dataDir)));
  writeFileSync(fileIn(dataDir), bytes);
  return bytes;
}

const wipe = (dataDir: string, ...pages: number[]) =>
  damage(dataDir, (bytes) =>
    pages.reduce((all, page) => all.fill(0xa5, (page - 1) * PAGE, page * PAGE), bytes),
  );

test.each<[string, (dataDir: string) => Buffer, boolean?]>([
  ['its header', (dataDir) => damage(dataDir, (bytes) => bytes.fill(0, 0, 100))],
  ['its first page', (dataDir) => wipe(dataDir, 1)],
  ['its first page after an erasure', (dataDir) => wipe(dataDir, 1), true],
  ['the cache', (dataDir) => wipe(dataDir, ...pagesOf(dataDir, 'cache_entities'))],
  ['the current values', (dataDir) => wipe(dataDir, ...pagesOf(dataDir, 'fields'))],
  ['an index', (dataDir) => wipe(dataDir, ...pagesOf(dataDir, 'decisions_by_field'))],
  ['the outbox', (dataDir) => wipe(dataDir, ...pagesOf(dataDir, 'outbox'))],
])('a database that lost %s gives back everything', async (_, harm, scrubbed = false) => {
  const dataDir = usedFolder({ scrubbed });
  const damaged = harm(dataDir);
  const repair = repairDataFolder(dataDir);
  expect(repair).toMatchObject({
    repaired: true,
    connections: 1,
    edits: EDITS,
    unpublished: EDITS / 2,
    incomplete: [],
  });
  expect(readFileSync(fileIn(repair.keptIn!)).equals(damaged)).toBe(true);
  expect(readdirSync(dataDir).filter((name) => name.startsWith('repair'))).toEqual([]);
  expect(isDamaged(dataDir)).toBe(false);
  expect(query(dataDir, 'SELECT name FROM saved_queries')).toEqual(['mine']);
  expect(query(dataDir, 'SELECT * FROM workspace_offsets')).toEqual([]);

  const { call } = openLaptop({ dataDir });
  expect(await call('governance.status', {})).toMatchObject([{ queued: EDITS / 2, conflicts: 0 }]);
  expect(await call('metadata.fields', { entity: 'app://a7' })).toMatchObject([
    { field: 'owner', value: 'new' },
  ]);
});

test('only the edits on the damaged pages are lost, and it says so', () => {
  const dataDir = usedFolder();
  const pages = pagesOf(dataDir, 'decisions').filter((_, at) => at === 2 || at === 6);
  const [lost] = query(dataDir, `SELECT sum(ncell) FROM dbstat WHERE pageno IN (${pages.join()})`);
  wipe(dataDir, ...pages);
  expect(repairDataFolder(dataDir)).toMatchObject({ edits: EDITS - lost, incomplete: ['decisions'] });
});

test.each([
  ['workspaces', 1],
  ['connections', 0],
])('edits outlive the loss of the %s', (table, connections) => {
  const dataDir = usedFolder();
  wipe(dataDir, ...pagesOf(dataDir, table));
  expect(repairDataFolder(dataDir)).toMatchObject({ connections, edits: EDITS, incomplete: [table] });
  expect(query(dataDir, 'SELECT count(*) FROM outbox')).toEqual([EDITS / 2]);
});

test('any damage ends in a database that opens, and no edit is lost in silence', async () => {
  const whole = readFileSync(fileIn(usedFolder()));
  const place = fc.nat(whole.length - 1);
  const harm = fc.oneof(
    fc.tuple(place, fc.integer({ min: 1, max: 20 * PAGE }), fc.nat(255)).map(
      ([at, length, byte]) =>
        (bytes: Buffer) =>
          bytes.fill(byte, at, Math.min(at + length, bytes.length)),
    ),
    place.map((at) => (bytes: Buffer) => bytes.subarray(0, at + PAGE)),
  );
  await fc.assert(
    fc.property(fc.noBias(harm), (change) => {
      const dataDir = scratchDir();
      writeFileSync(fileIn(dataDir), change(Buffer.from(whole)));
      const { incomplete } = repairDataFolder(dataDir);
      expect(isDamaged(dataDir)).toBe(false);
      if (!incomplete.includes('decisions'))
        expect(query(dataDir, 'SELECT count(*) FROM decisions')).toEqual([EDITS]);
    }),
    { seed: 9, numRuns: 12, endOnFailure: true },
  );
});

test('a file that is no database makes way for an empty one', () => {
  const dataDir = scratchDir();
  writeFileSync(fileIn(dataDir), 'not a database'.repeat(100));
  expect(repairDataFolder(dataDir)).toMatchObject({
    repaired: true,
    edits: 0,
    incomplete: expect.arrayContaining(['decisions']),
  });
  expect(isDamaged(dataDir)).toBe(false);
});

test('a sound database, a newer one and one in use are left as they are', () => {
  const dataDir = usedFolder();
  expect(repairDataFolder(dataDir)).toMatchObject({ repaired: false, edits: null });

  const damaged = wipe(dataDir, ...pagesOf(dataDir, 'fields'));
  const other = new Store(dataDir);
  onTestFinished(() => other.close());
  expect(() => repairDataFolder(dataDir)).toThrow('Another Headwater process');
  expect(readFileSync(fileIn(dataDir)).equals(damaged)).toBe(true);

  other.run('PRAGMA user_version = 999');
  expect(() => repairDataFolder(dataDir)).toThrow('newer Headwater');
});
