import { expect, openTopic, test, type Laptop } from '../e2e/support/app.ts';
import { expectAccessible } from '../e2e/support/checks.ts';
import { goTo, rows } from '../e2e/support/screens.ts';
import { createTopic, produce, startOwnBroker, testBroker, unique } from '../support/broker.ts';
import { openTap, type Tap } from '../support/tap.ts';

let tap: Tap;
test.beforeEach(async () => {
  tap = await openTap(testBroker().plaintext);
});
test.afterEach(() => tap.goOffline());

const addThroughTap = (laptop: Laptop) =>
  laptop.cli(
    'cluster',
    'add',
    'staging',
    '--bootstrap',
    tap.address,
    '--governance-topic',
    unique('_headwater'),
  );

test('a tail says what it waits for when the network stalls, and goes on after that and after a sleep', async ({
  newLaptop,
}) => {
  const topic = await createTopic(unique('orders'));
  await produce(topic, ['before']);
  const laptop = newLaptop();
  await addThroughTap(laptop);
  const { app, page } = await laptop.open();
  await openTopic(page, topic, 'Messages');
  await page.getByRole('radio', { name: 'Live', exact: true }).click();
  const [status, records] = [page.getByLabel('Read status'), rows(page, 'Messages')];
  await expect(status).toContainText('Live');

  tap.stall();
  await produce(topic, ['stalled']);
  await expect(page.getByText(`${tap.address} has sent nothing`)).toBeVisible();
  await expect(page.getByText('Check the network or VPN')).toBeVisible();
  await expect(status).toContainText('Waiting for the broker');
  await expectAccessible(page);
  tap.flow();
  await expect(records).toContainText(['stalled', 'before']);
  await expect(status).toContainText('Live');
  await expect(page.getByText('has sent nothing')).toBeHidden();

  const processes = await app.evaluate(({ app }) => app.getAppMetrics());
  const engine = processes.find(({ serviceName }) => serviceName === 'node.mojom.NodeService')!;
  process.kill(engine.pid, 'SIGSTOP');
  try {
    tap.abandonSockets();
    await produce(topic, ['asleep']);
  } finally {
    process.kill(engine.pid, 'SIGCONT');
  }
  await app.evaluate(({ powerMonitor }) => powerMonitor.emit('resume'));
  // Sooner than the dead socket would time out.
  await expect(records).toContainText(['asleep', 'stalled', 'before'], { timeout: 20_000 });
  await expect(records).toHaveCount(3);
});

test('an address that leads to another cluster is refused, until the operator adopts it', async ({
  newLaptop,
}) => {
  const other = await startOwnBroker();
  try {
    await other.createTopic('rebuilt');
    const laptop = newLaptop();
    await addThroughTap(laptop);
    tap.leadTo(other.bootstrap);
    const { page } = await laptop.open();
    await goTo(page, 'Topics');
    await expect(page.getByText('now leads to another cluster')).toContainText(
      'Check your VPN or port-forward',
    );
    await expect(rows(page, 'Topics').filter({ hasText: 'rebuilt' })).toHaveCount(0);

    await page.getByRole('button', { name: 'Use the new cluster…' }).click();
    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText(other.clusterId);
    await expectAccessible(page);
    await dialog.getByRole('textbox').fill('staging');
    await page.keyboard.press('Enter');
    await expect(rows(page, 'Topics')).toContainText(['rebuilt']);
    await expect(page.getByText('now leads to another cluster')).toBeHidden();
  } finally {
    await other.dispose();
  }
});
