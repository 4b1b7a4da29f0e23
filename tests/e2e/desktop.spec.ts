import type { ElectronApplication } from '@playwright/test';
import { execFile } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, openTopic, sandboxConfig, test } from './support/app.ts';
import { addSandbox, rows, title, toast } from './support/screens.ts';

const clipboardOf = (app: ElectronApplication) => app.evaluate(({ clipboard }) => clipboard.readText());

test("a copied link opens its page on another laptop, and the window's place is remembered", async ({
  newLaptop,
  program,
}) => {
  const [mine, theirs] = [newLaptop(), newLaptop()];
  await addSandbox(mine);
  await theirs.cli('cluster', 'add', 'another name', '--config', sandboxConfig());
  const { app, page } = await mine.open();
  await openTopic(page, 'orders.created', 'Consumers');
  await page.getByRole('button', { name: 'Copy a link' }).click();
  await expect.poll(() => clipboardOf(app)).toMatch(/^headwater:\/\/open\?/);
  const link = await clipboardOf(app);

  // As the system does: it starts the program with the link, and that hands it to the open window.
  const follow = (link: string) =>
    promisify(execFile)(program.executablePath, [...program.args, `--data-dir=${mine.dataDir}`, link]);
  await follow('headwater://open?entity=kafka://elsewhere/topic/orders');
  await expect(toast(page, 'a cluster that is not connected here')).toBeVisible();
  await follow('headwater://open?entity=team://payments');
  await expect(title(page)).toHaveText('payments');

  const bounds = { x: 20, y: 30, width: 1000, height: 640 };
  await app.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0]!.setBounds(bounds),
    bounds,
  );
  await expect.poll(() => page.evaluate(() => outerWidth)).toBe(bounds.width);
  await app.close();
  const again = (await mine.open()).app;
  expect(await again.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.getBounds())).toEqual(
    bounds,
  );

  const opened = (await theirs.open({ atHome: true, link })).page;
  await expect(title(opened)).toHaveText('orders.created');
  await expect(opened.getByRole('tab', { name: 'Consumers' })).toHaveAttribute('aria-selected', 'true');
});

test('a damaged database is repaired in the window, with its unpublished edit', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await laptop.cli('cluster', 'add', 'shop', '--config', sandboxConfig(), '--mode', 'read-only');
  await laptop.cli('set', 'orders.status', 'owner', 'only-on-this-laptop');
  const file = join(laptop.dataDir, 'headwater.db');
  writeFileSync(file, readFileSync(file).fill(0xff, 0, 100));
  await expect(laptop.cli('topics')).rejects.toThrow('headwater repair');

  const { app, page } = await laptop.open({ atHome: true });
  await page.getByRole('button', { name: 'Repair' }).click();
  await expect(toast(page, 'Rescued 1 connection')).toContainText('1 unpublished');
  await page.getByRole('navigation').getByRole('link', { name: 'Topics' }).click();
  await expect(rows(page, 'Topics').filter({ hasText: 'orders.status' })).toContainText(
    'only-on-this-laptop',
  );
  expect(await laptop.cli('repair')).toMatchObject([{ repaired: false }]);

  await page.keyboard.press('Control+k');
  await page.keyboard.type('Copy diagnostics');
  await page.getByRole('option', { name: 'Copy diagnostics' }).click();
  await expect(toast(page, 'Diagnostics copied')).toBeVisible();
  const copied = await clipboardOf(app);
  expect(JSON.parse(copied).connections).toMatchObject([{ mode: 'read-only', brokers: 1 }]);
  expect(copied).not.toMatch(/shop|orders|secret|127\.0\.0\.1|localhost/);
});
