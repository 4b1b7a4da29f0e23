import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectSound } from '../e2e/support/checks.ts';
import { addTestBroker, goTo, openSmallWindow, rows, toast } from '../e2e/support/screens.ts';
import { createTopic, unique } from '../support/broker.ts';
import { shopRanger } from '../support/ranger-policies.ts';
import { RANGER_PASSWORD, startRanger } from '../support/ranger.ts';

test('a Ranger is added, answers a check, gives a team its members, and takes a tag', async ({
  newLaptop,
}) => {
  const ranger = await startRanger(shopRanger());
  try {
    const topic = await createTopic(unique('clicks'));
    const laptop = newLaptop();
    await addTestBroker(laptop);
    await laptop.cli('tag', topic, 'PII');
    await laptop.cli('set', topic, 'owner', 'analysts');
    const { page } = await openSmallWindow(laptop);
    const dialog = page.getByRole('dialog');
    const openRanger = async () => {
      await goTo(page, 'Sources');
      await page.getByRole('tab', { name: 'Ranger' }).click();
    };

    await openRanger();
    await page.getByRole('button', { name: 'Add Ranger…' }).click();
    await dialog.getByLabel('Address').fill(ranger.url);
    await dialog.getByRole('radio', { name: 'Password' }).click();
    await dialog.getByLabel('User', { exact: true }).fill('admin');
    await dialog.getByRole('textbox', { name: 'Password' }).fill(RANGER_PASSWORD);
    await dialog.getByRole('button', { name: 'Test' }).click();
    await expect(dialog).toContainText('Has the Kafka service prod_kafka');
    await dialog.getByRole('button', { name: 'Save' }).click();
    await expect(page.getByRole('list', { name: 'Policies' }).getByRole('listitem')).toHaveCount(7);
    await expectSound(page, 'Ranger');

    await goTo(page, 'Access');
    // The test broker is not Ranger's.
    await expect(page.getByRole('main')).toContainText("so they do not enforce Ranger's policies. See them");
    await page.getByRole('tab', { name: 'Check' }).click();
    await page.getByLabel('Principal').fill('ana');
    await page.getByLabel('Name').fill(topic);
    await expect(page.getByRole('tabpanel')).toContainText(/Unknown\..*it would be allowed, by policy 3/);
    await page.getByLabel('In the groups').fill('analysts');
    await expect(page.getByRole('list', { name: 'The policy that decides' })).toContainText('Analytics');
    await expectSound(page, 'Ranger, a check');

    await openRanger();
    await page.getByRole('button', { name: 'Push tags…' }).click();
    await expect(rows(page, 'Changes')).toContainText([/add PII.*Personal data/]);
    await expectSound(page, 'Ranger, a push');
    await dialog.getByRole('button', { name: 'Push' }).click();
    await dialog.getByRole('button', { name: /^Unlock/ }).waitFor();
    await dialog.getByRole('button', { name: /^Unlock/ }).click();
    await dialog.getByRole('button', { name: 'Lock now' }).waitFor();
    await dialog.getByRole('button', { name: 'Push' }).click();
    await expect(toast(page, 'Pushed 1 change')).toBeVisible();
    expect(ranger.tags.typesOn(topic)).toEqual(['PII']);

    await goTo(page, 'Topics');
    await openTopic(page, topic, 'Access');
    await expect(rows(page, 'Rights').filter({ hasText: 'Group:analysts' })).toContainText(/read denied/i);
    await expectSound(page, 'Ranger, a topic');
    await goTo(page, 'Applications');
    await page.getByRole('tab', { name: 'Teams' }).click();
    await page.getByRole('link', { name: 'analysts' }).click();
    await page.getByRole('button', { name: 'Remove bo' }).click();
    await expect(rows(page, 'Members')).toContainText([/ana.*ranger\/ranger/]);
    await expect(rows(page, 'Members')).toHaveCount(1);
    await expectSound(page, 'Ranger, a team');
  } finally {
    ranger.stop();
  }
});
