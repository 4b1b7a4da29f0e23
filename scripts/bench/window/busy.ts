import type { Page } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { formatCount } from '../../../shared/format.ts';
import { say } from '../../setup/boot/error.js';
import { drive } from './launch.ts';
import { openLiveTail, recordsPassed } from './live-view.ts';
import type { Row } from '../rows.ts';
import { connect, type Scene } from './scene.ts';
import { produceOrders } from './traffic.ts';

const LIMIT_MS = 100;
const KEY_MS = 80;

/** Notes every task over 50 ms, and starts a sync whenever none is running. */
const WATCH = `
  window.watched = { tasks: [], looks: 0, syncing: 0 };
  new PerformanceObserver((list) => watched.tasks.push(...list.getEntries().map(({ duration }) => duration)))
    .observe({ type: 'longtask' });
  setInterval(() => {
    watched.looks++;
    if (document.querySelector('progress[aria-label=Refreshing]')) watched.syncing++;
    else document.querySelector('[aria-label="Refresh now"]').click();
  }, 100);`;

// The steps use only the mouse and the keys: Playwright's own search for an element is a task in the page.
async function scroll(page: Page): Promise<void> {
  await page.mouse.move(800, 500);
  // From a slow read to a drag of the scroll bar, and back to the top.
  for (const px of [120, 1500, 9000, -10_620])
    for (let step = 0; step < 25; step++) await page.mouse.wheel(0, px).then(() => sleep(20));
}

async function typeAndErase(page: Page, text: string): Promise<void> {
  await page.keyboard.type(text, { delay: KEY_MS });
  for (let left = text.length; left > 0; left--) await page.keyboard.press('Backspace', { delay: KEY_MS });
}

async function usePalette(page: Page): Promise<void> {
  await page.keyboard.press('ControlOrMeta+k');
  await typeAndErase(page, 'payments refunds email');
  await page.keyboard.press('Escape');
}

async function useList(page: Page): Promise<void> {
  await scroll(page);
  await page.keyboard.press('/');
  await typeAndErase(page, 'orders owner:team-pay');
  await usePalette(page);
}

async function watch(page: Page, work: string, steps: () => Promise<void>): Promise<Row> {
  say(`${work}…`);
  await page.evaluate('watched = { tasks: [], looks: 0, syncing: 0 }');
  await steps();
  const { tasks, looks, syncing } = await page.evaluate<{ tasks: number[]; looks: number; syncing: number }>(
    'watched',
  );
  const longest = Math.max(0, ...tasks);
  const found = tasks.length > 0 ? `${longest} ms; ${tasks.length} over 50 ms` : 'None over 50 ms';
  return {
    work: `Longest task: ${work}`,
    figure: `${found}; syncing ${Math.round((syncing / looks) * 100)}% of the time`,
    target: { text: `At most ${LIMIT_MS} ms`, isMet: longest <= LIMIT_MS },
  };
}

export async function measureBusy(scene: Scene): Promise<Row[]> {
  const [bootstrap, dataDir] = [await scene.bootstrap(), await scene.hugeFolder('busy')];
  await connect(dataDir, bootstrap);
  const { app, page } = await drive(scene, dataDir);
  const stop = await produceOrders(bootstrap);
  try {
    const rows: Row[] = [];
    await page.locator('.freshness').waitFor();
    await page.evaluate(WATCH);
    for (const list of ['Topics', 'Consumer groups']) {
      await page.locator('nav a', { hasText: list }).click();
      const grid = page.locator(`[role=grid][aria-label="${list}"]`);
      const count = Number(await grid.getAttribute('aria-rowcount')) - 1;
      const work = `scrolling, filter and palette on ${formatCount(count)} ${list.toLowerCase()}`;
      rows.push(await watch(page, work, () => useList(page)));
    }
    await openLiveTail(page);
    rows.push(
      await watch(page, 'palette and scrolling on a busy tail', async () => {
        const before = await recordsPassed(page);
        await usePalette(page);
        await usePalette(page);
        if ((await recordsPassed(page)) === before) throw new Error('The tail stood still.');
        // Last, since scrolling pauses the tail.
        await scroll(page);
      }),
    );
    return rows;
  } finally {
    stop();
    await app.close();
  }
}
