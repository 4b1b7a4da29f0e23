import { _electron, test as base, expect, type ElectronApplication, type Page } from '@playwright/test';
import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sandboxStatus, type Sandbox } from '../../../scripts/sandbox/index.ts';
import { ROOT } from '../../../scripts/setup/boot/paths.js';
import { ensureElectron } from '../../../scripts/setup/electron.ts';

export { expect };

/** The `client.properties` of the sandbox's operator, or of its restricted viewer. */
export const sandboxConfig = (who: 'client' | 'viewer' = 'client') =>
  join(process.env.HEADWATER_TEST_SANDBOX!, `${who}.properties`);

export const runningSandbox = async () =>
  (await sandboxStatus({ dir: process.env.HEADWATER_TEST_SANDBOX })) as Sandbox;

export interface Laptop {
  dataDir: string;
  /** Runs the built CLI on this laptop's data folder and returns its JSON lines. */
  cli(...args: string[]): Promise<any[]>;
  /** Opens the real window on this laptop's data folder, and goes on from Home to Topics. */
  open(options?: { atHome: true; link?: string }): Promise<{ app: ElectronApplication; page: Page }>;
}

/** What a laptop runs: this checkout, unless a test overrides the `program` fixture. */
export interface Program {
  executablePath: string;
  args: string[];
  cliScript: string;
}

/** `newLaptop(user)` gives an empty data folder. A test fails if any of its pages throws. */
export const test = base.extend<{ program: Program; newLaptop: (user?: string) => Laptop }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  program: async ({}, use) => {
    const { executablePath, args } = await ensureElectron();
    await use({ executablePath, args: [...args, ROOT], cliScript: join(ROOT, 'dist/main/cli.js') });
  },
  newLaptop: async ({ program }, use) => {
    const root = mkdtempSync(join(tmpdir(), 'headwater-e2e-'));
    const apps: ElectronApplication[] = [];
    const pageErrors: string[] = [];
    await use((user = 'operator') => {
      const dataDir = mkdtempSync(join(root, 'laptop-'));
      const env = { ...process.env, HEADWATER_USER: user, HEADWATER_KEYCHAIN: 'off' } as Record<
        string,
        string
      >;
      return {
        dataDir,
        async cli(...args) {
          const command = [program.cliScript, '--data-dir', dataDir, '--json', ...args];
          const { stdout } = await promisify(execFile)(process.execPath, command, {
            env,
            maxBuffer: 1 << 28,
          });
          return stdout.split('\n').flatMap((line) => (line ? [JSON.parse(line)] : []));
        },
        async open(options) {
          const app = await _electron.launch({
            executablePath: program.executablePath,
            args: [...program.args, `--data-dir=${dataDir}`, ...(options?.link ? [options.link] : [])],
            env,
            // Leaves the colour scheme to the app.
            colorScheme: null,
          });
          apps.push(app);
          const page = await app.firstWindow();
          page.on('pageerror', (error) => pageErrors.push(error.stack ?? error.message));
          const title = page.getByRole('heading', { level: 1 });
          if (!options?.atHome && (await title.first().textContent()) === 'Home')
            await page.getByRole('navigation').getByRole('link', { name: 'Topics' }).click();
          return { app, page };
        },
      };
    });
    await Promise.allSettled(apps.map((app) => app.close()));
    rmSync(root, { recursive: true, force: true });
    expect(pageErrors).toEqual([]);
  },
});

/** Finds a topic with the palette, as an operator would, and opens one of its tabs. */
export async function openTopic(page: Page, name: string, tab = 'Overview') {
  await page.getByRole('button', { name: 'Search', exact: true }).click();
  await page.getByRole('combobox', { name: 'Search' }).fill(name);
  await page
    .getByRole('option')
    .filter({ has: page.getByText(name, { exact: true }) })
    .first()
    .click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(name);
  await page.getByRole('tab', { name: tab }).click();
}
