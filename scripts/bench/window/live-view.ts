import type { Page } from '@playwright/test';
import { BUSY_TOPIC } from './traffic.ts';

export async function openLiveTail(page: Page): Promise<void> {
  await page.locator('.sidebar-search').click();
  await page.locator('.palette input').fill(BUSY_TOPIC);
  await page.locator('[role=option]', { hasText: BUSY_TOPIC }).first().click();
  await page.locator('[role=tab]', { hasText: 'Messages' }).click();
  await page.locator('[role=radio]', { hasText: 'Live' }).click();
  await page.locator('.status-bar', { hasText: 'dropped from view' }).waitFor();
}

/** How many records the tail has shown and let go again. */
export async function recordsPassed(page: Page): Promise<number> {
  const status = await page.evaluate<string>("document.querySelector('.status-bar').innerText");
  const [, count] = /([\d,]+) older dropped/.exec(status) ?? [];
  if (!count) throw new Error(`The tail is not running: ${status}`);
  return Number(count.replaceAll(',', ''));
}
