import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import type { Page } from '@playwright/test';
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { isRoot } from '../../scripts/setup/system-packages.ts';
import { test as base, expect, openTopic, sandboxConfig, type Laptop } from '../e2e/support/app.ts';
import { walkMainJob } from '../e2e/support/main-job.ts';
import { goTo, rows } from '../e2e/support/screens.ts';
import { attachToWindow, DEVTOOLS_FLAG } from '../support/devtools.ts';
import { startPasswordSsh } from '../support/ssh-stand-in.ts';
import { INSPECTABLE, installed } from './install.ts';

const args = isRoot() ? ['--no-sandbox'] : [];

/** `openShipped` starts the executable as users get it; a laptop's own `open` starts the inspectable copy. */
const test = base.extend<{ openShipped: (laptop: Laptop) => Promise<Page> }>({
  program: {
    executablePath: installed(INSPECTABLE),
    args,
    cliScript: installed('resources/app.asar.unpacked/dist/main/cli.js'),
  },
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Named so that the data folders outlive the apps.
  openShipped: async ({ newLaptop }, use) => {
    const running: { app: ChildProcess; ended: Promise<unknown> }[] = [];
    await use(({ dataDir }) => {
      const app = spawn(installed('headwater'), [...args, `--data-dir=${dataDir}`, DEVTOOLS_FLAG], {
        cwd: dataDir,
        env: { ...process.env, HEADWATER_KEYCHAIN: 'off' },
        stdio: ['ignore', 'ignore', 'pipe'],
      });
      running.push({ app, ended: once(app, 'exit') });
      return attachToWindow(app.stderr);
    });
    for (const { app } of running) app.kill();
    await Promise.all(running.map(({ ended }) => ended));
  },
});

test('the package walks the main job, tails every codec and runs SQL', async ({ newLaptop, openShipped }) => {
  const [first, second] = [await openShipped(newLaptop()), await openShipped(newLaptop())];
  await walkMainJob(first, second, sandboxConfig());
  // The walk has read snappy. These are lz4, zstd and gzip.
  for (const topic of ['web.clickstream', 'payments.authorized', 'shipping.shipments']) {
    await openTopic(second, topic, 'Messages');
    await expect(second.getByRole('grid', { name: 'Messages' })).toContainText('{"');
  }
  // Its threads load SQLite and the XML reader from outside the bundle.
  await goTo(second, 'SQL');
  const editor = second.getByRole('textbox', { name: 'Query' });
  await editor.fill('SELECT value.invoice FROM "billing.invoices" LIMIT 1');
  await editor.press('ControlOrMeta+Enter');
  await expect(rows(second, 'Result')).toContainText(['{"']);
});

test('it reads through an SSH tunnel', async ({ newLaptop, openShipped }) => {
  const [laptop, server] = [newLaptop(), await startPasswordSsh('hunter2')];
  try {
    const password = test.info().outputPath('password');
    writeFileSync(password, 'hunter2');
    const ssh = [
      '--ssh',
      `ana@${server.address}`,
      '--ssh-host-key',
      server.fingerprint,
      '--ssh-password-file',
      password,
    ];
    await laptop.cli('cluster', 'add', 'shop', '--config', sandboxConfig(), ...ssh);
    const byCli = server.forwarded.length;
    const page = await openShipped(laptop);
    await openTopic(page, 'web.clickstream', 'Messages');
    await expect(page.getByRole('grid', { name: 'Messages' })).toContainText('{"');
    expect(byCli).toBeGreaterThan(0);
    expect(server.forwarded.length).toBeGreaterThan(byCli);
  } finally {
    server.stop();
  }
});

test('its fuses are set', async () => {
  const wire = await getCurrentFuseWire(installed('headwater'));
  const isOn = (name: keyof typeof FuseV1Options) => Number(wire[FuseV1Options[name]]) === '1'.charCodeAt(0);
  const fuses = {
    RunAsNode: false,
    EnableNodeOptionsEnvironmentVariable: false,
    EnableNodeCliInspectArguments: false,
    GrantFileProtocolExtraPrivileges: false,
    OnlyLoadAppFromAsar: true,
    EnableEmbeddedAsarIntegrityValidation: true,
  };
  for (const [name, on] of Object.entries(fuses)) expect(isOn(name as keyof typeof fuses), name).toBe(on);
});

test('it holds the build and its native modules, which load, and nothing else', async ({ newLaptop }) => {
  expect(readdirSync(installed('resources'))).toEqual([
    'LICENSE',
    'app-update.yml',
    'app.asar',
    'app.asar.unpacked',
  ]);
  const { app } = await newLaptop().open();
  const { files, loaded } = await app.evaluate(({ app }) => {
    const root = app.getAppPath();
    const fs = process.getBuiltinModule('fs');
    const list = (path: string): string[] =>
      fs.statSync(`${root}/${path}`).isDirectory()
        ? fs.readdirSync(`${root}/${path}`).flatMap((name) => list(`${path}/${name}`))
        : [path];
    const files = fs.readdirSync(root).flatMap(list);
    const require = process.getBuiltinModule('module').createRequire(`${root}/package.json`);
    for (const name of Object.keys(require('./package.json').dependencies)) require(name);
    new (require('better-sqlite3'))().close();
    const loaded = Object.keys(require.cache).filter((path) => path.endsWith('.node'));
    return { files, loaded: loaded.map((path) => path.slice(root.length + 1)) };
  });
  expect(
    files.filter(
      (file) => !/^(package\.json$|dist\/(engine|main|preload|renderer)\/|node_modules\/)/.test(file),
    ),
  ).toEqual([]);
  expect(files.filter((file) => /\.(map|tsx?|c|cpp|h|hpp|sql)$/.test(file))).toEqual([]);
  expect(loaded).not.toEqual([]);
  expect(files.filter((file) => file.endsWith('.node')).sort()).toEqual(loaded.sort());
});

test('its command line works through a link', async ({ newLaptop }) => {
  const { dataDir } = newLaptop();
  const link = join(dataDir, 'headwater');
  symlinkSync(installed('bin', 'headwater'), link);
  const headwater = (...words: string[]) =>
    runTool(link, ['--data-dir', dataDir, ...words], { cwd: dataDir });
  await headwater('cluster', 'add', 'shop', '--config', sandboxConfig());
  const { stdout } = await headwater('messages', 'orders.created', '--last', '1', '--json');
  expect(JSON.parse(stdout).value).toHaveProperty('orderId');
  const schema = join(ROOT, 'scripts/sandbox/shop/schemas/parcel-position.proto');
  const positions = [
    'messages',
    'shipping.parcel-positions',
    '--last',
    '1',
    '--value-schema',
    schema,
    '--json',
  ];
  expect(JSON.parse((await headwater(...positions)).stdout).valueFormat).toBe('protobuf');
});

test('all that it bundles has a permissive licence', () => {
  const PERMISSIVE = /\b(MIT|ISC|0BSD|BSD-[23]-Clause|Apache-2\.0|BlueOak-1\.0\.0|Unlicense|OFL-1\.1)\b/;
  for (const bundle of ['main', 'renderer']) {
    const bundled = readFileSync(join(ROOT, 'dist', bundle, 'LICENSES.md'), 'utf8').match(
      /^## \S+ - \d.*/gm,
    )!;
    expect(bundled.length).toBeGreaterThan(20);
    expect(bundled.filter((line) => !PERMISSIVE.test(line))).toEqual([]);
  }
});
