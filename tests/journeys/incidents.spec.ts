import { expect, openTopic, test } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { addTestBroker, goTo, title } from '../e2e/support/screens.ts';
import { createTopic, testBroker, unique } from '../support/broker.ts';
import { incidentBody, postIncident } from '../support/monte-carlo.ts';
import { startService, type TestService } from '../support/service.ts';

const SECRET = 'signing secret';
let service: TestService | undefined;
test.afterEach(() => service?.close());

test('an incident appears downstream in an open window, and goes when it is fixed', async ({ newLaptop }) => {
  const [governanceTopic, topic, { plaintext }] = [
    unique('governance'),
    await createTopic(unique('orders')),
    testBroker(),
  ];
  const clusters = [{ name: 'test', bootstrap: plaintext, governanceTopic, sampling: false }];
  const running = (service = await startService({
    env: { SECRET },
    config: { clusters, monteCarlo: { secret: { env: 'SECRET' } } },
  }));
  const token = await running.token('ci');
  const register = (name: string, input: string[], output: string[] = []) =>
    running.request('POST', '/api/v1/apps/external', {
      token,
      body: { name, metadata: { owner: 'payments' }, input, output },
    });
  const table = 'postgres://shop/shop.public.orders';
  await running.request('POST', '/api/v1/events', {
    token,
    body: {
      subject: table,
      field: `edge:feeds:kafka://${testBroker().clusterId}/topic/${topic}`,
      value: true,
    },
  });
  await register(
    'billing',
    [topic],
    ['postgres://shop/shop.public.invoices', 'postgres://archive/old.public.invoices'],
  );
  const laptop = newLaptop();
  await addTestBroker(laptop, governanceTopic);
  const { page } = await laptop.open();
  await openTopic(page, topic);

  const report = (...body: Parameters<typeof incidentBody>) =>
    postIncident(running, SECRET, incidentBody(...body));
  await report(
    '1',
    { 'shop:public.orders': 'Has 42 rows vs. 101 expected' },
    { declared_alert_severity: 'SEV-2', owner: 'ana@example.com' },
  );
  await report(
    '2',
    { invoices: 'No update for 9 hours', 'dw:prod.orders': 'A <b>column</b> was dropped' },
    { url: 'file:///incident' },
  );
  const notice = page.getByRole('alert').filter({ hasText: 'Data incident upstream: Has 42 rows' });
  await expect(notice).toContainText('shop/public.orders');
  await expect(notice.getByRole('button', { name: 'montecarlo.invalid' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('tab', { name: 'Lineage' }).click();
  await expect(page.getByRole('region', { name: 'Data incidents' })).toContainText('SEV-2');
  await expectAccessible(page);

  await goTo(page, 'Home');
  await expect(page.getByRole('link', { name: /SEV-2 incident on shop:public.orders/ })).toContainText(
    '4 downstream',
  );
  await page.getByRole('link', { name: /SEV-2 incident/ }).click();
  await expect(title(page)).toHaveText('Alerts');
  const list = page.getByRole('list', { name: 'Data incidents' });
  const unplaced = list.locator('> li').filter({ hasText: 'A <b>column</b> was dropped' });
  await expect(unplaced).toContainText('invoices could be any of');
  await expect(unplaced).toContainText('dw:prod.orders is not in the catalog');
  await expect(unplaced.getByRole('button')).toHaveText(['Close…']);
  await expectAccessible(page);
  await unplaced.getByRole('button').click();
  await page.getByRole('button', { name: 'Close the incident' }).click();
  await expect(unplaced).toBeHidden();
  await report('1', {}, { alert_feedback: 'fixed' });
  await expect(page.getByText('No data incident is open')).toBeVisible();
});
