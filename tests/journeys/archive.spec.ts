import { expect, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addSandbox, goTo, title } from '../e2e/support/screens.ts';

test('the Archive form takes a reference to a key, and never the key', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { page } = await laptop.open({ atHome: true });
  const dialog = page.getByRole('dialog');
  const fill = (name: string, text: string) => dialog.getByRole('textbox', { name, exact: true }).fill(text);
  const save = () => dialog.getByRole('button', { name: 'Save', exact: true }).click();

  await goTo(page, 'Policies');
  await page.getByRole('button', { name: 'Archive' }).click();
  await expect(dialog).toContainText('has no Kafka Connect yet');
  await fill('Name', 'lake');
  await fill('Bucket', 'shop-archive');
  await dialog.getByRole('switch', { name: 'Another S3' }).check();
  await fill('Access key id', '${env:S3_KEY_ID}');
  await fill('Secret access key', 'the-key-itself');
  await fill('Connector settings', 'tasks.max=2');
  await save();
  await expect(dialog.getByRole('alert')).toContainText('holds no secret');
  await expectAccessible(page, '[role=dialog]');

  await fill('Secret access key', '${env:S3_SECRET}');
  await save();
  await expect(title(page)).toHaveText('lake');
  const saved = JSON.stringify(await laptop.cli('history', 'policy://lake'));
  expect(saved).toMatch(/env:S3_SECRET.*tasks\.max/);
  expect(saved).not.toContain('the-key-itself');
});
