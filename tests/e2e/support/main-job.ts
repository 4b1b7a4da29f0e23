import { expect, type Page } from '@playwright/test';
import { randomBytes } from 'node:crypto';
import { openTopic } from './app.ts';

async function connect(page: Page, config: string, name: string) {
  const chooser = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Choose a config…' }).click();
  await (await chooser).setFiles(config);
  await page.getByLabel('Name', { exact: true }).fill(name);
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  await expect(page.getByRole('grid', { name: 'Topics' })).toContainText('customers.profiles');
}

/**
 * Connect, find a topic, tag it, see who reads it, tail it, and see the tag on a second laptop.
 * Takes two windows on empty data folders and the sandbox's `client.properties`. Returns the tag.
 */
export async function walkMainJob(first: Page, second: Page, config: string): Promise<string> {
  const tag = `audit-${randomBytes(3).toString('hex')}`;

  // The two laptops name the cluster differently, and the second is watching before the tag exists.
  await connect(second, config, 'production');
  await openTopic(second, 'orders.created');
  await connect(first, config, 'shop');
  await openTopic(first, 'orders.created');

  await first.getByRole('button', { name: 'Add tag' }).click();
  await first.getByRole('combobox', { name: 'Tag' }).fill(tag);
  await first.keyboard.press('Enter');
  await first.keyboard.press('Escape');
  await expect(first.getByRole('status').filter({ hasText: tag })).toContainText('Published');

  await first.getByRole('tab', { name: 'Consumers' }).click();
  await expect(first.getByRole('grid', { name: 'Consumers' }).getByRole('link')).toHaveText([
    'analytics-etl',
    'fraud-detector',
    'inventory-service',
    'payments-processor',
  ]);

  await first.getByRole('tab', { name: 'Messages' }).click();
  const newest = first.getByRole('grid', { name: 'Messages' }).getByRole('row').nth(1);
  await expect(newest).toContainText('orderId');
  await first.getByRole('radio', { name: 'Live' }).click();
  await expect(first.getByLabel('Read status')).toContainText('Live');
  await expect(newest).toContainText('orderId');
  await expect(newest).not.toHaveText((await newest.textContent())!);

  await expect(second.getByRole('region', { name: 'Tags' })).toContainText(tag);
  return tag;
}
