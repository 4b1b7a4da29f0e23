import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { catchNotifications } from '../e2e/support/notifications.ts';
import { addTestBroker, goTo, rows } from '../e2e/support/screens.ts';
import { createTopic, produce, unique } from '../support/broker.ts';

test('a check is tried and saved, and its breach leads to the record, the owners and one notification', async ({
  newLaptop,
}) => {
  const topic = await createTopic(unique('orders'));
  await produce(topic, ['{"total":5}', '{"total":-7}']);
  const laptop = newLaptop();
  await addTestBroker(laptop);
  const [{ id }] = await laptop.cli('show', topic);
  await laptop.cli('set', 'app:billing', `edge:reads:${id}`, 'true');
  await laptop.cli('set', 'app:billing', 'owner', 'payments');
  await laptop.cli('alerts', 'add', 'quality', topic, '--clear-after', '0');
  const { app, page } = await laptop.open();
  const shown = await catchNotifications(app);
  const bodies = () => shown.evaluate((all) => all.map(({ body }) => body));

  await openTopic(page, topic, 'Quality');
  await page.getByRole('button', { name: 'Add a check…' }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByLabel('Kind').selectOption('Range');
  await dialog.getByLabel('Field').fill('value.total');
  await dialog.getByLabel('At least').fill('none');
  await dialog.getByLabel('Records to examine').fill('2');
  await page.keyboard.press('Enter');
  await expect(dialog.getByRole('alert')).toContainText('Write a number');
  await dialog.getByLabel('At least').fill('0');
  await dialog.getByRole('button', { name: 'Try it' }).click();
  await expect(dialog.getByRole('alert')).toContainText('1 of 2 records failed');
  await dialog.getByRole('button', { name: 'Save' }).click();

  await expect(page.getByRole('region', { name: 'Owners downstream' })).toContainText('payments');
  await expect.poll(bodies).toEqual([expect.stringContaining('Downstream: payments')]);
  await expectAccessible(page);
  await page.getByRole('link', { name: '0@1' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Messages' })).toContainText('-7');

  await goTo(page, 'Quality');
  await expect(rows(page, 'Topics with checks')).toContainText('Breach');
  await produce(topic, ['{"total":1}', '{"total":2}']);
  await laptop.cli('quality', 'watch', topic, '--every', '5s');
  await expect(rows(page, 'Topics with checks')).toContainText('2 of 2 records passed', { timeout: 30_000 });
  await shown.evaluate(([first]) => first?.emit('click'));
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText('OK');
  expect([await laptop.cli('alerts'), (await bodies()).length]).toEqual([[], 1]);
});
