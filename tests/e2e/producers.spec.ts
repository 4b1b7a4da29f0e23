import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { REGISTRATIONS, TEAMS } from '../../scripts/demo/registrations.ts';
import { withEngine } from '../../scripts/demo/engine.ts';
import { expect, openTopic, test, type Laptop } from './support/app.ts';
import { chooseFile } from './support/files.ts';
import { addSandbox, goTo, rows, title, toast } from './support/screens.ts';

async function registerShop(laptop: Laptop) {
  await addSandbox(laptop);
  await withEngine({ dataDir: laptop.dataDir }, async (call) => {
    await call('sync.run', {});
    await call('apps.register', { apps: REGISTRATIONS });
    await call('teams.set', { name: 'merchandising', ...TEAMS.merchandising });
  });
}

test('from "needs attention" to the throttled producer, its owner and a summary for chat, in two clicks', async ({
  newLaptop,
}) => {
  test.setTimeout(240_000);
  const laptop = newLaptop();
  await registerShop(laptop);
  const { app, page } = await laptop.open({ atHome: true });

  await page
    .getByRole('region', { name: 'Needs attention' })
    .getByRole('link', { name: /At its quota/ })
    .click({ timeout: 180_000 });

  await expect(title(page)).toHaveText(/^Producer \d+$/);
  const shown = (term: string) =>
    page
      .locator('dl > div')
      .filter({ has: page.getByText(term, { exact: true }) })
      .locator('dd')
      .first();
  await expect(shown('Application')).toContainText('supplier-import');
  await expect(shown('Environment')).toHaveText('production');
  await expect(shown('Owner')).toHaveText('merchandising');
  await expect(shown('Chat')).toHaveText('#team-merchandising');
  await expect(shown('Client id')).toHaveText('supplier-feed-importer');
  await expect(shown('Effective quota')).toHaveText('2 KiB/s');
  await expect(page.getByRole('img', { name: 'Bytes a second' })).toContainText('Quota, 2 KiB/s');

  await page.getByRole('button', { name: 'Copy incident summary' }).click();

  await expect
    .poll(() => app.evaluate(({ clipboard }) => clipboard.readText()))
    .toMatch(
      /catalog\.supplier-feed[^]*production[^]*#team-merchandising[^]*supplier-feed-importer[^]*Quota: 2 KiB\/s/,
    );

  await goTo(page, 'Producers');
  await expect(rows(page, 'Producers').first()).toContainText(/catalog\.supplier-feed.*At its quota/);
});

test('an unknown producer is registered from its topic, and a group is confirmed from the inbox', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { page } = await laptop.open();
  const dialog = page.getByRole('dialog');

  await openTopic(page, 'web.clickstream', 'Producers');
  await expect(rows(page, 'Producers')).toHaveText([/unknown/]);
  await page.getByRole('button', { name: 'Register…' }).click();
  await dialog.getByLabel('Name').fill('storefront-web');
  await dialog.getByLabel('Owner').fill('storefront');
  await dialog.getByRole('button', { name: 'Register' }).click();
  await expect(rows(page, 'Producers')).toHaveText([/storefront-webdeclaredstorefront/]);

  await rows(page, 'Producers').getByRole('link', { name: 'storefront', exact: true }).click();
  await page.getByRole('button', { name: 'Edit contacts…' }).click();
  await dialog.getByLabel('Chat').fill('#web');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Contacts' })).toContainText('#web');

  await goTo(page, 'Applications');
  await page.getByRole('tab', { name: 'Inbox' }).click();
  await page.getByRole('button', { name: 'Register as analytics-etl' }).first().click();
  await expect(toast(page, 'Registered analytics-etl')).toContainText('Published');
  await page.getByRole('tab', { name: 'Applications' }).click();
  await page.getByRole('link', { name: 'analytics-etl' }).click();
  await page.getByRole('button', { name: 'Edit…' }).click();
  await dialog.getByLabel('Version').fill('2.0');
  await dialog.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('complementary')).toContainText('2.0');
  await page.getByRole('tab', { name: 'Groups' }).click();
  await expect(rows(page, 'Groups')).toHaveText([/analytics-etl/]);
  await page.getByRole('button', { name: 'De-register…' }).click();
  await dialog.getByRole('button', { name: 'De-register' }).click();
  await expect(rows(page, 'Applications')).toHaveText([/storefront-web/]);
});

test('a log and a document join the topology, which is filtered, tabled and exported', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await registerShop(laptop);
  const { app, page } = await laptop.open();
  const log = join(laptop.dataDir, 'audit.log');
  const event = {
    repoType: 9,
    reqUser: 'nosy',
    access: 'consume',
    resource: 'orders.created',
    resType: 'topic',
    result: 0,
    evtTime: Date.now(),
  };
  writeFileSync(log, `${JSON.stringify(event)}\n`);

  await goTo(page, 'Sources');
  await chooseFile(app, log);
  await page.getByRole('button', { name: 'Choose a file…' }).click();
  await expect(page.getByText('audit.log: read 1 event')).toBeVisible();
  await page.getByRole('tab', { name: 'Denials' }).click();
  await expect(rows(page, 'Denials')).toHaveText([/nosy.*orders\.created/]);
  await page.getByRole('tab', { name: 'Documents' }).click();
  await page
    .getByLabel('Text')
    .fill(
      "asyncapi: 2.6.0\ninfo: { title: alerter, version: '1' }\nchannels: { fraud.alerts: { publish: {} } }",
    );
  await page.getByRole('button', { name: 'Ingest the text' }).click();
  await expect(page.getByText('It tells of alerter')).toBeVisible();

  await goTo(page, 'Lineage');
  await page.getByRole('button', { name: /^fraud-detector/ }).click();
  await page.getByRole('button', { name: 'Who is affected…' }).click();
  await expect(page.getByRole('list', { name: 'Owners to tell' })).toContainText('alerter');
  await page.keyboard.press('Escape');

  await page.getByLabel('Team', { exact: true }).selectOption('risk');
  await page.getByRole('radio', { name: 'Table' }).click();
  await expect(rows(page, 'Edges')).toHaveText(Array(4).fill(/fraud-detector/));
  for (const [format, start] of [
    ['PNG', /^.PNG/],
    ['SVG', /<svg[^]*fraud-detector/],
    ['Mermaid', /^flowchart LR[^]*fraud-detector/],
  ] as const) {
    const path = join(laptop.dataDir, `picture-${format}`);
    await chooseFile(app, path);
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: format }).click();
    await expect(toast(page, `Saved picture-${format}`)).toBeVisible();
    expect(readFileSync(path, 'latin1')).toMatch(start);
  }
});
