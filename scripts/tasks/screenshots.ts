// Makes the manual's pictures again: the real window on the demo, in light and dark.
import { _electron, type Page } from '@playwright/test';
import { Command } from 'commander';
import { join, relative } from 'node:path';
import { withSandbox } from '../demo/sandbox-lease.ts';
import { SCENES } from '../demo/scenes.ts';
import { inScratch } from '../demo/scratch.ts';
import { prepareWorkspace } from '../demo/workspace.ts';
import { parseDir } from '../sandbox/options.ts';
import { say } from '../setup/boot/error.js';
import { ROOT } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';

const IMAGES = join(ROOT, 'docs', 'images');
const SIZE = { width: 1280, height: 760 };
/** The same pixels on any screen. Grey text edges also make the files smaller. */
const PLAIN_PIXELS = ['--force-device-scale-factor=1', '--disable-lcd-text'];
/** The throttled producer shows only once it has used up its first burst. */
const PATIENCE_MS = 240_000;
/** For the graph, which draws on a canvas and tells nobody when it is done. */
const REDRAW_MS = 1500;

const options = new Command('npm run screenshots --')
  .description('Takes the pictures in docs/images.')
  .option('--dir <folder>', 'a sandbox to use; an older one has fuller charts (default: a new one)', parseDir)
  .parse()
  .opts<{ dir?: string }>();

async function photograph(page: Page, name: string) {
  await page.mouse.move(0, 0);
  for (const colorScheme of ['light', 'dark'] as const) {
    await page.emulateMedia({ colorScheme });
    await page.waitForTimeout(REDRAW_MS);
    const path = join(IMAGES, `${name}-${colorScheme}.webp`);
    // At this quality WebP loses nothing, and is a third smaller than PNG.
    await page.screenshot({ path, quality: 100, animations: 'disabled' });
    say(`Wrote ${relative(ROOT, path)}.`);
  }
}

async function photographScenes(dataDir: string) {
  const { executablePath, args } = await ensureElectron();
  const display = await ensureDisplay();
  const app = await _electron.launch({
    executablePath,
    args: [...args, ...PLAIN_PIXELS, ROOT, `--data-dir=${dataDir}`],
    env: { ...display.env, HEADWATER_USER: 'ana', TZ: 'UTC' },
  });
  try {
    const page = await app.firstWindow();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.setViewportSize(SIZE);
    for (const [name, show] of Object.entries(SCENES)) {
      await show(page);
      await photograph(page, name);
    }
  } finally {
    await app.close();
    await display.stop();
  }
}

await ensureBuild();
await inScratch((scratch) =>
  withSandbox(options.dir ? { dir: options.dir } : { dir: scratch, port: 0 }, async (sandbox) => {
    const dataDir = join(scratch, 'demo');
    await prepareWorkspace(dataDir, sandbox);
    await photographScenes(dataDir);
  }),
);
