// The real window on a generated landscape of 5,000 nodes, beside the demo alone. docs/performance.md has the method.
import { _electron } from '@playwright/test';
import { join } from 'node:path';
import type { Registration } from '../../shared/contract/apps.ts';
import { withEngine } from '../demo/engine.ts';
import { loadRecording } from '../demo/recording.ts';
import { inScratch } from '../demo/scratch.ts';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';

const TEAMS = 40;

/** Each application writes four topics and reads three of others, some of them later ones, which makes cycles. */
function landscape(apps: number): Registration[] {
  const topic = (app: number, at: number) => `domain${app % TEAMS}.service${app}.events-${at}`;
  return Array.from({ length: apps }, (_, app) => ({
    name: `service-${app}`,
    owner: `team-${app % TEAMS}`,
    outputs: [0, 1, 2, 3].map((at) => topic(app, at)),
    inputs: [1, 2, 3].map((at) => topic((app * 31 + at * 97) % apps, at)),
  }));
}

async function measure(dataDir: string, apps: number): Promise<Record<string, number>> {
  loadRecording(dataDir);
  if (apps > 0)
    await withEngine({ dataDir }, (call) => call('apps.register', { apps: landscape(apps), wait: false }));
  const app = await _electron.launch({
    executablePath: electron.executablePath,
    args: [...electron.args, ROOT, `--data-dir=${dataDir}`],
    env: { ...display.env, HEADWATER_KEYCHAIN: 'off' },
  });
  try {
    const page = await app.firstWindow();
    const times: Record<string, number> = {};
    const drawn = () =>
      page.evaluate<string>(
        "document.querySelector('.graph-area')?._cyreg?.cy.nodes().map((node) => node.id()).join() ?? ''",
      );
    async function time(step: string, act: () => Promise<unknown>, isDrawn = true): Promise<void> {
      const [before, startMs] = [await drawn(), performance.now()];
      await act();
      while (isDrawn && [before, ''].includes(await drawn())) await page.waitForTimeout(10);
      times[step] = Math.round(performance.now() - startMs);
    }
    await page.getByRole('region', { name: 'Needs attention' }).waitFor();
    await time('Open', () => page.getByRole('link', { name: 'Lineage' }).click());
    await time('Group by team', () => page.getByLabel('Group by').selectOption('team'));
    await page
      .getByRole('complementary', { name: 'Nodes' })
      .getByRole('listitem')
      .last()
      .getByRole('button')
      .click();
    await time('Open a bundle', () => page.getByRole('button', { name: 'Open', exact: true }).click());
    await time('Filter by team', () => page.getByLabel('Team', { exact: true }).selectOption({ index: 5 }));
    await page.getByLabel('Team', { exact: true }).selectOption('');
    await time(
      'Table of all edges',
      () =>
        page
          .getByRole('radio', { name: 'Table' })
          .click()
          .then(() => page.getByRole('grid').waitFor()),
      false,
    );
    return times;
  } finally {
    await app.close();
  }
}

await ensureBuild(['main', 'engine', 'preload', 'client']);
const [electron, display] = [await ensureElectron(), await ensureDisplay()];
try {
  await inScratch(async (dir) => {
    const [small, large] = [await measure(join(dir, 'small'), 0), await measure(join(dir, 'large'), 1000)];
    console.log('| Step | The demo | The demo and 5,000 nodes |\n|---|---|---|');
    for (const step of Object.keys(small)) console.log(`| ${step} | ${small[step]} ms | ${large[step]} ms |`);
  });
} finally {
  await display.stop();
}
