// The screens that the manual shows, each reached by the steps that the manual gives.
import type { Page } from '@playwright/test';
import { openTopic } from '../../tests/e2e/support/app.ts';

async function openFromHome(page: Page, finding: RegExp) {
  await page.getByRole('navigation').getByRole('link', { name: 'Home' }).click();
  await page.getByRole('link', { name: finding }).click();
}

export const SCENES: Record<string, (page: Page) => Promise<void>> = {
  async producer(page) {
    await openFromHome(page, /At its quota/);
    await page.getByRole('img', { name: 'Bytes a second' }).waitFor();
  },
  async lineage(page) {
    await openTopic(page, 'orders.created', 'Lineage');
    await page.getByRole('radio', { name: 'Downstream' }).click();
    await page.getByRole('combobox', { name: 'Depth' }).selectOption('2');
    await page.getByRole('img', { name: 'Lineage graph' }).waitFor();
  },
  async access(page) {
    await openFromHome(page, /User:contractor-temp has access/);
    await page.getByRole('list', { name: 'Findings' }).waitFor();
  },
  async records(page) {
    await openTopic(page, 'orders.created', 'Messages');
    await page.getByRole('grid', { name: 'Messages' }).getByRole('row').nth(3).click();
    await page.getByRole('complementary', { name: 'Record' }).getByRole('treeitem').first().waitFor();
  },
};
