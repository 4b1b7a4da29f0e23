import { expect, type ElectronApplication, type Page } from '@playwright/test';
import { linkTo } from '../../../shared/links.ts';
import { addTestBrokerArgs, unique } from '../../support/broker.ts';
import { sandboxConfig, type Laptop } from './app.ts';

/** Opens a section or a cluster from the sidebar, unfolding its group if need be. */
export async function goTo(page: Page, section: string) {
  const link = page.getByRole('link', { name: section, includeHidden: true });
  const sidebar = page.getByRole('navigation');
  await sidebar.locator(link).waitFor({ state: 'attached' });
  const folded = sidebar.getByRole('group').filter({ has: link }).getByRole('button', { expanded: false });
  if (await folded.count()) await folded.click();
  await sidebar.locator(link).click();
}

export const title = (page: Page) => page.getByRole('heading', { level: 1 });

export const rows = (page: Page, table: string) =>
  page.getByRole('grid', { name: table }).getByRole('rowgroup').getByRole('row');

/** With `text`, of the rows that the list's filter then leaves. */
export async function openFirstRow(page: Page, section: string, table: string, text?: string) {
  await goTo(page, section);
  if (text) {
    await page.locator('main [data-page-filter]').fill(text);
    await expect(rows(page, table).first()).toContainText(text);
  }
  await expect(rows(page, table).first()).toBeVisible();
  await page.getByRole('grid', { name: table }).press('Enter');
  await expect(title(page)).not.toHaveText(section);
}

export const toast = (page: Page, text: string) => page.locator('.toasts > *').filter({ hasText: text });

/** Each gets a governance topic of its own, so that tests do not see each other's edits. */
export const addSandbox = (laptop: Laptop, name = 'shop', who: 'client' | 'viewer' = 'client') =>
  laptop.cli(
    'cluster',
    'add',
    name,
    '--config',
    sandboxConfig(who),
    '--governance-topic',
    unique('_headwater'),
  );

export const addTestBroker = (laptop: Laptop, governanceTopic = unique('governance'), ...flags: string[]) =>
  laptop.cli(...addTestBrokerArgs(governanceTopic), ...flags);

/** Types a value into the picker that a button opens. */
export async function pick(page: Page, button: string | RegExp, value: string) {
  await page.getByRole('button', { name: button }).last().click();
  await page.getByRole('dialog').getByRole('combobox').fill(value);
  await page.getByRole('option').filter({ hasText: value }).first().click();
}

export interface Window {
  app: ElectronApplication;
  page: Page;
}

/** As a headwater:// link would. */
export async function openEntity({ app, page }: Window, entity: string, heading: string | RegExp) {
  const link = linkTo({ entity, clusterId: null, tab: null });
  await app.evaluate(({ app }, link) => void app.emit('open-url', {}, link), link);
  await expect(title(page)).toHaveText(heading);
}

export async function openSmallWindow(laptop: Laptop): Promise<Window> {
  const { app, page } = await laptop.open({ atHome: true });
  await app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]!.setContentSize(1280, 720));
  await expect.poll(() => page.evaluate(() => [innerWidth, innerHeight])).toEqual([1280, 720]);
  await expect(title(page)).toHaveText('Home');
  return { app, page };
}

export async function settle(page: Page) {
  // Not by its role, which it loses behind a dialog.
  await expect(page.locator('main h1')).toBeVisible();
  const isStill = () =>
    page.evaluate(async () => {
      // One answer may start the next query.
      for (let frame = 0; frame < 3; frame++) {
        if (document.querySelector(':is(main, [role=dialog]) .loading')) return false;
        await new Promise(requestAnimationFrame);
      }
      return true;
    });
  await expect.poll(isStill, { intervals: [30] }).toBe(true);
}

export const enginePidOf = (app: ElectronApplication) =>
  app.evaluate(({ app }) => app.getAppMetrics().find(({ name }) => name === 'Headwater engine')!.pid);

/** No answer comes until the work is done, however fast the machine. */
export async function whileHalted<Result>(enginePid: number, work: () => Promise<Result>) {
  process.kill(enginePid, 'SIGSTOP');
  try {
    return await work();
  } finally {
    process.kill(enginePid, 'SIGCONT');
  }
}
