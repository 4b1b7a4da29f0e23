// The pages that only a list leads to, when their server refuses the login or no longer has them.
import type { Page } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareWorkspace } from '../../scripts/demo/workspace.ts';
import { STEWARD } from '../../scripts/sandbox/stores.ts';
import { expect, runningSandbox, sandboxConfig, test, type Laptop } from '../e2e/support/app.ts';
import { blankFindings, expectSound } from '../e2e/support/checks.ts';
import { serveSubject } from '../e2e/support/registry.ts';
import { addSandbox, openEntity, openFirstRow, openSmallWindow, rows } from '../e2e/support/screens.ts';
import { listenHttp } from '../support/listen-http.ts';

const refresh = (page: Page) => page.keyboard.press('Control+r');
const readAgain = (page: Page) => page.getByRole('button', { name: 'Read again' }).click();

/** It asks until the page says so, since a refresh that is under way began before the change. */
async function expectSaid(page: Page, screen: string, words: RegExp, ask = refresh) {
  await expect(async () => {
    await ask(page);
    await expect(page.locator('main'), screen).toContainText(words, { timeout: 3000 });
  }).toPass({ timeout: 60_000 });
  expect.soft(await blankFindings(page), screen).toEqual([]);
  await expectSound(page, screen);
}

function secretFile(laptop: Laptop, secret: string): string {
  const file = join(laptop.dataDir, secret);
  writeFileSync(file, secret);
  return file;
}

test('a producer whose topic may no longer be read', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  await laptop.cli('sync');
  const { page } = await openSmallWindow(laptop);
  await openFirstRow(page, 'Producers', 'Producers', 'orders.created');
  await laptop.cli('cluster', 'edit', 'shop', '--config', sandboxConfig('viewer'));
  await expectSaid(page, 'producer, denied', /not allowed.*Ask a Kafka administrator/, readAgain);
});

test('a subject whose registry refuses the login, or has lost it', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const useRegistry = (url: string, token: string) =>
    laptop.cli(
      'cluster',
      'edit',
      'shop',
      '--registry',
      url,
      '--registry-token-file',
      secretFile(laptop, token),
    );
  const registry = await serveSubject('refunds-value', [[{ name: 'id', type: 'string' }]]);
  await useRegistry(registry, 't0ken');
  const { page } = await openSmallWindow(laptop);
  await openFirstRow(page, 'Schemas', 'Subjects', 'refunds');

  await useRegistry(registry, 'revoked');
  await expectSaid(page, 'subject, denied', /refused the login\. \w/);
  await useRegistry(await serveSubject('other-value', [[]]), 't0ken');
  await expectSaid(page, 'subject, gone', /This subject is not visible/);
});

test('a table whose store refuses the login, or does not have it', async ({ newLaptop }) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  await prepareWorkspace(laptop.dataDir, await runningSandbox());
  const window = await openSmallWindow(laptop);
  const { page } = window;
  await openEntity(window, 'postgres://shop/public.dropped', 'public.dropped');
  await expectSaid(page, 'table, gone', /does not have this table/);

  await openFirstRow(page, 'Stores', 'Tables and indexes', 'contacts');
  await expect(
    laptop.cli(
      'store',
      'update',
      'shop',
      '--user',
      STEWARD,
      '--password-file',
      secretFile(laptop, 'revoked'),
    ),
  ).rejects.toThrow('refused');
  await expectSaid(page, 'table, denied', /refused.*Showing what was read/, readAgain);
});

test('a connector whose server refuses the login, or has lost it', async ({ newLaptop }) => {
  const laptop = newLaptop();
  const connect = (await runningSandbox()).connect!.url;
  let state: 'open' | 'denied' | 'gone' = 'open';
  const gateway = await listenHttp(async ({ url = '' }, response) => {
    if (state === 'denied') return void response.writeHead(403).end();
    if (state === 'gone' && url.startsWith('/connectors')) return void response.end('{}');
    const answer = await fetch(connect + url);
    response.writeHead(answer.status).end(await answer.text());
  });
  await addSandbox(laptop);
  await laptop.cli('endpoint', 'add', 'connect', gateway.url);
  const window = await openSmallWindow(laptop);
  const { page } = window;
  await openEntity(window, 'app://crm-contacts-sink', 'crm-contacts-sink');
  await expect(rows(page, 'Tasks').first()).toBeVisible();

  state = 'denied';
  await expectSaid(page, 'connector, denied', /Showing what was read/);
  state = 'gone';
  await expectSaid(page, 'connector, gone', /not in the catalog/);
  gateway.stop();
});
