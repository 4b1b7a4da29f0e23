import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectSound } from '../e2e/support/checks.ts';
import { addSandbox, goTo, openSmallWindow, rows } from '../e2e/support/screens.ts';
import { startService } from '../support/service.ts';

test('a token made in the window works, signs its edits, and ends when it is revoked', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  await laptop.cli('tag', 'payments.refunded', 'PII');
  const service = await startService({ dataDir: laptop.dataDir });
  try {
    const { page } = await openSmallWindow(laptop);
    async function openTokens() {
      await goTo(page, 'Service');
      await page.getByRole('tab', { name: 'Tokens' }).click();
    }
    await openTokens();
    await expect(page.getByRole('heading', { name: 'This data folder has no token' })).toBeVisible();

    await page.getByRole('button', { name: 'Create a token…' }).click();
    await page.getByRole('textbox', { name: 'Name' }).fill('deploy-pipeline');
    await page.getByRole('button', { name: 'Add a tag' }).click();
    await page.getByRole('option', { name: 'PII' }).click();
    await expectSound(page, 'Service, a new token');
    await page.getByRole('button', { name: 'Create', exact: true }).click();
    const token = (await page.getByText(/^hwt_/).textContent())!;
    await page.getByRole('button', { name: 'Done' }).click();
    await expect(rows(page, 'Tokens')).toHaveText([/deploy-pipelineEditorPIIExpires in 89 d/]);
    await expect(page.getByText(token)).toHaveCount(0);
    await expectSound(page, 'Service, Tokens');

    const status = async (path: string) => (await service.request('GET', path, { token })).status;
    expect(await status('/api/v1/entities/payments.refunded')).toBe(404);
    const body = { subject: 'web.clickstream', field: 'owner', value: 'growth' };
    expect((await service.request('POST', '/api/v1/events', { token, body })).status).toBe(200);
    await openTopic(page, 'web.clickstream', 'History');
    await expect(page.getByRole('row').filter({ hasText: 'growth' })).toContainText(
      'deploy-pipeline (token)',
    );

    await openTokens();
    await page.getByRole('button', { name: 'Revoke deploy-pipeline' }).click();
    await page.getByRole('button', { name: 'Revoke', exact: true }).click();
    await expect(rows(page, 'Tokens')).toContainText(['Revoked']);
    expect(await status('/api/v1/whoami')).toBe(401);
  } finally {
    await service.close();
  }
});
