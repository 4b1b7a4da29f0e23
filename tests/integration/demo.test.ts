import { expect as expectPage } from '@playwright/test';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sandboxDown, sandboxStatus, sandboxUp } from '../../scripts/sandbox/index.ts';
import { ROOT } from '../../scripts/setup/boot/paths.js';
import { ensureElectron } from '../../scripts/setup/electron.ts';
import { bareKcat, until } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';
import { attachToWindow, DEVTOOLS_FLAG } from '../support/devtools.ts';
import { runPage } from '../support/manual-shell.ts';
import { scratchDir } from '../support/scratch.ts';

const NO_DISPLAY = { DISPLAY: '', WAYLAND_DISPLAY: '' };

function demoFolder() {
  const dir = scratchDir();
  onTestFinished(async () => void (await sandboxDown({ dir })));
  return dir;
}

function startDemo(dir: string, env: NodeJS.ProcessEnv, ...args: string[]) {
  const usersOwnData = scratchDir();
  const child = spawn(process.execPath, ['scripts/run.js', 'demo', '--dir', dir, '--port', '0', ...args], {
    cwd: ROOT,
    env: { ...process.env, HEADWATER_DATA_DIR: usersOwnData, HEADWATER_KEYCHAIN: 'off', ...env },
  });
  onTestFinished(() => void child.kill());
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text) => (output += text));
  // `close` waits for every process that holds the demo's output.
  const ended = once(child, 'close').then(([code]) => ({ code, output, ownData: readdirSync(usersOwnData) }));
  return { child, ended };
}

async function openDemoWindow(dir: string, env: NodeJS.ProcessEnv = {}) {
  const { child, ended } = startDemo(dir, env, '--', DEVTOOLS_FLAG);
  return { ended, page: await attachToWindow(child.stderr) };
}

/** No installed Java starts, the download is refused, and there is no conda. */
async function withoutJava(): Promise<NodeJS.ProcessEnv> {
  const mirror = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
  onTestFinished(() => void mirror.close());
  await once(mirror, 'listening');
  const cache = scratchDir();
  const { distDir } = await ensureElectron();
  symlinkSync(distDir, join(cache, basename(distDir)));
  return {
    JAVA_TOOL_OPTIONS: '-XX:+NoSuchOption',
    HEADWATER_TEMURIN_MIRROR: `http://127.0.0.1:${(mirror.address() as AddressInfo).port}`,
    MAMBA_EXE: join(cache, 'absent'),
    HEADWATER_CACHE_DIR: cache,
  };
}

test('with no display the demo walks the tour and stops its sandbox; a second run keeps what the user changed', async () => {
  const dir = demoFolder();
  const first = await startDemo(dir, NO_DISPLAY).ended;
  expect(first).toMatchObject({ code: 0, ownData: [] });
  expect(first.output).toMatch(
    /Added sandbox[^]*Published[^]*group:fraud-detector[^]*"orderId"[^]*second laptop[^]*orders.created .*toured/,
  );
  expect(first.output).not.toContain('Warning');
  expect(await sandboxStatus({ dir })).toMatchObject({ state: 'down' });

  const cli = openCli(join(dir, 'demo'));
  await cli.json('cluster', 'edit', '--name', 'mine');
  await cli.json('set', 'orders.created', 'owner', 'me');
  await cli.json('untag', 'customers.logins', 'PII');
  const [{ governance }] = await cli.json('status');
  const { kcatConfig } = await sandboxUp({ dir, port: 0 });
  expect(await startDemo(dir, NO_DISPLAY).ended).toMatchObject({ code: 0 });
  expect(await sandboxStatus({ dir })).toMatchObject({ state: 'up' });
  expect(await cli.json('cluster', 'list')).toMatchObject([{ name: 'mine' }]);
  expect(await cli.json('show', 'orders.created')).toMatchObject([{ owner: 'me', conflicts: [] }]);
  expect(await cli.json('show', 'customers.logins')).toMatchObject([{ owner: 'identity', tags: [] }]);
  const events = await bareKcat(['-F', kcatConfig, '-C', '-t', governance.topic, '-e', '-q']);
  // The one more is the first tour's tag.
  expect(jsonLines(events.stdout)).toHaveLength(governance.decisions + 1);
});

/** What each page's commands must print, beyond exiting as the page says. */
const MANUAL = {
  'README.md': /Added prod[^]*PRODUCER[^]*currency/,
  'docs/connecting.md': /Logged in as operator[^]*Removed/,
  'docs/find-a-producer.md': /Application: supplier-import[^]*#team-merchandising/,
  'docs/follow-the-data.md': /app:fraud-detector[^]*#team-risk[^]*PII in value\.customer\.email/,
  'docs/check-access.md': /This ACL decides: ALLOW User:contractor-temp[^]*DENY User:contractor-temp/,
  'docs/cli.md': /Published[^]*"orderId"[^]*^analytics-etl$/m,
  'docs/service.md': /"name":"orders\.created"[^]*partner/,
  'docs/governance-topic.md': /ci\.example/,
  'docs/troubleshooting.md': /sound/,
};

test("the window opens on the sandbox, the manual's commands run beside it, and closing it ends the demo", async () => {
  const dir = demoFolder();
  const { page, ended } = await openDemoWindow(dir);
  await page.getByRole('navigation').getByRole('link', { name: 'Topics' }).click();
  await expectPage(page.getByRole('row', { name: /customers\.profiles/ })).toContainText('identity', {
    timeout: 30_000,
  });
  await Promise.all(
    Object.entries(MANUAL).map(async ([path, printed]) =>
      expect(await runPage(path, dir), path).toMatch(printed),
    ),
  );
  await page.close();
  expect(await ended).toMatchObject({ code: 0, ownData: [] });
  expect(await sandboxStatus({ dir })).toMatchObject({ state: 'down' });
});

test('a demo that is killed while Kafka starts leaves nothing running', async () => {
  const dir = demoFolder();
  const { child, ended } = startDemo(dir, NO_DISPLAY);
  await until('the broker to start', async () => (await sandboxStatus({ dir })).shopPid, {
    timeoutMs: 120_000,
  });
  child.kill('SIGKILL');
  await ended;
  await expect.poll(() => sandboxStatus({ dir }), { timeout: 60_000 }).toMatchObject({ state: 'down' });
});

test('with no Java and no display the demo tours the recording, and says so', async () => {
  const dir = demoFolder();
  const { code, output } = await startDemo(dir, { ...NO_DISPLAY, ...(await withoutJava()) }).ended;
  expect(output).toMatch(/Install a JDK[^]*\(a recording\)[^]*Local[^]*group:fraud-detector/);
  expect(code).toBe(0);
  expect(existsSync(join(dir, 'node-1'))).toBe(false);
});

test('with no Java the window opens on the recording, labelled as one', async () => {
  const { page, ended } = await openDemoWindow(demoFolder(), await withoutJava());
  await expectPage(page.getByText('recorded-shop is a recording.')).toBeVisible({ timeout: 30_000 });
  await page.getByRole('navigation').getByRole('link', { name: 'Topics' }).click();
  await expectPage(page.getByRole('row', { name: /customers\.profiles/ })).toContainText('identity');
  await page.close();
  expect(await ended).toMatchObject({ code: 0, ownData: [] });
});
