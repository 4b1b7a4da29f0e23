// Keeps a data folder and a governance topic as this version writes them, for every later version to open.
import Database from 'better-sqlite3';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { DEFAULT_GOVERNANCE_TOPIC } from '../../shared/contract/clusters.ts';
import { withEngine, type Call } from '../demo/engine.ts';
import { withSandbox } from '../demo/sandbox-lease.ts';
import { inScratch } from '../demo/scratch.ts';
import { CONNECTION as cluster, prepareWorkspace } from '../demo/workspace.ts';
import { say } from '../setup/boot/error.js';
import { runTool } from '../setup/boot/exec.js';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { SetupError } from '../setup/error.ts';
import { ensureKcat } from '../setup/kcat.ts';

const edit = (call: Call, entity: string, field: string, value: string, seen?: string[]) =>
  call('metadata.edit', { targets: [{ entity }], changes: [{ field, value, seen }] });

/** What the demo's notes lack: an erasure, a conflict, an undo, a receipt, and what stays on the laptop. */
async function writeTheRest(call: Call): Promise<void> {
  const [erased = ''] = (await edit(call, 'app://kept', 'description', 'to be erased')).events;
  await call('metadata.erase', { decision: erased });
  await edit(call, 'app://kept', 'owner', 'one');
  await edit(call, 'app://kept', 'owner', 'another', []);
  await call('metadata.undo', { decision: (await edit(call, 'app://kept', 'sla', 'undone')).events });
  await call('intake.events', {
    from: { source: 'headwater://token/ci', idempotencyKey: 'kept' },
    events: [{ subject: 'app://kept', field: 'tag:Größe', value: true }],
  });
  await call('personal.star', { entity: 'orders.created' });
  await call('personal.saveSearch', { name: 'kept', search: { in: 'topics', query: 'tag:PII' } });
  await call('governance.exchange', { cluster });
  await call('clusters.update', { cluster, changes: { mode: 'read-only' } });
  await edit(call, 'app://unpublished', 'owner', 'only here');
}

async function answers(call: Call, subjects: string[]) {
  const entities: Record<string, unknown> = {};
  for (const entity of subjects)
    entities[entity] = {
      fields: await call('metadata.fields', { entity }),
      history: await call('metadata.history', { entity }),
    };
  return { entities, personal: await call('personal.get', {}) };
}

await ensureBuild(['main']);
const kcat = await ensureKcat();
await inScratch(async (dir) => {
  const dataDir = join(dir, 'data');
  const { stdout: topic } = await withSandbox({ dir, port: 0 }, async (sandbox) => {
    await prepareWorkspace(dataDir, sandbox);
    await withEngine({ dataDir, user: 'operator' }, writeTheRest);
    return runTool(kcat, ['-F', sandbox.kcatConfig, '-C', '-t', DEFAULT_GOVERNANCE_TOPIC, '-e', '-J']);
  });
  const database = new Database(join(dataDir, 'headwater.db'));
  // They name files of this machine.
  database.exec(`
    UPDATE connections SET settings = json_set(settings, '$.security.sasl.password', json('{"from":"env","variable":"KAFKA_PASSWORD"}'));
    DELETE FROM decodings WHERE settings ->> 'schemaFile' NOT NULL;
    UPDATE cache_disks SET disks = json_set(disks, '$[0].path', 'kafka-data');
    VACUUM`);
  const subjects = database
    .prepare<[], string>('SELECT subject FROM decisions UNION SELECT subject FROM observations')
    .pluck()
    .all();
  const folder = join(
    ROOT,
    'tests/upgrades/fixtures',
    String(database.pragma('user_version', { simple: true })),
  );
  database.close();
  if (existsSync(folder))
    throw new SetupError(
      `${relative(ROOT, folder)} is there already.`,
      'Delete it first, but only if that format was never released.',
    );

  const files = {
    'headwater.db': readFileSync(join(dataDir, 'headwater.db')),
    'topic.jsonl': topic,
    'answers.json': JSON.stringify(await withEngine({ dataDir }, (call) => answers(call, subjects))),
  };
  mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files))
    writeFileSync(join(folder, `${name}.gz`), gzipSync(content));
  say(`Wrote ${relative(ROOT, folder)}.`);
});
