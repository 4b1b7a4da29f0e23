import { createTopic, produce, testBroker, unique } from '../support/broker.ts';
import { commitOffsets } from '../support/kafka-tools.ts';
import { expect, test } from './support/app.ts';
import { expectSound } from './support/checks.ts';
import { catchNotifications } from './support/notifications.ts';
import { addTestBroker, enginePidOf, goTo, openSmallWindow, rows, title } from './support/screens.ts';

test('a rule on lag raises one notification, whose click opens the group', async ({ newLaptop }) => {
  const name = await createTopic(unique('alerted'));
  await produce(name, ['a', 'b', 'c']);
  await commitOffsets(testBroker().plaintext, [name], name, 1);
  const laptop = newLaptop();
  await addTestBroker(laptop);
  const { app, page } = await openSmallWindow(laptop);
  const shown = await catchNotifications(app);
  const titles = () => shown.evaluate((all) => all.map((each) => each.title));

  await goTo(page, 'Alerts');
  await page.getByRole('button', { name: 'Add a rule…' }).click();
  await page.getByLabel('Which group').fill(name);
  await page.getByLabel('More records than').fill('one');
  await page.getByLabel('Open after').fill('0');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('not a number of records');
  await page.getByLabel('More records than').fill('1');
  await page.keyboard.press('Enter');
  await expect(rows(page, 'Open incidents')).toContainText('Its lag is 2 records');
  await expect.poll(titles).toEqual([`${name} is behind`]);
  await expectSound(page, 'Alerts');
  await page.getByRole('tab', { name: 'Rules' }).click();
  await expectSound(page, 'Alerts, Rules');

  await shown.evaluate(([first]) => first?.emit('click'));
  await expect(title(page)).toHaveText(name);
  await expect(page.getByRole('img', { name: 'Lag over time', exact: true })).toBeVisible();
  await expectSound(page, 'Alerts, the group');

  // A new engine tells of a new incident, and not again of the old one.
  process.kill(await enginePidOf(app));
  await laptop.cli('alerts', 'add', 'lag-time', name, '--over', '1s', '--for', '0');
  await laptop.cli('sync');
  await goTo(page, 'Alerts');
  await expect(rows(page, 'Open incidents')).toHaveCount(2);
  const bodies = () => shown.evaluate((all) => all.map((each) => each.body));
  await expect
    .poll(bodies)
    .toEqual([expect.stringContaining('2 records'), expect.stringContaining('oldest unread')]);
});
