import { createTopic, produce, unique } from '../support/broker.ts';
import { expect, openTopic, test } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';
import { serveSubject } from './support/registry.ts';
import { addTestBroker, goTo, rows, title, toast } from './support/screens.ts';

test('a field is sampled, tagged and found, its drift accepted, and a registry added and compared', async ({
  newLaptop,
}) => {
  const topic = await createTopic(unique('schemas'));
  await produce(topic, ['{"email":"a","total":1}', '{"email":null,"total":2}']);
  const laptop = newLaptop();
  await addTestBroker(laptop, undefined, '--no-sampling');
  const { page } = await laptop.open();

  await openTopic(page, topic, 'Schema');
  await page.getByRole('button', { name: 'Sample', exact: true }).click();
  await expect(rows(page, 'Fields').first()).toContainText('value.emailstring50%');
  await page.getByRole('button', { name: 'Tag value.email' }).click();
  await page.getByRole('dialog').getByRole('combobox').fill('contact');
  await page.getByRole('option', { name: 'contact' }).click();
  await expect(toast(page, 'with contact')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(rows(page, 'Fields').first()).toContainText('contact');

  await produce(topic, ['{"email":"b","total":"3"}']);
  await page.getByRole('button', { name: 'Sample again' }).click();
  const drift = page.getByRole('status').filter({ hasText: 'drifted' });
  await expect(drift).toContainText('value.total changed from number to number | string');
  await drift.getByRole('button', { name: 'Accept' }).click();
  await expect(drift).toBeHidden();

  await page.getByRole('button', { name: 'Search' }).click();
  await page.getByRole('combobox', { name: 'Search' }).fill(`${topic} total`);
  await page.keyboard.press('Enter');
  await expect(title(page)).toHaveText(`${topic}#value.total`);
  await expect(page.getByRole('main')).toContainText('number | string');

  const id = { name: 'id', type: 'int' };
  const url = await serveSubject(`${topic}-value`, [[id], [{ ...id, type: 'long' }]]);
  await goTo(page, 'Schemas');
  await page.getByRole('button', { name: 'Add a registry to test' }).click();
  await page.getByLabel('Registry URL').fill(url);
  await page.getByRole('radio', { name: 'Bearer', exact: true }).click();
  await page.getByLabel('Token', { exact: true }).fill('t0ken');
  await page.getByRole('button', { name: 'Test', exact: true }).click();
  await expect(page.getByRole('listitem', { name: /^Schema registry/ })).toContainText('1 subject');
  await page.getByRole('button', { name: 'Save' }).click();

  await goTo(page, 'Schemas');
  await rows(page, 'Subjects')
    .getByRole('link', { name: `${topic}-value` })
    .click();
  await page.getByRole('radio', { name: 'Changes' }).click();
  await expect(rows(page, 'Changed fields')).toHaveText(['Typeidintlong']);
  await expect(page.locator('[data-change=added]')).toContainText('"type": "long"');
  await expectAccessible(page, 'main');

  await produce(topic, [{ value: Buffer.from([0, 0, 0, 0, 9, 2]) }]);
  await openTopic(page, topic, 'Messages');
  await expect(toast(page, 'fields that only it tags are not masked')).toHaveCount(1);
});
