// Visits every screen from the keyboard: each section in the sidebar, a page of each kind, and all their tabs.
import type { Locator, Page } from '@playwright/test';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, type Laptop } from '../../e2e/support/app.ts';
import { title, type Window } from '../../e2e/support/screens.ts';

/** `screen` is such as "Access" or "topic, Messages". */
export type Visit = (screen: string) => Promise<void>;

export async function openSmallWindow(laptop: Laptop): Promise<Window> {
  const { app, page } = await laptop.open({ atHome: true });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1280, 720));
  await expect.poll(() => page.evaluate(() => [innerWidth, innerHeight])).toEqual([1280, 720]);
  await expect(title(page)).toHaveText('Home');
  return { app, page };
}

/** With HEADWATER_SCREENSHOTS naming a folder, keeps a picture of each screen there, to look through. */
export async function keepPicture(page: Page, state: string, screen: string) {
  const folder = process.env.HEADWATER_SCREENSHOTS;
  if (!folder) return;
  mkdirSync(join(folder, state), { recursive: true });
  await page.screenshot({ path: join(folder, state, `${screen.replace(/\W+/g, '-')}.png`) });
}

async function settle(page: Page) {
  await expect(title(page)).toBeVisible();
  const isStill = () =>
    page.evaluate(async () => {
      // One answer may start the next query.
      for (let frame = 0; frame < 3; frame++) {
        if (document.querySelector('main .loading')) return false;
        await new Promise(requestAnimationFrame);
      }
      return true;
    });
  await expect.poll(isStill, { intervals: [30] }).toBe(true);
}

export async function walkTabs(page: Page, screen: string, visit: Visit) {
  await settle(page);
  const tabs = await page.locator('main .tab-list').first().getByRole('tab').all();
  if (tabs.length === 0) return visit(screen);
  for (const [at, tab] of tabs.entries()) {
    if (at === 0) await tab.focus();
    else await tabs[at - 1]!.press('ArrowRight');
    await expect(tab).toHaveAttribute('aria-selected', 'true');
    await settle(page);
    await visit(`${screen}, ${await tab.evaluate((button) => button.firstChild?.textContent)}`);
  }
}

/** The sidebar's own links, those in folded groups too. */
export const sectionLinks = (page: Page) => page.locator('nav .sidebar-item, nav .sidebar-cluster');

export async function enterSection(page: Page, link: Locator): Promise<string> {
  const name = await link.locator('.grow, strong').first().textContent();
  if (await link.isHidden()) await link.locator('xpath=../../button').press('Enter');
  await link.press('Enter');
  await expect(link).toHaveAttribute('aria-current', 'page');
  return name!;
}

export async function walkSections(page: Page, visit: Visit) {
  for (const link of await sectionLinks(page).all())
    await walkTabs(page, await enterSection(page, link), visit);
}
