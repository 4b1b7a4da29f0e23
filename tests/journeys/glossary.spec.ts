import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MASK } from '../../shared/payloads/payload.ts';
import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { chooseFile } from '../e2e/support/files.ts';
import { addSandbox, goTo, pick, rows, title, toast } from '../e2e/support/screens.ts';

test('a sheet is imported, a term is linked, and a rule masks by a tag of the team’s own', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  await laptop.cli('fields', 'orders.created', '--sample');
  const { app, page } = await laptop.open({ atHome: true });
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const tab = (name: string) => page.getByRole('tab', { name }).click();
  const fill = async (values: Record<string, string>) => {
    for (const [name, value] of Object.entries(values))
      await page.getByRole('dialog').getByRole('textbox', { name, exact: true }).fill(value);
  };

  await goTo(page, 'Glossary');
  await button('New term').click();
  await fill({ Name: 'Customer', Definition: 'Someone who has ordered.', Synonyms: 'patron' });
  await button('Save').click();
  await rows(page, 'Terms').getByText('Customer').click();
  await expect(title(page)).toHaveText('Customer');
  await pick(page, 'Link…', 'orders.created#value.customer.email');
  await page.keyboard.press('Escape');
  await expect(rows(page, 'Linked to')).toHaveText([/value\.customer\.email/]);
  await expectAccessible(page);

  await goTo(page, 'Glossary');
  await tab('Import and export');
  const sheet = join(laptop.dataDir, 'owners.csv');
  const save = (topic: string) =>
    writeFileSync(
      sheet,
      `\uFEFFOur topics;;\r\n\r\nTopic;Team;Terms\r\n${topic};checkout;customer\r\n`,
      'utf16le',
    );
  save('orders.craeted');
  await chooseFile(app, sheet);
  await button('Choose a file…').click();
  await expect(page.getByRole('list', { name: 'Bad rows' })).toContainText('Line 4');
  await expect(button('Import')).toBeDisabled();
  save('orders.created');
  await button('Read again').click();
  await expect(rows(page, 'Changes')).toHaveText([/owner.*checkout/, /term.*Customer/]);
  await expectAccessible(page);
  await button('Import 2 changes').click();
  await expect(toast(page, 'Imported 2 changes')).toContainText('Published');

  await tab('Tags');
  await button('New tag').click();
  await fill({ Name: 'GDPR' });
  await page.getByRole('radio', { name: 'violet' }).check();
  await page.getByRole('switch', { name: 'Sensitive' }).check();
  await button('Save').click();
  await expect(rows(page, 'Tags').locator('[data-tinted]')).toHaveText('GDPR');

  await tab('Rules');
  await button('New rule').click();
  await page.getByRole('combobox', { name: 'Applies to' }).selectOption('field');
  await fill({ Name: 'mail', Pattern: '*email*', Tags: 'gdpr' });
  await expect(page.getByRole('region', { name: 'Matches' })).toContainText(
    'orders.created#value.customer.email',
  );
  await expectAccessible(page);
  await button('Save').click();
  await expect(rows(page, 'Rules')).toHaveCount(1);

  await tab('Import and export');
  const exported = join(laptop.dataDir, 'metadata.csv');
  await chooseFile(app, exported);
  await button('Export…').click();
  await expect(toast(page, 'Exported 5 rows')).toBeVisible();
  expect(readFileSync(exported, 'utf8')).toContain('\r\norders.created,checkout,,,Customer,');

  await openTopic(page, 'orders.created');
  await page.getByRole('complementary').getByRole('link', { name: 'Customer' }).click();
  await rows(page, 'Linked to').getByRole('link', { name: 'value.customer.email' }).click();
  await expect(page.getByRole('complementary')).toContainText('The tag gdpr comes from the rule mail.');
  const [message] = await laptop.cli('messages', 'orders.created', '--last', '1');
  expect(message.value.customer.email).toBe(MASK);
});
