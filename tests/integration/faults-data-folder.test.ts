// A full disk is played by a limit on the size of a process's files, which needs no privileges and can be lifted.
import Database from 'better-sqlite3';
import { execFileSync, spawnSync, type StdioOptions } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { findOnPath } from '../../scripts/setup/boot/paths.js';
import { ensureSystemPackages } from '../../scripts/setup/system-packages.ts';
import { startOwnBroker, type OwnBroker } from '../support/broker.ts';
import { CLI, jsonLines, openCli } from '../support/cli.ts';
import { startEngineProcess, type EngineProcess } from '../support/engine-process.ts';
import { expectSoundDatabase, ownWorkspace } from '../support/own-workspace.ts';
import { scratchDir } from '../support/scratch.ts';

const ORDERS = { cluster: 'test', entity: 'orders' };
const setting = (field: string, value: string, wait = true) => ({
  targets: [ORDERS],
  changes: [{ field, value }],
  wait,
});
const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

let broker: OwnBroker;
beforeAll(async () => {
  broker = await startOwnBroker();
  await broker.createTopic('orders');
  await broker.produce(
    'orders',
    upTo(300).map(() => 'x'.repeat(3000)),
  );
});
afterAll(() => broker?.dispose());

describe('a full disk', () => {
  const FULL = {
    code: 'disk-full',
    message: expect.stringContaining('full'),
    remedy: expect.stringContaining('Free some space'),
  };

  beforeAll(() =>
    ensureSystemPackages({
      what: 'prlimit',
      debianPackages: ['util-linux'],
      isPresent: () => findOnPath('prlimit').length > 0,
      remedy: 'These tests need Linux, with util-linux.',
    }),
  );

  const limitFiles = ({ child }: EngineProcess, bytes: number | 'unlimited') =>
    execFileSync('prlimit', [`--pid=${child.pid}`, `--fsize=${bytes}:`]);

  function runLimited(dataDir: string, bytes: number | 'unlimited', args: string[], stdio?: StdioOptions) {
    const command = [`--fsize=${bytes}:`, process.execPath, CLI, '--data-dir', dataDir, '--json', ...args];
    const { status, stdout, stderr } = spawnSync('prlimit', command, { encoding: 'utf8', stdio });
    return { status, results: jsonLines(stdout ?? ''), problems: jsonLines(stderr) };
  }

  test('the app refuses edits and syncs with the cure, still reads, and catches up once there is room', async () => {
    const workspace = ownWorkspace(broker);
    const [app, colleague] = [startEngineProcess(await workspace.dataFolder()), await workspace.laptop()];
    await app.call('metadata.edit', setting('owner', 'payments'));

    limitFiles(app, 0);
    await colleague.set('sla', 'gold');
    expect(await app.ask('metadata.edit', setting('owner', 'refused'))).toMatchObject({ problem: FULL });
    expect(await app.ask('sync.run', {})).toMatchObject({ problem: FULL });
    await expect
      .poll(() => app.events, { timeout: 60_000 })
      .toContainEqual({ type: 'warning', problem: expect.objectContaining(FULL) });
    expect(await app.call('entities.get', ORDERS)).toMatchObject({ owner: 'payments', sla: null });

    limitFiles(app, 'unlimited');
    await expect
      .poll(() => app.call('entities.get', ORDERS), { timeout: 60_000 })
      .toMatchObject({ sla: 'gold' });
    expect(await app.call('metadata.edit', setting('owner', 'billing'))).toMatchObject({
      state: 'published',
    });
    await colleague.exchange();
    expect((await colleague.history()).map(({ value }) => value)).toEqual(['billing', 'gold', 'payments']);
  });

  test('an app that starts on one reads, shares the folder with the CLI, and writes once there is room', async () => {
    const dataDir = await ownWorkspace(broker).dataFolder();
    await openCli(dataDir).json('set', 'orders', 'owner', 'payments');
    const app = startEngineProcess(dataDir);
    limitFiles(app, 0);
    expect(await app.call('entities.get', ORDERS)).toMatchObject({ owner: 'payments' });
    expect(await app.ask('metadata.edit', setting('owner', 'refused'))).toMatchObject({ problem: FULL });
    expect(runLimited(dataDir, 0, ['show', 'orders'])).toMatchObject({
      status: 0,
      results: [{ owner: 'payments' }],
    });
    expect(runLimited(dataDir, 0, ['set', 'orders', 'owner', 'refused'])).toMatchObject({
      status: 1,
      problems: [FULL],
    });

    limitFiles(app, 'unlimited');
    expect(await app.call('metadata.edit', setting('owner', 'billing'))).toMatchObject({
      state: 'published',
    });
    expectSoundDatabase(dataDir);
  });

  test('wherever in an edit the room ends, the answer says truly whether it was saved', async () => {
    const workspace = ownWorkspace(broker);
    const dataDir = await workspace.dataFolder();
    const app = startEngineProcess(dataDir);
    const saved = (await app.call('metadata.edit', setting('owner', 'first'))).events;
    const db = new Database(join(dataDir, 'headwater.db'));
    onTestFinished(() => void db.close());
    const outcomes = new Set<string>();
    for (let pages = 0; !outcomes.has('published'); pages++) {
      // With the write-ahead log empty, the limit is the room for the next commits.
      db.pragma('wal_checkpoint(TRUNCATE)');
      limitFiles(app, pages * 4096);
      const reply = await app.ask('metadata.edit', setting('owner', `with ${pages} pages`));
      if (reply.ok) saved.push(...reply.value.events);
      else expect(reply.problem).toMatchObject(FULL);
      outcomes.add(reply.ok ? reply.value.state : 'refused');
    }
    expect([...outcomes]).toEqual(['refused', 'queued', 'published']);
    limitFiles(app, 'unlimited');
    await app.call('governance.exchange', { cluster: 'test' });
    expect(await workspace.publishedIds()).toEqual(saved);
    expectSoundDatabase(dataDir);
  });

  test('a new folder that could not be made whole is made by the next command', async () => {
    const dataDir = scratchDir();
    for (const bytes of [0, 100_000])
      expect(runLimited(dataDir, bytes, ['cluster', 'list'])).toMatchObject({ status: 1, problems: [FULL] });
    expect(await openCli(dataDir).json('cluster', 'list')).toEqual([]);
    expectSoundDatabase(dataDir);
  });

  test('an export that does not fit leaves the older file, and one to standard output fails', async () => {
    const [dataDir, folder] = [await ownWorkspace(broker).dataFolder(), scratchDir()];
    const file = join(folder, 'orders.jsonl');
    writeFileSync(file, 'older');
    const unwritable = { status: 1, problems: [{ code: 'file-unwritable', remedy: FULL.remedy }] };
    expect(runLimited(dataDir, 500_000, ['messages', 'orders', '--output', file])).toMatchObject(unwritable);
    expect([readdirSync(folder), readFileSync(file, 'utf8')]).toEqual([['orders.jsonl'], 'older']);

    const full = openSync('/dev/full', 'w');
    onTestFinished(() => closeSync(full));
    for (const args of [['messages', 'orders', '--format', 'csv'], ['topics']])
      expect(runLimited(dataDir, 'unlimited', args, ['ignore', full, 'pipe'])).toMatchObject(unwritable);
  });

  test('the tokens file stays as it was', async () => {
    const app = startEngineProcess(await ownWorkspace(broker).dataFolder());
    await app.call('tokens.create', { name: 'first', role: 'viewer' });
    limitFiles(app, 100);
    expect(await app.ask('tokens.create', { name: 'second', role: 'viewer' })).toMatchObject({
      problem: { remedy: FULL.remedy },
    });
    expect(await app.call('tokens.list', {})).toMatchObject([{ name: 'first' }]);
    limitFiles(app, 'unlimited');
    await app.call('tokens.create', { name: 'second', role: 'viewer' });
    expect(await app.call('tokens.list', {})).toHaveLength(2);
  });
});

describe('the CLI and the app at once', () => {
  test('every edit of both is published, in the order in which they were saved', async () => {
    const workspace = ownWorkspace(broker);
    const dataDir = await workspace.dataFolder();
    const [app, cli] = [startEngineProcess(dataDir), openCli(dataDir)];
    const written: string[] = [];
    let running = 3;
    const commands = upTo(running).map(async (shell) => {
      try {
        for (const turn of upTo(3))
          written.push(...(await cli.json('set', 'orders', 'owner', `cli ${shell}.${turn}`))[0].events);
      } finally {
        running--;
      }
    });
    for (let turn = 0; running > 0; turn++)
      written.push(
        ...(await app.call('metadata.edit', setting('owner', `app ${turn}`, turn % 4 === 0))).events,
      );
    await Promise.all(commands);

    await app.call('governance.exchange', { cluster: 'test' });
    const published = await workspace.publishedIds();
    expect(published.toSorted()).toEqual(written.sort());
    const history = await (await workspace.laptop()).history();
    const replaced = new Map(history.map(({ id, supersedes }) => [id, supersedes]));
    expect(published.slice(1).map((id) => replaced.get(id))).toEqual(
      published.slice(0, -1).map((id) => [id]),
    );
    expect(await app.call('metadata.history', ORDERS)).toEqual(history);
    expect(existsSync(join(dataDir, 'headwater.log'))).toBe(false);
  });

  test("the app's screens are told of a command's change that no broker carries", async () => {
    const dataDir = scratchDir();
    const app = startEngineProcess(dataDir);
    await app.call('clusters.list', {});
    expect(app.events).toEqual([]);
    await openCli(dataDir).json(
      'cluster',
      'add',
      'test',
      '--bootstrap',
      broker.bootstrap,
      '--mode',
      'read-only',
    );
    await expect.poll(() => app.events).toContainEqual({ type: 'changed' });
    expect(await app.call('clusters.list', {})).toMatchObject([{ name: 'test' }]);
  });

  test('several that make one new folder all get through', async () => {
    const apps = upTo(4)
      .map(() => scratchDir())
      .map((dataDir) => upTo(3).map(() => startEngineProcess(dataDir)));
    for (const rivals of apps)
      expect(await Promise.all(rivals.map((app) => app.call('clusters.list', {})))).toEqual([[], [], []]);
  });

  test('a lock that is held for long is named, holds up no read, and is forgotten once it is gone', async () => {
    const dataDir = await ownWorkspace(broker).dataFolder();
    const [app, cli] = [startEngineProcess(dataDir), openCli(dataDir)];
    await app.call('metadata.edit', setting('owner', 'payments'));
    const holder = new Database(join(dataDir, 'headwater.db')).exec('BEGIN IMMEDIATE');
    onTestFinished(() => void holder.close());

    const [reply, set, show] = await Promise.all([
      app.ask('metadata.edit', setting('owner', 'refused')),
      cli.run('set', 'orders', 'owner', 'refused'),
      cli.json('show', 'orders'),
    ]);
    expect(reply).toMatchObject({ problem: { code: 'database-busy', retriable: true } });
    expect(set).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Error: Another Headwater .*\n +Try again/),
    });
    expect([...show, await app.call('entities.get', ORDERS)]).toMatchObject([
      { owner: 'payments' },
      { owner: 'payments' },
    ]);

    holder.exec('ROLLBACK');
    expect(await app.call('metadata.edit', setting('owner', 'billing'))).toMatchObject({
      state: 'published',
    });
  });
});
