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
