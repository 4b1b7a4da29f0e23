// Visits every screen from the keyboard: each section in the sidebar, a page of each kind, and all their tabs.
import type { Locator, Page } from '@playwright/test';
import { expect } from '../../e2e/support/app.ts';
import { settle } from '../../e2e/support/screens.ts';

/** `screen` is such as "Access" or "topic, Messages". */
export type Visit = (screen: string) => Promise<void>;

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
