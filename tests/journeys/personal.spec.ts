import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addSandbox, goTo, rows, title } from '../e2e/support/screens.ts';

test('a team, a favourite and a saved search come first', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  await laptop.cli('set', 'payments.refunded', 'owner', 'payments');
  await laptop.cli('set', 'group:analytics-etl', 'owner', 'payments');
  const { page } = await laptop.open({ atHome: true });

  await page.getByRole('button', { name: 'Your view…' }).click();
  await page.getByRole('button', { name: 'Add a team' }).click();
  await page.getByRole('option', { name: 'payments' }).click();
  await page.getByRole('button', { name: 'Save' }).click();
  await expect(page.getByRole('region', { name: 'Yours' })).toContainText('payments');

  await openTopic(page, 'web.clickstream');
  await page.getByRole('button', { name: 'Favourite' }).click();
  await goTo(page, 'Topics');
  await expect(rows(page, 'Topics').nth(0)).toContainText('web.clickstream');
  await expect(rows(page, 'Topics').nth(1)).toContainText('payments.refunded');

  await page.getByRole('textbox', { name: 'Filter Topics' }).fill('orders.');
  await page.getByRole('button', { name: 'Save this search' }).click();
  await page.getByRole('textbox', { name: 'Name' }).fill('Order topics');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Saved searches' })).toBeVisible();
  await page.getByRole('button', { name: 'Clear the filter' }).click();

  await goTo(page, 'Lineage');
  await expect(
    page.getByRole('complementary', { name: 'Nodes' }).getByRole('listitem').first().getByRole('img'),
  ).toBeVisible();

  await goTo(page, 'Home');
  const shortcuts = page.getByRole('region', { name: 'Favourites and saved searches' });
  await expect(shortcuts.getByRole('link', { name: 'web.clickstream' })).toBeVisible();
  await expectAccessible(page, 'main');
  await shortcuts.getByRole('button', { name: 'Order topics', exact: true }).click();
  await expect(title(page)).toHaveText('Topics');
  await expect(page.getByRole('textbox', { name: 'Filter Topics' })).toHaveValue('orders.');
  expect((await laptop.cli('mine')).map(({ name }) => name)).toEqual([
    'web.clickstream',
    'analytics-etl',
    'payments.refunded',
  ]);
});
