import { AxeBuilder } from '@axe-core/playwright';
import type { Page } from '@playwright/test';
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

for (const theme of ['Light', 'Dark']) {
  test(`axe finds nothing on any screen in the ${theme.toLowerCase()} theme`, async ({ newLaptop }) => {
    const laptop = newLaptop();
    await addSandbox(laptop);
    await laptop.cli('tag', 'orders.created', 'PII');
    await laptop.cli('set', 'orders.created', 'sensitivity', 'confidential');
    await laptop.cli('tag', 'orders.created#value.customer.email', 'PII');
    const { page } = await laptop.open();
    await page.getByRole('button', { name: `${theme} theme` }).click();
    await expect.poll(() => isDark(page)).toBe(theme === 'Dark');

    const findings: string[] = [];
    async function check(screen: string, part = 'html') {
      await expect(page.locator('.loading')).toHaveCount(0);
      // Axe's usual mode opens a second window, which the app refuses.
      const { violations } = await new AxeBuilder({ page })
        .setLegacyMode()
        .include(part)
        .withTags(['wcag2a', 'wcag2aa', 'wcag21aa'])
        .analyze();
      findings.push(
        ...violations.map(
          ({ id, nodes }) => `${screen}: ${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`,
        ),
      );
    }
    async function checkTabs(screen: string) {
      for (const tab of await page.getByRole('tab').all()) {
        await tab.click();
        await check(`${screen}, ${await tab.textContent()}`, 'main');
      }
    }
    for (const section of [
      'Home',
      'Alerts',
      'Producers',
      'Applications',
      'Sources',
      'Topics',
      'Consumer groups',
      'Access',
      'ACLs',
      'Quotas',
      'Lineage',
      'Governance',
      'Schemas',
      'SQL',
      'Search records',
      'shop',
    ]) {
      await goTo(page, section);
      await check(section);
      if (section === 'Access' || section === 'shop') await checkTabs(section);
    }
    await openTopic(page, 'orders.created');
    await checkTabs('topic');

    const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
    await page.getByRole('tab', { name: 'Messages' }).click();
    for (const at of [0, 1]) await rows(page, 'Messages').nth(at).getByRole('checkbox').click();
    for (const opener of ['Compare', 'Columns', 'Decoding', 'Export', '1 field masked']) {
      await page.getByRole('button', { name: opener }).first().click();
      await expect(page.getByRole('dialog')).toBeVisible();
      await check(opener, '[role=dialog]');
      await page.keyboard.press('Escape');
    }
    await press('1 field masked');
    await press('Reveal…');
    await press('Reveal');
    await rows(page, 'Messages').first().click();
    await check('revealed record', 'main');
    await goTo(page, 'Activity');
    await expect(rows(page, 'Activity').first()).toContainText('reveal');
    await check('Activity', 'main');
    await press('Back');

    await page.getByRole('tab', { name: 'Consumers' }).click();
    await page.getByRole('link', { name: 'analytics-etl' }).click();
    await check('group');
    await page.keyboard.press('Control+k');
    await page.keyboard.type('orders');
    await expect(page.getByRole('option').first()).toContainText('orders');
    await check('palette');
    expect(findings).toEqual([]);
  });
}
