import { expect, test } from '../e2e/support/app.ts';
import { expectSound } from '../e2e/support/checks.ts';
import { addTestBroker, goTo, openSmallWindow, rows } from '../e2e/support/screens.ts';
import { testBroker, unique } from '../support/broker.ts';
import { startService } from '../support/service.ts';
import { startReceiver, WEBHOOK_ENV } from '../support/webhook.ts';

test('a failing destination leads from Home to its tab, where dead letters are replayed and silence shows', async ({
  newLaptop,
}) => {
  const governanceTopic = unique('governance');
  const [audit, portal, search] = await Promise.all(
    [422, 503, 204].map((status) => startReceiver(() => status)),
  );
  const service = await startService({
    env: { ...WEBHOOK_ENV, HEADWATER_INSTANCE: 'headwater-0' },
    config: {
      clusters: [{ name: 'test', bootstrap: testBroker().plaintext, governanceTopic }],
      destinations: [
        audit!.destination('audit'),
        portal!.destination('portal'),
        search!.destination('search'),
      ],
    },
  });
  try {
    const body = ['billing', 'checkout', 'shipping'].map((name) => ({
      subject: `app://${name}`,
      field: 'owner',
      value: name,
    }));
    await service.request('POST', '/api/v1/events/batch', { token: await service.token('ci'), body });
    const laptop = newLaptop();
    await addTestBroker(laptop, governanceTopic);
    const { page } = await openSmallWindow(laptop);
    const destination = (name: string) =>
      page.getByRole('list', { name: 'Destinations' }).getByRole('listitem').filter({ hasText: name });
    const letters = rows(page, 'Dead letters of audit');

    await expect(page.getByRole('link', { name: 'portal' })).toHaveText([
      /The destination portal is failing/,
    ]);
    await page.getByRole('link', { name: 'portal' }).click();
    await expect(destination('portal')).toContainText(/Failing.*\d records.*never.*headwater-0.*HTTP 503/);
    await expect(destination('search')).toContainText(/Running.*0 records/);
    await expect(letters).toHaveCount(3);
    await expect(letters.first()).toContainText(/billing.*owner.*HTTP 422/);
    await expectSound(page, 'Service, Destinations');

    await letters.first().hover();
    await page.getByRole('button', { name: 'Discard owner of billing' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Discard' }).click();
    await expect(letters).toHaveCount(2);
    audit!.answer = portal!.answer = () => 204;
    await page.getByRole('button', { name: 'Replay all' }).click();
    await expect.poll(audit!.values).toEqual(['checkout', 'shipping']);
    await expect(letters).toHaveCount(0);
    await expect(destination('portal')).toContainText(/Running.*Last error/);

    await service.stop();
    await expect(destination('search')).toContainText('No instance of the service runs it.');
    await page.getByRole('button', { name: 'Forget search…' }).click();
    await page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
    await expect(destination('search')).toHaveCount(0);
    await goTo(page, 'Home');
    await expect(page.getByRole('link', { name: 'The destination audit has stopped' })).toBeVisible();
  } finally {
    await service.close();
    for (const receiver of [audit, portal, search]) receiver!.stop();
  }
});
