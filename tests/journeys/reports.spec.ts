import { readFileSync } from 'node:fs';
import { chooseFile } from '../e2e/support/files.ts';
import { expect, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addTestBroker, goTo, rows, title, toast } from '../e2e/support/screens.ts';
import { createTopic, produce, unique } from '../support/broker.ts';

test("a steward prices the cluster, finds a person's records and exports them", async ({ newLaptop }) => {
  const [topic, id] = [await createTopic(unique('patients')), unique('person')];
  await produce(
    topic,
    [{ id: 'other' }, { id }, { note: `see ${id}` }].map((value) => JSON.stringify(value)),
  );
  const laptop = newLaptop();
  await addTestBroker(laptop);
  await laptop.cli('tag', `${topic}#value.id`, 'PII');
  await laptop.cli('set', topic, 'owner', '<b>care</b>');
  const { app, page } = await laptop.open({ atHome: true });
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  await goTo(page, 'Reports');

  await page.getByRole('tab', { name: 'Chargeback' }).click();
  await expect(page.getByRole('region', { name: 'What this does not cover' })).toContainText(
    'Traffic is unobserved',
  );
  await press('Set prices');
  await page.getByRole('dialog').getByLabel('Storage').fill('1000000');
  await press('Save prices');
  await expect(page.getByRole('alert')).toContainText('The prices have no currency.');
  await page.getByLabel('Currency').fill('eur');
  await press('Save prices');
  await expect(rows(page, 'By team')).toHaveText([/<b>care<\/b>.*€0\.\d\d/, /^unowned/, /^Total/]);
  await expectAccessible(page, 'main');

  await page.getByRole('tab', { name: 'Coverage and adoption' }).click();
  await page.getByRole('combobox', { name: 'Team' }).selectOption('<b>care</b>');
  await expect(rows(page, 'Datasets')).toHaveText([new RegExp(`^${topic}.*description`)]);

  await page.getByRole('tab', { name: 'Subject search' }).click();
  await page.getByLabel("The person's id").fill(id);
  await page.keyboard.press('Enter');
  await page.getByLabel('Purpose').fill('Request 118');
  await press('Reveal and search');
  await expect(rows(page, 'Where it occurs')).toHaveText([
    /value\.idwhole value1/,
    /value\.noteinside text1/,
  ]);
  await expectAccessible(page, 'main');
  await page.getByRole('link', { name: '0@1' }).first().click();
  await expect(title(page)).toHaveText(topic);
  await expect(page.getByRole('tab', { name: 'Messages' })).toHaveAttribute('aria-selected', 'true');
  await press('Back');

  const path = test.info().outputPath('subject.html');
  await chooseFile(app, path);
  await press('Export report');
  await page.getByRole('menuitem', { name: 'HTML, for print' }).click();
  await expect(toast(page, 'Saved subject.html')).toBeVisible();
  expect(readFileSync(path, 'utf8')).toContain(`Where “${id}” occurs`);
});
