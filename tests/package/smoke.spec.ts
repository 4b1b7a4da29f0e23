import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { until } from '../../scripts/kafka/until.ts';
import { runTool } from '../../scripts/setup/boot/exec.js';
import { isRoot } from '../../scripts/setup/system-packages.ts';
import { test as base, expect, openTopic, sandboxConfig } from '../e2e/support/app.ts';
import { INSPECTABLE, installed } from './install.ts';

const args = isRoot() ? ['--no-sandbox'] : [];
const test = base.extend({
  program: {
    executablePath: installed(INSPECTABLE),
    args,
    cliScript: installed('resources/app.asar.unpacked/dist/main/cli.js'),
  },
});

const connect = () => ['cluster', 'add', 'shop', '--config', sandboxConfig(), '--mode', 'read-only'];

test('the executable as shipped is fused, starts, and tails each codec', async ({ newLaptop }) => {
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

  const { dataDir, cli } = newLaptop();
  await cli(...connect());
  const flags = [...args, `--data-dir=${dataDir}`, '--remote-debugging-port=0'];
  const env = { ...process.env, HEADWATER_KEYCHAIN: 'off' };
  const app = spawn(installed('headwater'), flags, {
    env,
    cwd: dataDir,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const ended = once(app, 'exit');
  try {
    let log = '';
    app.stderr.on('data', (text) => (log += text));
    const [address] = await until('the app to start', () => /ws:\/\/\S+(?=\s)/.exec(log));
    const context = (await chromium.connectOverCDP(address)).contexts()[0]!;
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));
    page.setDefaultTimeout(30_000);
    // snappy, lz4, zstd and gzip.
    for (const topic of ['orders.created', 'web.clickstream', 'payments.authorized', 'shipping.shipments']) {
      await openTopic(page, topic, 'Messages');
      await expect(page.getByRole('grid', { name: 'Messages' })).toContainText('{"');
    }
    await page.close();
    expect(await ended).toEqual([0, null]);
  } finally {
    app.kill();
  }
});

test('it holds the build and its native modules, which load, and nothing else', async ({ newLaptop }) => {
  expect(readdirSync(installed('resources'))).toEqual(['app.asar', 'app.asar.unpacked']);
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
    files.filter((file) => !/^(package\.json$|dist\/(main|preload|renderer)\/|node_modules\/)/.test(file)),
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
  await headwater(...connect());
  const { stdout } = await headwater('messages', 'orders.created', '--last', '1', '--json');
  expect(JSON.parse(stdout).value).toHaveProperty('orderId');
});
