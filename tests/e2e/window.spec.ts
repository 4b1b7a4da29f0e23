import type { Page } from '@playwright/test';
import { loadRecording } from '../../scripts/demo/recording.ts';
import { expect, openTopic, test } from './support/app.ts';
import { addSandbox, goTo, pick, rows, title, toast } from './support/screens.ts';

const isDark = (page: Page) => page.evaluate(() => matchMedia('(prefers-color-scheme: dark)').matches);

test('the page has no Node, runs no injected script, and can neither leave nor open a window', async ({
  newLaptop,
}) => {
  const { app, page } = await newLaptop().open();
  await expect(title(page)).toHaveText('Connect a cluster');
  expect(page.url()).toBe('app://headwater/index.html');

  const preferences = await app.evaluate(({ BrowserWindow }) =>
    (BrowserWindow.getAllWindows()[0]!.webContents as any).getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    webSecurity: true,
  });

  const reach = await page.evaluate(async () => {
    const scope = window as any;
    document.head.append(
      Object.assign(document.createElement('script'), { textContent: 'window.injected = true' }),
    );
    return {
      node: [scope.require, scope.process, scope.ipcRenderer].filter(Boolean),
      injected: scope.injected ?? false,
      fetched: await fetch('app://headwater/index.html').then(
        () => true,
        () => false,
      ),
      opened: window.open('app://headwater/index.html'),
      notifications: await Notification.requestPermission(),
    };
  });
  expect(reach).toEqual({ node: [], injected: false, fetched: false, opened: null, notifications: 'denied' });

  const refused = app.evaluate(
    ({ BrowserWindow }) =>
      new Promise((resolve) =>
        BrowserWindow.getAllWindows()[0]!.webContents.once('will-navigate', (event) =>
          resolve(event.defaultPrevented),
        ),
      ),
  );
  await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]!.webContents.executeJavaScript(
      'location.href = "app://headwater/elsewhere.html"',
    ),
  );
  expect(await refused).toBe(true);
});

test('the window carries on when its engine is killed, and keeps its theme', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { app, page } = await laptop.open();
  await openTopic(page, 'orders.status');
  const enginePid = () =>
    app.evaluate(
      ({ app }) => app.getAppMetrics().find(({ serviceName }) => serviceName?.startsWith('node.'))?.pid,
    );

  const killed = (await enginePid())!;
  process.kill(killed, 'SIGKILL');
  await expect.poll(async () => ((await enginePid()) ?? killed) !== killed).toBe(true);
  await pick(page, /^Owner:/, 'tracking');
  await expect(toast(page, 'Owner of orders.status set')).toContainText('Published');

  await page.getByRole('button', { name: 'Dark theme' }).click();
  await expect.poll(() => isDark(page)).toBe(true);
  await app.close();
  const reopened = (await laptop.open()).page;
  await expect(rows(reopened, 'Topics').filter({ hasText: 'orders.status' })).toContainText('tracking');
  await expect.poll(() => isDark(reopened)).toBe(true);
});

test('a theme that an earlier version kept is taken over', async ({ newLaptop }) => {
  const { page } = await newLaptop().open();
  await page.evaluate(() => localStorage.setItem('theme', 'dark'));
  await page.reload();
  await expect(page.getByRole('button', { name: 'Dark theme', pressed: true })).toBeVisible();
  await expect.poll(() => isDark(page)).toBe(true);
  expect(await page.evaluate(() => localStorage.getItem('theme'))).toBe('"dark"');
});

test('a screen whose script cannot be read says what to do, and the others still work', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  loadRecording(laptop.dataDir);
  const { app, page } = await laptop.open();
  await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0]!.webContents.session.webRequest.onBeforeRequest(({ url }, answer) =>
      answer({ cancel: url.includes('/QuotasPage-') }),
    ),
  );
  await page.reload();
  // Taken here, the page's report does not count as a fault of the test.
  const reported = await page.evaluateHandle(() => {
    const messages: string[] = [];
    addEventListener('error', (event) => {
      messages.push(event.message);
      event.preventDefault();
    });
    return messages;
  });

  await goTo(page, 'Quotas');
  await expect(page.getByRole('main')).toContainText(/could not be read from the disk.*start it again/);
  expect(await reported.jsonValue()).toEqual([expect.stringContaining('QuotasPage')]);
  await goTo(page, 'ACLs');
  await expect(rows(page, 'ACLs').first()).toBeVisible();
});
