import { expect, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addSandbox, goTo, title } from '../e2e/support/screens.ts';
import { unique } from '../support/broker.ts';

test('a policy is written, approved, applied, edited and withdrawn', async ({ newLaptop }) => {
  const [laptop, user] = [newLaptop(), unique('bi')];
  await addSandbox(laptop);
  await laptop.cli('cluster', 'edit', '--mode', 'full');
  await laptop.cli('tag', 'payments.refunded', 'shared');
  const { page } = await laptop.open({ atHome: true });
  const dialog = page.getByRole('dialog');
  const entities = page.getByRole('list', { name: 'Entities' }).getByRole('listitem');
  const press = (name: string) => page.getByRole('button', { name, exact: true }).click();
  const granted = async () =>
    (await laptop.cli('acls')).filter(({ principal }) => principal === `User:${user}`);

  await goTo(page, 'Policies');
  await page.getByRole('button', { name: 'Access by tag' }).click();
  await dialog.getByRole('textbox', { name: 'Name', exact: true }).fill('analysts');
  await press('Save');
  await expect(dialog.getByRole('alert')).toContainText('Name at least one principal');
  await expect(dialog.getByRole('alert')).toBeInViewport();
  await dialog.getByRole('textbox', { name: 'Principals' }).fill(user);
  await press('Dry run');
  await expect(dialog.getByRole('list', { name: 'What changes' })).toContainText(
    'READ on topic payments.refunded',
  );
  await expectAccessible(page, '[role=dialog]');
  await press('Save');

  await expect(title(page)).toHaveText('analysts');
  await press('Approve…');
  await expect(dialog.getByRole('list', { name: 'Scope' })).toContainText('payments.refunded');
  await expectAccessible(page, '[role=dialog]');
  await press('Approve');
  await press('Review the changes…');
  await press('Apply');
  await expect(entities).toContainText(['1 grant made by this policy']);
  expect(await granted()).toMatchObject([{ operation: 'READ', resourceName: 'payments.refunded' }]);

  await press('Manage');
  await page.getByRole('menuitem', { name: 'Edit…' }).click();
  await dialog.getByRole('radio', { name: 'YAML' }).click();
  const yaml = dialog.getByRole('textbox', { name: 'YAML' });
  await yaml.press('ControlOrMeta+End');
  await page.keyboard.insertText('    group: bi-*');
  await expect(dialog.getByRole('alert')).toContainText('Line 11: with.kafka has no key called group.');
  await expectAccessible(page, '[role=dialog]');
  await yaml.press('Shift+Home');
  await page.keyboard.insertText('groups: bi-*');
  await dialog.getByRole('radio', { name: 'Form' }).click();
  await expect(dialog.getByRole('textbox', { name: 'Their groups' })).toHaveValue('bi-*');
  await press('Save');
  await laptop.cli('tag', 'web.clickstream', 'shared');
  await expect(page.getByRole('list', { name: 'Text' })).toContainText('Added: groups: bi-*');
  await expect(entities.first()).toContainText('Outside the scope');
  await expectAccessible(page, 'main');

  await press('Manage');
  await page.getByRole('menuitem', { name: 'Remove for the team…' }).click();
  await press('Remove');
  await expect(dialog).toContainText('Withdraw the changes of analysts');
  await press('Apply');
  await expect(dialog).toBeHidden();
  expect(await granted()).toEqual([]);
});
