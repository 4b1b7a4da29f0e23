// What a screen shows before its answers come, seen by halting the engine.
import type { Page } from '@playwright/test';
import { expect } from '../../e2e/support/app.ts';
import { blankFindings, keepPicture } from '../../e2e/support/checks.ts';
import { settle, whileHalted } from '../../e2e/support/screens.ts';

/** Whatever says that there is nothing: in words, as a zero, or as a table with no rows. */
const absencesOn = (page: Page) =>
  page
    .getByRole('main')
    .evaluate((main: HTMLElement) => [
      ...main.innerText.split('\n').filter((line) => /^(No|None|Nothing|Nobody)\b|^0($| )/.test(line)),
      ...[...main.querySelectorAll('[role=grid]:not(:has([role=rowgroup] [role=row]))')].map(
        (table) => `an empty table of ${table.ariaLabel}`,
      ),
    ]);

async function leaveAndReturn(page: Page) {
  const tabs = page.locator('main .tab-list').first().getByRole('tab');
  const at = await tabs.evaluateAll((all) => all.findIndex((tab) => tab.ariaSelected === 'true'));
  // The first tab comes with its page.
  if (at <= 0) {
    for (const name of ['Back', 'Forward'])
      await page.locator('.page-history').getByRole('button', { name }).press('Enter');
    return;
  }
  for (const tab of [tabs.nth(at - 1), tabs.nth(at)]) {
    await tab.focus();
    await expect(tab).toHaveAttribute('aria-selected', 'true');
  }
}

/** Opens the present screen anew with no answers. It may not be blank, nor call absent what is only late. */
export const loadingFindings = (enginePid: number) => async (page: Page, screen: string) => {
  const before = await absencesOn(page);
  const [blanks, meanwhile] = await whileHalted(enginePid, async () => {
    await leaveAndReturn(page);
    // A table draws its rows once it knows its size.
    await page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
    await keepPicture(page, 'loading', screen);
    return [await blankFindings(page), await absencesOn(page)];
  });
  await settle(page);
  const answered = new Set([...before, ...(await absencesOn(page))]);
  const early = meanwhile.filter((text) => !answered.has(text)).map((text) => `it claims "${text}"`);
  return [...blanks, ...early].map((finding) => `while loading, ${finding}`);
};
