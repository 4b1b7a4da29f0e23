import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../e2e/support/app.ts';
import { expectSound } from '../e2e/support/checks.ts';
import { addSandbox, goTo, openSmallWindow, rows } from '../e2e/support/screens.ts';
import { ATLAS_LOGIN, startAtlas, type TestAtlas } from '../support/atlas.ts';

let atlas: TestAtlas;
test.beforeAll(async () => void (atlas = await startAtlas()));
test.afterAll(() => atlas.stop());

test('an Atlas is added, imported after a preview, and pushed to from the window and the CLI', async ({
  newLaptop,
}) => {
  const { others } = atlas;
  others.topic('orders.created', {
    description: 'One record for each order that a customer places',
    owner: 'checkout',
  });
  others.topic('orders.legacy');
  others.topic('clicks', { qualifiedName: 'clicks@staging' });
  others.classify('orders.created@primary', 'Gold');
  others.put(
    'Process',
    { qualifiedName: 'job-7', name: 'warehouse-loader' },
    { inputs: ['orders.created@primary'] },
  );
  others.term('Business', { name: 'Order', shortDescription: 'A promise to pay' }, [
    'orders.created@primary',
  ]);
  const laptop = newLaptop();
  await addSandbox(laptop);
  await laptop.cli('tag', 'orders.created', 'gdpr-art6');
  const { page } = await openSmallWindow(laptop);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');

  await goTo(page, 'Sources');
  await page.getByRole('tab', { name: 'Atlas' }).click();
  await button('Add an Atlas…').click();
  await dialog.getByRole('textbox', { name: 'Address' }).fill(atlas.url);
  await button('Test').click();
  await expect(dialog.getByRole('alert')).toContainText('wants a login');
  await dialog.getByRole('radio', { name: 'Password' }).click();
  await dialog.getByRole('textbox', { name: 'User' }).fill(ATLAS_LOGIN.username);
  await dialog.locator('input[type=password]').fill(ATLAS_LOGIN.password);
  await button('Save').click();
  await expect(page.getByRole('list', { name: 'Atlas servers' })).toContainText('Version 2.5.0');

  const held = Promise.withResolvers<undefined>();
  atlas.failWith(({ path }) => (path === '/glossary' ? held.promise : undefined));
  await button('Preview an import').click();
  await expect(page.getByText('Terms…')).toBeVisible();
  await button('Stop').click();
  await expect(page.getByText('It was stopped.')).toBeVisible();
  held.resolve(undefined);

  await button('Preview an import').click();
  await expect(rows(page, 'Changes').filter({ hasText: 'reads orders.created' })).toContainText(
    'warehouse-loader',
  );
  await page.getByText('shop has no such topic').click();
  await expect(page.getByRole('group', { name: 'Left out' })).toContainText('orders.legacy@primary');
  await expectSound(page, 'Atlas, an import');
  await button('Import').click();
  await expect(page.getByText('Made 8 changes here.')).toBeVisible();
  await expect(page.getByRole('list', { name: 'Imports' })).toContainText('8 facts');
  expect(await laptop.cli('show', 'orders.created')).toMatchObject([
    { owner: 'checkout', tags: ['Gold', 'gdpr-art6'] },
  ]);

  await button('Preview a push').click();
  await expect(button('Push to Atlas')).toBeVisible();
  await expectSound(page, 'Atlas, a push');
  expect(atlas.writes()).toEqual([]);
  await button('Push to Atlas').click();
  await expect(page.getByText(/^Made \S+ changes in Atlas\.$/)).toBeVisible();
  expect(atlas.tagsOn('orders.created@primary')).toEqual(['Gold', 'hw.gdpr_2Dart6']);

  // With no keychain here, the window's password is its own.
  const secret = join(laptop.dataDir, 'password');
  writeFileSync(secret, ATLAS_LOGIN.password);
  await laptop.cli('endpoint', 'remove', 'atlas');
  await laptop.cli('atlas', 'add', atlas.url, '--user', ATLAS_LOGIN.username, '--password-file', secret);
  await laptop.cli('untag', 'orders.created', 'gdpr-art6');
  expect(await laptop.cli('atlas', 'import', '--dry-run')).toMatchObject([{ changes: [], unchanged: 8 }]);
  await expect(laptop.cli('atlas', 'push')).rejects.toThrow('--yes');
  await laptop.cli('atlas', 'push', '--yes');
  expect(atlas.tagsOn('orders.created@primary')).toEqual(['Gold']);
  expect(await laptop.cli('atlas', 'status')).toMatchObject([{ name: 'atlas', facts: 8 }]);

  await button('Forget…').click();
  await button('Forget').click();
  await expect(page.getByRole('list', { name: 'Imports' })).toBeHidden();
  expect(await laptop.cli('show', 'orders.created')).toMatchObject([{ owner: null, tags: [] }]);
});
