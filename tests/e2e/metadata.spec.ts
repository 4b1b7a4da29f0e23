import { createTopic, deleteTopic, kcat, produce, unique } from '../support/broker.ts';
import { filesHolding } from '../support/scratch.ts';
import { expect, openTopic, test } from './support/app.ts';
import { addSandbox, addTestBroker, goTo, pick, rows, toast } from './support/screens.ts';

test('topics are edited in bulk, and the edit is undone as one', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const { page } = await laptop.open();
  const namesOf = async (query: string) => (await laptop.cli('search', query)).map(({ name }) => name);

  await page.getByRole('textbox').fill('payments.');
  await expect(rows(page, 'Topics')).toHaveCount(4);
  await page.getByRole('checkbox', { name: 'Select payments.authorized' }).click();
  await page.getByRole('checkbox', { name: 'Select payments.dlq' }).click({ modifiers: ['Shift'] });
  await expect(page.getByText('3 selected')).toBeVisible();
  const tooLong = 'PCI'.repeat(40);
  await pick(page, 'Add tag', tooLong);
  await expect(toast(page, 'A tag is one line')).toBeVisible();
  await page.getByRole('button', { name: 'Add tag' }).click();
  await expect(page.getByRole('dialog').getByRole('combobox')).toHaveValue(tooLong);
  await page.keyboard.press('Escape');
  await pick(page, 'Add tag', 'PCI');
  await expect(toast(page, 'Tagged 3 topics with PCI')).toContainText('Published');
  expect(await namesOf('tag:PCI')).toEqual(['payments.authorized', 'payments.declined', 'payments.dlq']);

  await page.getByRole('button', { name: 'Clear the selection' }).click();
  await page.getByRole('checkbox', { name: 'Select all' }).click();
  await expect(page.getByText('4 selected')).toBeVisible();
  await pick(page, 'Owner', 'treasury');
  await expect(rows(page, 'Topics').filter({ hasText: 'treasury' })).toHaveCount(4);
  await toast(page, 'Owner of 4 topics set').getByRole('button', { name: 'Undo' }).click();
  await expect(toast(page, 'Undone')).toContainText('Published');
  expect(await namesOf('owner:treasury')).toEqual([]);

  await pick(page, 'Remove tag', 'PCI');
  await expect(rows(page, 'Topics').filter({ hasText: 'PCI' })).toHaveCount(0);
  await page.keyboard.press('Escape');
  await expect(page.getByText('4 selected')).toHaveCount(0);
});

test('every field is edited in place, markup stays text, and history undoes and erases', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  const topic = await createTopic(unique('ledger'));
  await addTestBroker(laptop);
  const { page } = await laptop.open();
  const markup = '<img src=x onerror=alert(1)>\n**plain** 日本語';
  const secret = unique('hunter2');

  await openTopic(page, topic);
  await pick(page, /^Owner:/, 'finance');
  await pick(page, /^Owner:/, 'treasury');
  await pick(page, /^Sensitivity/, 'restricted');
  await pick(page, /^SLA/, secret);
  await pick(page, /^SLA/, '99.9%');
  await pick(page, /^Service/, secret);
  await page.getByRole('button', { name: 'Add a description' }).click();
  await page.getByRole('textbox', { name: 'Description' }).fill(markup);
  await page.keyboard.press('Control+k');
  await page.keyboard.press('Control+Enter');
  await expect(page.getByTitle('Edit the description')).toHaveText(markup);
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(page.getByTitle('Edit the description')).toBeFocused();

  await page.getByRole('tab', { name: 'History' }).click();
  await rows(page, 'Edits')
    .filter({ hasText: 'treasury' })
    .getByRole('button', { name: 'Undo' })
    .dblclick({ delay: 100 });
  await expect(rows(page, 'Edits').first()).toContainText(/finance.*Current.*Published/);

  await rows(page, 'Edits')
    .filter({ hasText: secret })
    .getByRole('button', { name: 'Erase' })
    .first()
    .click();
  await page.getByRole('switch', { name: 'every other field' }).click();
  await page.getByLabel('Type “erase” to confirm').fill('erase');
  await page.keyboard.press('Enter');
  await expect(rows(page, 'Edits').filter({ hasText: 'erased' })).toHaveText([
    /Service.*Published/,
    /SLA.*Published/,
  ]);
  await expect(page.getByText(secret)).toHaveCount(0);
  await expect.poll(() => filesHolding(laptop.dataDir, secret)).toEqual([]);

  expect(await laptop.cli('show', topic)).toMatchObject([
    { owner: 'finance', service: null, sla: '99.9%', sensitivity: 'restricted', description: markup },
  ]);
});

test('an edit that lands while the editor is open becomes a conflict, which one click ends', async ({
  newLaptop,
}) => {
  const [mine, theirs] = [newLaptop('first'), newLaptop('second')];
  const [topic, governance] = [await createTopic(unique('ledger')), unique('governance')];
  await addTestBroker(mine, governance);
  await addTestBroker(theirs, governance);
  const { page } = await mine.open();

  await openTopic(page, topic);
  await page.getByRole('button', { name: /^Owner:/ }).click();
  await theirs.cli('set', topic, 'owner', 'treasury');
  await expect(page.getByRole('button', { name: 'Owner: treasury' })).toBeVisible();
  await page.keyboard.type('finance\n');
  await expect(page.getByRole('group', { name: 'Conflict on Owner' })).toContainText(
    /financefirst.*treasurysecond/,
  );

  await goTo(page, 'Governance');
  await page.getByRole('tab', { name: 'Conflicts' }).click();
  await page.getByRole('button', { name: 'Keep treasury' }).click();
  await expect(page.getByText('No conflicts')).toBeVisible();
  await page.getByRole('tab', { name: 'Not published' }).click();
  await expect(page.getByText('Nothing is waiting')).toBeVisible();
  await theirs.cli('sync');
  expect(await theirs.cli('show', topic)).toMatchObject([{ owner: 'treasury', conflicts: [] }]);
});

test('a bad record is set aside, and a deleted governance topic is filled again', async ({ newLaptop }) => {
  const laptop = newLaptop();
  const [topic, governance] = [await createTopic(unique('ledger')), unique('governance')];
  await addTestBroker(laptop, governance);
  await laptop.cli('tag', topic, 'kept');
  await produce(governance, [{ key: 'junk', value: 'not an event' }]);
  const { page } = await laptop.open();

  await goTo(page, 'Governance');
  await page.getByRole('tab', { name: 'Set aside' }).click();
  await expect(rows(page, 'Records set aside')).toHaveText([/JSON/]);

  await deleteTopic(governance);
  await expect(page.getByRole('alert')).toContainText(`${governance} was deleted`);
  await page.getByRole('button', { name: 'Publish them again' }).click();
  await expect(page.getByRole('alert')).toHaveCount(0);
  await page.getByRole('tab', { name: 'Activity' }).click();
  await expect(rows(page, 'Edits')).toHaveText([/kept.*Published/]);
  expect((await kcat(['-C', '-t', governance, '-e', '-q'])).stdout).toContain('tag:kept');
});

test('an edit that cannot be published is kept, and says why', async ({ newLaptop }) => {
  const laptop = newLaptop();
  const topic = await createTopic(unique('ledger'));
  await addSandbox(laptop, 'shop', 'viewer');
  await addTestBroker(laptop, unique('governance'), '--mode', 'read-only');
  const { page } = await laptop.open();

  await openTopic(page, topic);
  await pick(page, /^Owner:/, 'finance');
  await expect(toast(page, 'test is read-only')).toBeVisible();
  await expect(page.getByRole('region', { name: 'About' })).toContainText(/Local.*finance/);

  await openTopic(page, 'catalog.prices');
  await pick(page, /^Owner:/, 'pricing');
  await page.getByRole('link', { name: 'Blocked' }).click();
  await expect(page.getByRole('main').getByRole('alert')).toContainText(
    /not allowed to create.*kafka-topics/,
  );
  await expect(rows(page, 'Edits')).toHaveText([/catalog\.prices.*pricing.*Blocked/]);
});
