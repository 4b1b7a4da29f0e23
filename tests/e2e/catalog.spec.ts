import { aclEntries } from '../../scripts/kafka/acl.ts';
import { createTopic, deleteTopic, revoke, startOwnBroker, unique, withAdmin } from '../support/broker.ts';
import { expect, openTopic, test } from './support/app.ts';
import { addSandbox, addTestBroker, goTo, pick, rows, title, toast } from './support/screens.ts';

test('lists sort and filter, every name is a link, and Back finds a list as it was left', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { page } = await laptop.open();

  await page.getByRole('button', { name: 'Partitions' }).click();
  await expect(rows(page, 'Topics').first()).toContainText('web.clickstream');
  await page.keyboard.press('/');
  await page.keyboard.type('ders.c');
  await expect(rows(page, 'Topics').getByRole('link')).toHaveText(['orders.created', 'orders.cancelled']);
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect(title(page)).toHaveText('orders.cancelled');
  await expect(page.getByRole('tab', { name: 'Overview' })).toBeFocused();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('grid', { name: 'Topics' })).toBeFocused();
  await expect(rows(page, 'Topics').last()).toHaveAttribute('data-active');
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search' }).press('Escape');
  await expect(page.getByRole('grid', { name: 'Topics' })).toBeFocused();
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  await expect(title(page)).toHaveText('orders.created');

  await page.getByRole('link', { name: 'fraud-detector' }).click();
  await expect(page.getByRole('complementary')).toContainText('KIP-848');
  await page.getByRole('tab', { name: 'Access' }).click();
  await rows(page, 'ACLs').getByRole('link', { name: 'User:fraud' }).click();
  await expect(rows(page, 'ACLs').filter({ hasText: 'customers.logins' })).toContainText('Read');

  await page.keyboard.press('Escape');
  await expect(page.getByRole('tab', { name: 'Access' })).toHaveAttribute('aria-selected', 'true');
  await page.keyboard.press('Control+[');
  await page.getByRole('button', { name: 'Back' }).click();
  await expect(rows(page, 'Topics').getByRole('link')).toHaveText(['orders.created', 'orders.cancelled']);
  await page.getByRole('button', { name: 'Forward' }).click();
  await expect(title(page)).toHaveText('orders.created');

  await page.getByRole('tab', { name: 'Partitions' }).click();
  await expect(rows(page, 'Partitions')).toHaveCount(6);
  await page.getByRole('tab', { name: 'Config' }).click();
  await expect(rows(page, 'Configuration').filter({ hasText: /^retention\.ms/ })).toContainText('30 d');

  await goTo(page, 'Consumer groups');
  await expect(rows(page, 'Consumer groups').filter({ hasText: 'recommendations-v1' })).toContainText(
    'Empty',
  );
  await goTo(page, 'Quotas');
  await expect(rows(page, 'Quotas').filter({ hasText: 'supplier-import' })).toContainText('2 KiB/s');
});

test('a long list holds only the rows in view, and keeps its place', async ({ newLaptop }) => {
  const user = unique('many');
  const names = Array.from({ length: 1200 }, (_, index) => `t${String(index).padStart(4, '0')}`);
  await withAdmin((admin) =>
    admin.createAcls({
      acl: aclEntries(
        user,
        names.map((topic) => ({ topic, operations: ['READ'] })),
      ),
    }),
  );
  try {
    const laptop = newLaptop();
    await addTestBroker(laptop);
    const { page } = await laptop.open();
    await goTo(page, 'ACLs');
    await page.getByRole('textbox').fill(user);
    await expect(page.getByRole('grid')).toHaveAttribute('aria-rowcount', '1201');
    expect(await rows(page, 'ACLs').count()).toBeLessThan(80);

    await page.getByRole('grid').press('End');
    await expect(rows(page, 'ACLs').last()).toContainText('t1199');
    await page.getByRole('grid').evaluate((grid) => grid.scrollTo({ top: 700 * 28 }));
    await page.getByRole('link', { name: 't0705' }).click();
    await expect(page.getByText('This topic is not visible')).toBeVisible();
    await page.getByRole('button', { name: 'Back' }).click();
    await expect(page.getByRole('link', { name: 't0705' })).toBeInViewport();

    await page.getByRole('button', { name: 'Resource' }).click();
    await expect(page.getByRole('link', { name: 't0000' })).toBeInViewport();
  } finally {
    await revoke(user);
  }
});

test('one search covers every cluster, by substring, tag, owner and cluster', async ({ newLaptop }) => {
  const laptop = newLaptop();
  const topic = await createTopic(unique('lab.refunded'));
  await addSandbox(laptop);
  await addTestBroker(laptop);
  await laptop.cli('tag', 'payments.refunded', 'card data');
  await laptop.cli('set', topic, 'owner', 'lab');
  const { page } = await laptop.open();
  const [search, options] = [
    page.getByRole('combobox', { name: 'Search' }),
    page.getByRole('dialog').getByRole('option'),
  ];

  await page.getByRole('textbox').fill('efunde');
  await expect(rows(page, 'Topics')).toHaveText([/lab\.refunded.*test/, /payments\.refunded.*shop/]);
  await page.getByRole('combobox', { name: 'Cluster' }).selectOption('shop');
  await expect(rows(page, 'Topics')).toHaveText([/payments\.refunded/]);

  await page.getByRole('combobox', { name: 'Cluster' }).selectOption('All clusters');
  await page.getByRole('button', { name: 'lab', exact: true }).click();
  await expect(page.getByRole('textbox')).toHaveValue('owner:lab');

  await page.keyboard.press('Control+k');
  for (const [query, found] of [
    ['efunde', [topic, 'payments.refunded']],
    ['efunde cluster:shop', ['payments.refunded']],
    ['owner:LAB', [topic]],
    ['tag:"card data"', ['payments.refunded']],
    ['" OR * NEAR(', []],
  ] as const) {
    await search.fill(query);
    await expect(options).toContainText([...found]);
    await expect(options).toHaveCount(found.length);
  }

  // Enter comes before the engine has answered.
  await search.fill('');
  await page.keyboard.type('orders.status\n');
  await expect(title(page)).toHaveText('orders.status');
  await page.keyboard.press('Control+k');
  await page.keyboard.type('go to quo\n');
  await expect(title(page)).toHaveText('Quotas');
  await deleteTopic(topic);
});

test('what a restricted login may not read is denied or unknown, never none or zero', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop, 'shop', 'viewer');
  const { page } = await laptop.open();
  await expect(page.getByRole('navigation')).toContainText('Limited rights');
  await expect(rows(page, 'Topics').filter({ hasText: 'orders.created' })).toContainText('unknown');
  await expect(page.getByRole('main')).toContainText(/On shop, .*sizes are denied/);

  await goTo(page, 'ACLs');
  await expect(page.getByRole('main').getByRole('heading', { level: 2 })).toContainText(
    'not allowed to list ACLs',
  );
  await openTopic(page, 'orders.created', 'Access');
  await expect(page.getByRole('tabpanel')).toContainText('not allowed to list ACLs');
  await expect(page.getByText('No ACL covers')).toHaveCount(0);
});

test('with the cluster gone the cache opens with its age, and an offline edit is sent later', async ({
  newLaptop,
}) => {
  const broker = await startOwnBroker();
  try {
    await broker.createTopic('ledger', { partitions: 2 });
    const laptop = newLaptop();
    await laptop.cli('cluster', 'add', 'lab', '--bootstrap', broker.bootstrap);
    await broker.kill();

    const { page } = await laptop.open();
    await expect(page.getByRole('alert')).toContainText(
      /lab is not connected\. This is what it showed .*(ago|now)/,
    );
    await goTo(page, 'ACLs');
    await expect(page.getByRole('heading', { name: 'ACLs are off' })).toBeVisible();
    await openTopic(page, 'ledger');
    await pick(page, /^Owner:/, 'finance');
    await expect(toast(page, 'Owner of ledger set')).toContainText('queued');
    await expect(page.getByRole('region', { name: 'About' })).toContainText(/Queued.*finance/);

    await broker.start();
    await page.getByRole('button', { name: 'Refresh now' }).click();
    await page.getByRole('tab', { name: 'History' }).click();
    await expect(rows(page, 'Edits')).toHaveText([/finance.*Published/], { timeout: 90_000 });
    await expect(page.getByRole('alert')).toHaveCount(0);
    const { stdout } = await broker.kcat(['-C', '-t', '_headwater-governance', '-e', '-q']);
    expect(stdout).toContain('"value":"finance"');
  } finally {
    await broker.dispose();
  }
});
