import { createTopic, produce, unique } from '../support/broker.ts';
import { filesHolding } from '../support/scratch.ts';
import { expect, test } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';
import { addTestBroker, goTo, rows, title, toast } from './support/screens.ts';

test('writes, runs, charts, saves and stops a query', async ({ newLaptop }) => {
  const topic = await createTopic(unique('sql.orders'));
  const orders = Array.from({ length: 600 }, (_, n) => ({
    n,
    status: n % 3 ? 'paid' : '<b>open</b>',
    email: `c${n}@example.com`,
  }));
  await produce(
    topic,
    orders.map((order) => ({ key: `order-${order.n}`, value: JSON.stringify(order) })),
  );
  const laptop = newLaptop();
  await addTestBroker(laptop, undefined, '--mode', 'read-only');
  await laptop.cli('sync');
  await laptop.cli('tag', `${topic}#value.email`, 'PII');
  const { page } = await laptop.open();
  await goTo(page, 'SQL');
  const editor = page.getByRole('textbox', { name: 'Query' });
  const status = page.getByLabel('Query status');
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  async function run(query: string) {
    await editor.fill(query);
    await editor.press('ControlOrMeta+Enter');
  }

  await editor.pressSequentially(`SELECT count(*) AS n FROM ${topic.slice(0, -1)}`);
  await page.getByRole('option', { name: topic }).click();
  await editor.pressSequentially(' GROUP BY value.sta');
  await page.getByRole('option', { name: 'value.status' }).click();
  await expect(editor).toHaveText(`SELECT count(*) AS n FROM "${topic}" GROUP BY value.status`);

  await run(`SELECT status FROM "${topic}"`);
  await expect(page.getByRole('alert')).toContainText('For a field write value.status.');
  await expect(editor.locator('.cm-lintRange-error')).toHaveText('status');

  await run(`SELECT value.status, count(*) AS n FROM "${topic}" GROUP BY 1 ORDER BY n DESC`);
  await expect(rows(page, 'Result')).toHaveText(['paid400', '<b>open</b>200']);
  await page.getByRole('radio', { name: 'Chart' }).click();
  await expect(page.getByRole('list', { name: 'Chart of n' }).getByRole('listitem')).toHaveText([
    'paid400',
    '<b>open</b>200',
  ]);

  await button('Save…').click();
  await page.getByLabel('Name', { exact: true }).fill('By status');
  await button('Save').click();
  await expect(button('By status')).toBeVisible();
  await expectAccessible(page, 'main');
  await button('Delete By status').click();
  await toast(page, 'Deleted').getByRole('button', { name: 'Undo' }).click();
  await expect(button('By status')).toBeVisible();

  await run(`WITH t AS (SELECT key FROM "${topic}") SELECT count(*) FROM t a, t b, t c, t d, t e`);
  await expect(status).toContainText('Computing');
  await button('Stop').click();
  await expect(status).toContainText('Stopped');

  await run(`SELECT partition, offset, value.email FROM "${topic}" WHERE key = 'order-417'`);
  await expect(rows(page, 'Result')).toHaveText(['0417••••••']);
  await button('1 field masked').click();
  await button('Reveal…').click();
  await button('Reveal').click();
  await expect(rows(page, 'Result')).toHaveText(['0417c417@example.com']);
  await rows(page, 'Result').click();
  await expect(title(page)).toHaveText(topic);
  await expect(page.getByRole('grid', { name: 'Messages' })).toContainText('order-417');
  await button('Back').click();
  await expect(editor).toContainText('order-417');
  await expect(page.getByRole('main')).not.toContainText('example.com');
  expect(filesHolding(laptop.dataDir, 'order-417')).toEqual([]);
});
