import { expect, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addTestBroker, goTo, pick, rows, title } from '../e2e/support/screens.ts';
import { startPostgres } from '../support/stores.ts';

test('a store is added, a column is found and tagged, and the catalog outlives the server', async ({
  newLaptop,
}) => {
  const pg = await startPostgres();
  try {
    await pg.psql(`CREATE TABLE customers (id int PRIMARY KEY, email text); CREATE ROLE ana LOGIN;
      GRANT SELECT (id) ON customers TO ana`);
    const laptop = newLaptop();
    await addTestBroker(laptop);
    const { page } = await laptop.open({ atHome: true });
    const dialog = page.getByRole('dialog');

    await goTo(page, 'Stores');
    await page.getByRole('button', { name: 'Add a store…' }).click();
    await dialog.getByLabel('Address').fill(pg.url({ password: 'wrong' }));
    await dialog.getByLabel('Name').fill('shop');
    await expect(dialog.getByLabel('Address')).not.toHaveValue(/wrong/);
    await dialog.getByRole('button', { name: 'Test' }).click();
    await expect(dialog.getByRole('alert')).toContainText('refused the password');
    await expectAccessible(page);
    await dialog.getByLabel('Password', { exact: true }).fill(pg.password);
    await page.keyboard.press('Enter');
    await rows(page, 'Tables and indexes').getByRole('link', { name: 'public.customers' }).click();

    await page.getByRole('tab', { name: 'Access' }).click();
    await expect(rows(page, 'Who may read').first()).toContainText(/ana.*Only id/);
    await page.getByRole('tab', { name: 'Columns' }).click();
    await pick(page, 'Tag email', 'PII');
    await page.keyboard.press('Escape');
    await expect(rows(page, 'Columns').last()).toContainText('PII');
    await expectAccessible(page);

    await pg.stop();
    await page.getByRole('button', { name: 'Read again' }).click();
    await expect(page.getByRole('tabpanel')).toContainText(/refused the connection.*Showing what was read/);
    await page.getByRole('button', { name: 'Search', exact: true }).click();
    await page.getByRole('combobox', { name: 'Search' }).fill('tag:PII');
    await page.getByRole('option', { name: 'shop/public.customers#email' }).click();
    await expect(title(page)).toHaveText('public.customers#email');

    await goTo(page, 'Stores');
    await page.getByRole('tab', { name: 'Stores' }).click();
    await page.getByRole('button', { name: 'Remove the store shop' }).click();
    await dialog.getByRole('button', { name: 'Remove' }).click();
    await expect(page.getByRole('heading', { name: 'No store is added' })).toBeVisible();
  } finally {
    await pg.stop();
  }
});
