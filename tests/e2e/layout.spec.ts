import type { Locator, Page } from '@playwright/test';
import { loadRecording } from '../../scripts/demo/recording.ts';
import { expect, openTopic, test } from './support/app.ts';
import { goTo, rows } from './support/screens.ts';

const widthOf = async (element: Locator) => Math.round((await element.boundingBox())!.width);
const header = (page: Page, name: string) => page.getByRole('columnheader', { name });
const panel = (page: Page) => page.getByRole('complementary', { name: 'Metadata' });

async function drag(page: Page, handle: Locator, byPx: number) {
  const { x, y, width, height } = (await handle.boundingBox())!;
  await page.mouse.move(x + width - 1, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width + byPx, y + height / 2, { steps: 2 });
  await page.mouse.up();
}

test('panes, columns and orders are set by mouse or keyboard, and outlive a restart', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  loadRecording(laptop.dataDir);
  const first = await laptop.open();
  let { page } = first;

  const usualPx = await widthOf(header(page, 'Topic'));
  await drag(page, header(page, 'Topic').locator('.column-edge'), 60);
  await expect.poll(() => widthOf(header(page, 'Topic'))).toBeCloseTo(usualPx + 60, -1);
  await page.getByRole('button', { name: 'Size' }).press('Enter');
  await page.getByRole('button', { name: 'Arrange the table' }).press('Enter');
  await page.getByRole('checkbox', { name: 'Tags' }).press('Space');
  await page.getByRole('slider', { name: 'Width of Owner' }).press('Home');
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Escape');
  await expect(header(page, 'Size')).toHaveAttribute('aria-sort', 'descending');

  await openTopic(page, 'orders.created');
  await page.getByRole('grid', { name: 'Consumers' }).getByRole('button', { name: 'Group' }).click();
  await page.getByRole('grid', { name: 'Consumers' }).getByRole('button', { name: 'Group' }).click();
  const usualPanelPx = await widthOf(panel(page));
  await drag(page, page.getByRole('separator'), -100);
  await expect.poll(() => widthOf(panel(page))).toBeCloseTo(usualPanelPx + 100, -1);
  await page.getByRole('separator').press('ArrowLeft');
  await expect.poll(() => widthOf(panel(page))).toBeGreaterThan(usualPanelPx + 120);
  const panelPx = await widthOf(panel(page));
  await first.app.close();

  ({ page } = await laptop.open());
  await expect(header(page, 'Size')).toHaveAttribute('aria-sort', 'descending');
  await expect(header(page, 'Tags')).toHaveCount(0);
  expect(await widthOf(header(page, 'Topic'))).toBeCloseTo(usualPx + 60, -1);
  expect(await widthOf(header(page, 'Owner'))).toBe(56);
  await openTopic(page, 'orders.created');
  await expect(rows(page, 'Consumers').first()).toContainText('payments-processor');
  expect(await widthOf(panel(page))).toBe(panelPx);

  await page.getByRole('separator').press('Enter');
  await expect.poll(() => widthOf(panel(page))).toBe(usualPanelPx);
  await goTo(page, 'Topics');
  await page.getByRole('button', { name: 'Arrange the table' }).press('Enter');
  await page.getByRole('button', { name: 'Reset the columns' }).press('Enter');
  await expect(header(page, 'Tags')).toBeVisible();
  expect(await widthOf(header(page, 'Topic'))).toBe(usualPx);

  // What another version kept in another shape is passed over.
  await page.evaluate(() => {
    for (const key of Object.keys(localStorage)) localStorage.setItem(key, '{"widths":7');
  });
  await page.reload();
  await goTo(page, 'Topics');
  await expect(header(page, 'Topic')).toHaveAttribute('aria-sort', 'ascending');
});
