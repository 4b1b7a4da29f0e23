import type { Page } from '@playwright/test';
import { createTopic, deleteTopic, kafka, kcat, produce, testBroker, unique } from '../support/broker.ts';
import { expect, openTopic, test, type Laptop } from './support/app.ts';
import { expectAccessible } from './support/checks.ts';

async function openMessages(laptop: Laptop, topic: string) {
  const workspace = ['--governance-topic', unique('_headwater'), '--mode', 'read-only'];
  await laptop.cli('cluster', 'add', 'test', '--bootstrap', testBroker().plaintext, ...workspace);
  await laptop.cli('sync');
  const { app, page } = await laptop.open();
  await openTopic(page, topic, 'Messages');
  return {
    app,
    page,
    rows: page.getByRole('grid', { name: 'Messages' }).getByRole('rowgroup').getByRole('row'),
    status: page.getByLabel('Read status'),
    record: page.getByRole('complementary', { name: 'Record' }),
  };
}

const choose = (page: Page, name: string) => page.getByRole('radio', { name, exact: true }).click();

async function enter(page: Page, label: string, text: string) {
  await page.getByLabel(label).fill(text);
  await page.getByLabel(label).press('Enter');
}

const numbered = (from: number, to: number) =>
  Array.from({ length: to - from }, (_, index) => `record ${from + index}.`);

test('shows every codec and odd record as it is', async ({ newLaptop }) => {
  const topic = await createTopic(unique('odd'), { config: { 'max.message.bytes': 10_000_000 } });
  const codecs = ['gzip', 'snappy', 'lz4', 'zstd'];
  // kcat compresses only where that saves space.
  for (const codec of codecs)
    await kcat(['-P', '-t', topic, '-z', codec], { stdin: `${codec} `.repeat(500) });
  const json = '{"id":12345678901234567890,"price":1.10,"note":"<img src=x onerror=alert(1)>"}';
  await produce(topic, [
    { key: 'order', value: json, headers: { trace: ['first', 'second'] } },
    { key: 'gone', value: null },
    { key: '', value: Buffer.from([0xff, 0x00, 0x41]) },
    { key: 'large', value: `${'line\n'.repeat(1_000_000)}the end` },
  ]);
  const { app, page, rows, record } = await openMessages(newLaptop(), topic);
  const clipboard = () => app.evaluate(({ clipboard }) => clipboard.readText());

  await expect(rows).toContainText([
    /large.*line\\nline/,
    /empty.*hex ff 00 41/,
    /gone.*tombstone/,
    json,
    ...codecs.toReversed().map((codec) => `no key${codec} ${codec}`),
  ]);

  await rows.nth(3).click();
  await expect(record.getByRole('treeitem')).toContainText([
    'id: 12345678901234567890',
    'price: 1.10',
    '<img',
  ]);
  await expect(page.locator('.messages img:not(.cm-widgetBuffer)')).toHaveCount(0);
  await choose(page, 'Headers 2');
  await expect(record.getByRole('term').filter({ hasText: 'trace' })).toHaveCount(2);
  await choose(page, 'Value');
  await choose(page, 'JSON');
  await expect(record).toContainText('"id": 12345678901234567890,"price": 1.10,');
  await expect(page.locator('.messages img:not(.cm-widgetBuffer)')).toHaveCount(0);
  await record.getByRole('button', { name: 'Copy the value' }).click();
  await expect.poll(clipboard).toBe(json);
  await choose(page, 'Hex');
  await expect(record).toContainText('7b 22 69 64 22');
  await expectAccessible(page, '.messages');

  await page.getByRole('grid', { name: 'Messages' }).press('ArrowUp');
  await expect(record).toContainText('A tombstone');
  await page.keyboard.press('Home');
  await choose(page, 'Text');
  await record.getByRole('button', { name: 'Load all' }).click();
  await record.getByRole('button', { name: 'Copy the value' }).click();
  await expect.poll(async () => (await clipboard()).slice(4_999_995)).toBe('line\nthe end');
  for (let turn = 0; turn < 4; turn++) await record.getByRole('button', { name: 'Next page' }).click();
  await expect(record.getByRole('region', { name: 'The value' })).toHaveText('the end');
  await record.getByRole('button', { name: 'Previous page' }).click();
  await expect(record).toContainText('Lines 750,001 to 1,000,000 of 1,000,001');
  await page.keyboard.press('Escape');
  await expect(record).toBeHidden();
  await expect(rows).toHaveCount(8);
});

test('reads from an offset or a time, searches, and marks aborted records', async ({ newLaptop }) => {
  const topic = await createTopic(unique('range'), { partitions: 2 });
  const startMs = Math.floor(Date.now() / 1000) * 1000 - 3_600_000;
  await produce(
    topic,
    numbered(0, 3000).map((value, n) => ({ value, partition: n % 2, timestamp: String(startMs + n * 1000) })),
  );
  const producer = kafka().producer({
    transactionalId: unique('tx'),
    maxInFlightRequests: 1,
    idempotent: true,
  });
  await producer.connect();
  const transaction = await producer.transaction();
  await transaction.send({ topic, messages: [{ value: 'undecided', partition: 0 }] });
  const { page, rows, status } = await openMessages(newLaptop(), topic);

  await expect(status).toContainText('100 records, newest first');
  await expect(rows.first()).toContainText('record 2999.');
  await page.getByLabel('How many records').fill('7');
  await page.getByRole('button', { name: 'Refresh', exact: true }).click();
  await expect(rows).toHaveCount(7);
  await expect(page.getByText('An open transaction holds back partition 0.')).toBeVisible();
  await page.getByRole('button', { name: 'Read past it' }).click();
  await expect(rows.first()).toContainText('Openundecided');
  await choose(page, 'Live');
  await expect(status).toContainText('Live');
  await transaction.abort();
  await producer.disconnect();
  await expect(rows.first()).toContainText('Abortedundecided');
  await page.getByRole('switch', { name: 'Show aborted' }).uncheck();
  await expect(rows.first()).toContainText('record 2999.');

  await choose(page, 'From time');
  await enter(page, 'Start time', 'teatime');
  await expect(page.getByText('"teatime" is not a time.')).toBeVisible();
  await enter(page, 'Start time', new Date(startMs + 2_990_000).toISOString());
  await expect(rows).toContainText(numbered(2990, 3000));

  await choose(page, 'From offset');
  await expect(rows.first()).toContainText('record 0.');
  await status.getByRole('button', { name: 'Load more' }).click();
  await expect(status).toContainText('2,000 records, oldest first');
  await enter(page, 'First offset', '1,400');
  await page.getByRole('button', { name: 'All partitions' }).click();
  await page.getByRole('button', { name: '1', exact: true }).click();
  await page.keyboard.press('Escape');
  await page.getByLabel('Value contains').fill('55.');
  await expect(status).toContainText('2 matches');
  await expect(rows).toContainText(['record 2855.', 'record 2955.']);
  await expect
    .poll(() => page.evaluate("[...CSS.highlights.get('message-match')].map(String)"))
    .toEqual(['55.', '55.']);

  // A look at another tab does not cost the search.
  await page.getByRole('tab', { name: 'Overview' }).click();
  await page.getByRole('tab', { name: 'Messages' }).click();
  await expect(status).toContainText('2 matches');
  await page.getByLabel('Value contains').fill('absent');
  await expect(page.getByRole('heading', { name: 'No match' })).toBeVisible();
});

test('tails live, pauses, holds a bounded number of rows, and says when the topic goes', async ({
  newLaptop,
}) => {
  const topic = await createTopic(unique('live'));
  const { page, rows, status } = await openMessages(newLaptop(), topic);
  await page.getByRole('button', { name: 'Wait for new ones' }).click();
  await expect(status).toContainText('Live');
  await produce(topic, ['first']);
  await expect(rows).toContainText(['first']);

  await page.getByRole('button', { name: 'Pause' }).click();
  await kcat(['-P', '-t', topic, '-z', 'lz4'], { stdin: numbered(0, 30_000).join('\n') });
  await expect(status).toContainText('30,000 behind');
  await expect(rows).toHaveCount(1);
  await page.getByRole('button', { name: 'Resume' }).click();
  await expect(rows.first()).toContainText('record 29999.');
  await expect(status).toContainText('5,000 records');
  await expect(status).toContainText('25,001 older dropped from view');

  await deleteTopic(topic);
  await expect(page.getByText(`${topic} was deleted while it was being read.`)).toBeVisible();
  await expect(rows.first()).toContainText('record 29999.');
});
