import { loadRecording } from '../../scripts/demo/recording.ts';
import { expect, openTopic, test } from './support/app.ts';
import { expectSound } from './support/checks.ts';
import { openSmallWindow } from './support/screens.ts';

test('where data only possibly goes is counted, and listed when asked for', async ({ newLaptop }) => {
  const laptop = newLaptop();
  loadRecording(laptop.dataDir);
  const { page } = await openSmallWindow(laptop);
  await openTopic(page, 'orders.created', 'Sensitivity');
  const email = page.getByRole('listitem', { name: 'PII in value.customer.email' });
  const fold = email.getByRole('button', { name: /^\d+ possible places, \d+ not cleared$/ });
  await expect(fold).toHaveAttribute('aria-expanded', 'false');
  await expect(page.getByText('possible', { exact: true })).toHaveCount(0);
  await expectSound(page, 'topic, Sensitivity');

  await fold.press('Enter');
  const places = Number.parseInt(await fold.innerText());
  await expect(email.getByText('possible', { exact: true })).toHaveCount(places);
  await expect(email.getByRole('list', { name: 'Goes to' })).toContainText('payments.authorized');
  await expectSound(page, 'topic, Sensitivity, unfolded');
});
