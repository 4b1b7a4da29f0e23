import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { expect, sandboxConfig, test } from '../e2e/support/app.ts';
import { expectSound } from '../e2e/support/checks.ts';
import { catchNotifications } from '../e2e/support/notifications.ts';
import { goTo, openSmallWindow, rows } from '../e2e/support/screens.ts';
import { unique } from '../support/broker.ts';
import { startService } from '../support/service.ts';

const POLICY = `name: vital
when: { tag: vital }
do: check-quality
with:
  openAfter: 0s
  checks: [{ kind: volume, window: 1m, min: 100000000 }]
`;

test('the window shows who holds what, what the service found, and when it has gone silent', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  const governanceTopic = unique('_headwater');
  await laptop.cli(
    'cluster',
    'add',
    'shop',
    '--config',
    sandboxConfig(),
    '--governance-topic',
    governanceTopic,
  );
  await laptop.cli('tag', 'web.clickstream', 'vital');
  writeFileSync(join(laptop.dataDir, 'vital.yaml'), POLICY);
  await laptop.cli('policy', 'add', join(laptop.dataDir, 'vital.yaml'));
  const { page, app } = await openSmallWindow(laptop);
  const notifications = await catchNotifications(app);
  async function openPolicy() {
    await goTo(page, 'Policies');
    await rows(page, 'Policies').first().click();
  }

  await goTo(page, 'Service');
  await expect(page.getByRole('heading', { name: 'No service is known for shop' })).toBeVisible();
  await openPolicy();
  await page.getByRole('button', { name: 'Manage' }).click();
  await page.getByRole('menuitem', { name: 'Run in the service…' }).click();
  await page.getByRole('button', { name: 'Copy for its config' }).click();
  await expect(page.getByText('Copied the approval')).toBeVisible();
  const [duty] = parse(await app.evaluate(({ clipboard }) => clipboard.readText())).duties;

  const config = {
    clusters: [
      {
        name: 'shop',
        properties: sandboxConfig().replace(/client(?=\.properties$)/, 'admin'),
        governanceTopic,
        sampling: false,
      },
    ],
    announceEvery: '2s',
    duties: [{ ...duty, audit: [{ topic: 'audit.missing' }] }],
  };
  const service = await startService({ config, env: { HEADWATER_INSTANCE: 'headwater-7d9f4-x2k' } });
  try {
    await expect(page.getByRole('list', { name: 'Entities in the service' })).toContainText('Breach', {
      timeout: 60_000,
    });
    await expectSound(page, 'Service, a policy');
    await goTo(page, 'Alerts');
    await expect(rows(page, 'Open incidents')).toHaveText([/Firing.*web.clickstream fails.*The service/]);
    await expect.poll(() => notifications.evaluate((shown) => shown.length)).toBe(1);
    await goTo(page, 'Service');
    await expect(rows(page, 'Instances')).toHaveText([
      /headwater-7d9f4-x2kRunning.*Health, quality and alerts/,
    ]);
    await expect(rows(page, 'Duties').first()).toContainText('Audit log audit.missingFailing');
    await expect(page.getByRole('list', { name: 'Problems' })).toContainText('audit.missing');
    await expectSound(page, 'Service, Instances');

    await service.kill();
    await expect(rows(page, 'Instances')).toContainText(['Silent'], { timeout: 60_000 });
    await expect(page.getByText('No instance is known to run.')).toBeVisible();
    await goTo(page, 'Alerts');
    await expect(rows(page, 'Open incidents')).toContainText(['Cannot tell']);
    await goTo(page, 'Home');
    await page.getByRole('link', { name: /The service is silent/ }).click();
    await expect(rows(page, 'Instances')).toHaveCount(1);
  } finally {
    await service.close();
  }
});
