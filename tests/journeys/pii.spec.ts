import { MASK } from '../../shared/payloads/payload.ts';
import { expect, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addSandbox, goTo, rows, title, toast } from '../e2e/support/screens.ts';

test('the sandbox is scanned, and its findings are reviewed from the keyboard', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { page } = await laptop.open({ atHome: true });
  const findings = rows(page, 'Findings');
  const reviewed = async (state: string) =>
    (await laptop.cli('pii', 'findings', '--state', state)).map(({ field, tags }) =>
      `${field} ${tags}`.trim(),
    );

  await goTo(page, 'Personal data');
  await page.getByRole('button', { name: 'Scan all topics' }).click();
  await expect(toast(page, 'to review')).toBeVisible({ timeout: 90_000 });
  await page.getByRole('textbox', { name: 'Filter the findings' }).fill('orders.created');
  await expect(findings.first()).toContainText('value.card.number');
  for (const key of ['ArrowDown', 'a', 'a', 'End', 'ArrowUp', 'r']) await page.keyboard.press(key);
  await expect(findings).toHaveCount(3);
  await expect(toast(page, 'Rejected value.shippingAddress.postcode')).toBeVisible();
  expect(await reviewed('accepted')).toEqual(['value.card.number PCI', 'value.customer.email PII']);
  await expectAccessible(page);

  await page.keyboard.press('*');
  await page.getByRole('combobox', { name: 'Tag to give' }).selectOption('PHI');
  await page.getByRole('button', { name: 'Accept', exact: true }).click();
  await toast(page, 'Accepted 3 findings').getByRole('button', { name: 'Undo' }).click();
  await expect(findings).toHaveCount(3);

  await page.getByRole('radio', { name: 'Accepted 2' }).click();
  await page.getByRole('button', { name: 'See its records' }).click();
  await expect(title(page)).toHaveText('orders.created');
  await expect(page.getByRole('grid').first()).toContainText(MASK);
  await page.getByRole('button', { name: 'Back' }).click();
  await page.getByRole('radio', { name: 'Rejected 1' }).click();
  await page.getByRole('button', { name: 'Reopen' }).click();
  await expect(page.getByRole('radio', { name: 'Open 4' })).toBeVisible();

  await page.getByRole('tab', { name: 'Coverage' }).click();
  await expect(rows(page, 'Coverage').filter({ hasText: 'shipping.labels' })).toContainText('Undecodable');
  await expectAccessible(page);
});
