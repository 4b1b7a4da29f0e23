import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { MASK } from '../../shared/payloads/payload.ts';
import { createTopic, kcat, produce, unique } from '../support/broker.ts';
import { expect, openTopic, test } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';
import { addTestBroker, goTo, rows, toast } from './support/screens.ts';
import { chooseFile } from './support/files.ts';

const EMAIL = 'ana@secret.example';

test('masks, reveals, exports, produces and redrives, all on the record', async ({ newLaptop }) => {
  const [orders, letters] = await Promise.all([createTopic(unique('orders')), createTopic(unique('dlq'))]);
  await produce(letters, [
    { key: 'k', value: `{"email":"${EMAIL}"}`, headers: { '__connect.errors.topic': orders } },
  ]);
  const laptop = newLaptop();
  await addTestBroker(laptop, undefined, '--mode', 'full');
  await laptop.cli('sync');
  const { app, page } = await laptop.open();
  const dialog = page.getByRole('dialog');
  const press = (name: string | RegExp) => dialog.getByRole('button', { name }).click();
  const read = async (topic: string) => (await kcat(['-C', '-e', '-t', topic, '-f', '%k %s %h\n'])).stdout;
  await openTopic(page, letters, 'Messages');
  const row = rows(page, 'Messages').first();
  await expect(row).toContainText(EMAIL);
  await laptop.cli('tag', `${letters}#value.email`, 'PII');
  await expect(row).toContainText(MASK);

  const file = join(laptop.dataDir, 'letters.csv');
  await chooseFile(app, file);
  await page.getByRole('button', { name: 'Export' }).click();
  await expect(dialog.getByRole('radio', { name: /Byte-exact/ })).toBeDisabled();
  await dialog.getByRole('radio', { name: /CSV/ }).check();
  await press('Save as…');
  await expect(toast(page, 'Exported 1 record')).toBeVisible();
  expect(readFileSync(file, 'utf8')).toContain(`""email"":""${MASK}""`);

  await page.getByRole('button', { name: '1 field masked' }).click();
  await press('Reveal…');
  await page.getByRole('button', { name: 'Reveal', exact: true }).click();
  await expect(row).toContainText(EMAIL);
  await row.click();
  await page.getByRole('button', { name: 'Edit and resend…' }).click();
  await press('Indent');
  await expect(dialog.getByLabel('Value', { exact: true })).toHaveValue(`{\n  "email": "${EMAIL}"\n}`);
  await page.keyboard.press('Escape');
  await goTo(page, 'Activity');
  await expect(rows(page, 'Activity')).toContainText([/reveal.*value\.email/, /export.*1 record/]);
  await page.getByRole('button', { name: 'Back' }).click();
  await expect(row).toContainText(MASK);

  await row.click();
  await page.getByRole('button', { name: 'Redrive…' }).click();
  await expect(dialog).toContainText(`but not in ${orders}: value.email`);
  await press('Write 1 record');
  await expect(toast(page, `Wrote 1 record to ${orders}`)).toBeVisible();

  await openTopic(page, orders, 'Messages');
  await page.getByRole('button', { name: 'Produce' }).click();
  await dialog.getByLabel('Key', { exact: true }).fill('new');
  await dialog.getByLabel('Value', { exact: true }).fill('{"n":1.0');
  await dialog.getByLabel('Encoding of the value').selectOption('json');
  await press('Preview');
  await expect(dialog.getByRole('alert')).toContainText('JSON');
  await expectAccessible(page, '.dialog');
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'Produce' }).click();
  await expect(dialog.getByLabel('Value', { exact: true })).toHaveValue('{"n":1.0');
  await dialog.getByLabel('Value', { exact: true }).fill('{"n":1.0}');
  await press('Preview');
  await press('Write 1 record');
  await expect(toast(page, 'offset 1')).toBeVisible();
  expect(await read(orders)).toBe(`k {"email":"${EMAIL}"} \nnew {"n":1.0} \n`);
});
