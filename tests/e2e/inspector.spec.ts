import type { ElectronApplication, Page } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTopic, kcat, produce, unique } from '../support/broker.ts';
import { expect, openTopic, test } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';
import { addTestBroker, rows, title, toast } from './support/screens.ts';
import { chooseFile } from './support/files.ts';

/** Beyond 2^53, and so equal to its neighbours as doubles. */
const ledgerId = (n: number) => 2n ** 62n + BigInt(n);
const order = (n: number, status: string) =>
  `{"id":"ord-${n}","ledgerId":${ledgerId(n)},"status":"${status}","customer":{"id":"c-${n % 500}","email":"user${n}@example.com"}}`;

async function expectAccessibleInBothThemes(app: ElectronApplication, page: Page, part: string) {
  for (const theme of ['dark', 'light'] as const) {
    await app.evaluate(({ nativeTheme }, theme) => void (nativeTheme.themeSource = theme), theme);
    await page.waitForFunction(`matchMedia('(prefers-color-scheme: ${theme})').matches`);
    await expectAccessible(page, part);
  }
}

test('finds a record, inspects it, queries it with SQL and exports it', async ({ newLaptop }) => {
  const prefix = unique('shop');
  const [orders, letters] = await Promise.all([
    createTopic(`${prefix}.orders`),
    createTopic(`${prefix}.dlq`),
  ]);
  const written = Array.from({ length: 1500 }, (_, n) => `ord-${n}|${order(n, 'paid')}`);
  await kcat(['-P', '-t', orders, '-K', '|', '-z', 'lz4'], { stdin: written.join('\n') });
  await produce(orders, [
    { key: 'ord-1234', value: order(1234, 'refunded') },
    { key: 'ord-1234', value: null },
  ]);
  const headers = {
    'kafka_dlt-original-topic': orders,
    'kafka_dlt-original-partition': Buffer.from('00000000', 'hex'),
    'kafka_dlt-original-offset': Buffer.from('00000000000004d2', 'hex'),
    'kafka_dlt-exception-message': 'Card <b>declined</b>',
  };
  await produce(letters, [{ key: 'ord-1234', value: 'unreadable', headers }]);
  const laptop = newLaptop();
  await addTestBroker(laptop);
  await laptop.cli('sync');
  const { app, page } = await laptop.open();
  const record = page.getByRole('complementary', { name: 'Record' });
  const field = (name: string) => record.getByRole('treeitem', { name: new RegExp(`^${name}:`) });
  const choose = (name: string) => page.getByRole('menuitem', { name }).click();

  await test.step('find it across topics, and reach it from its dead letter', async () => {
    await page.getByRole('link', { name: 'Search records' }).click();
    await page.getByLabel('In topics').fill(`${prefix}.*`);
    await page.getByLabel('Text to find').fill('ord-1234');
    await page.keyboard.press('Enter');
    await expect(rows(page, 'Matches')).toContainText(['paid', 'refunded', 'tombstone', 'unreadable']);
    await expect(page.getByLabel('Search status')).toContainText('Searched 1,503 records');
    await page.getByRole('region', { name: 'Timeline' }).getByRole('button', { name: letters }).click();
    await expect(record.getByRole('region', { name: 'Dead letter' })).toContainText('Card <b>declined</b>');
    await expectAccessibleInBothThemes(app, page, 'main');
    await record.getByRole('link', { name: `${orders}, partition 0, offset 1234` }).click();
    await expect(field('ledgerId')).toContainText(`${ledgerId(1234)}`);
  });

  await test.step('inspect it', async () => {
    await record.getByRole('button', { name: 'History of this key' }).click();
    await expect(rows(page, 'Versions')).toContainText(['Tombstone', 'status', 'Earliest found']);
    await rows(page, 'Versions').nth(1).click();
    await expect(page.getByRole('table', { name: 'Changed fields' })).toContainText(
      'value.status"paid""refunded"',
    );
    await expectAccessibleInBothThemes(app, page, '[role=dialog]');
    await page.keyboard.press('Escape');

    await field('email').click();
    await choose('Mark as sensitive');
    await expect(field('email')).toHaveText(/masked/);
    await field('email').click();
    await expect(page.getByRole('menuitem')).toHaveText([/Add as a column/, /Copy path/]);
    await page.keyboard.press('Escape');

    await record.getByLabel('Find in this record').fill('PAID');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('a');
    await expect(page.getByRole('columnheader', { name: 'status' })).toBeVisible();
    await expectAccessibleInBothThemes(app, page, '.messages');
    await field('ledgerId').click();
    await choose('Filter on this value');
    await expect(page.getByLabel('Where', { exact: true })).toHaveText(`value.ledgerId = ${ledgerId(1234)}`);
    await expect(rows(page, 'Messages')).toContainText(['ord-1234paid', 'ord-1234refunded']);
    await expect(page.getByLabel('Read status')).toContainText(/2 matches.*Not searched: 1 masked field/);
    await expect(page.getByRole('grid', { name: 'Messages' })).toBeFocused();
  });

  await test.step('query it', async () => {
    await page.getByRole('button', { name: 'Query in SQL' }).click();
    await expect(title(page)).toHaveText('SQL');
    await page.getByRole('button', { name: 'Run', exact: true }).click();
    await expect(rows(page, 'Result')).toContainText([/1,?234ord-1234paid/, /1,?500ord-1234refunded/]);
    await page.getByRole('button', { name: 'Back' }).click();
  });

  await test.step('export it', async () => {
    await openTopic(page, orders, 'Messages');
    const filePath = join(laptop.dataDir, 'found.jsonl');
    await chooseFile(app, filePath);
    await expect(rows(page, 'Messages')).toHaveCount(2);
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('button', { name: 'Save as…' }).click();
    await expect(toast(page, 'Exported 2 records')).toBeVisible();
    const lines = readFileSync(filePath, 'utf8').trimEnd().split('\n');
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      {
        offset: '1234',
        key: 'ord-1234',
        value: { status: 'paid', customer: { id: 'c-234', email: '••••••' } },
      },
      { offset: '1500', key: 'ord-1234', value: { status: 'refunded' } },
    ]);
    expect(lines[0]).toContain(`"ledgerId":${ledgerId(1234)}`);
  });
});
