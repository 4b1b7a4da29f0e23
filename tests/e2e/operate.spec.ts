import type { Page } from '@playwright/test';
import Database from 'better-sqlite3';
import kafkajs from 'kafkajs';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { withEngine } from '../../scripts/demo/engine.ts';
import { REGISTRATIONS } from '../../scripts/demo/registrations.ts';
import { kafkaClient } from '../../scripts/kafka/client.ts';
import { createTopic, grant, testBroker, testUser, unique, withAdmin } from '../support/broker.ts';
import { askKafka } from '../support/kafka-tools.ts';
import { expect, sandboxConfig, test } from './support/app.ts';
import { addSandbox, addTestBroker, goTo, rows, title, toast } from './support/screens.ts';

const KIB = 1024;
const button = (page: Page, name: string | RegExp) => page.getByRole('dialog').getByRole('button', { name });

async function apply(page: Page) {
  await button(page, 'Apply').click();
  await expect(page.getByRole('dialog')).toBeHidden();
}

/** A real producer that writes as fast as the broker lets it, up to about 400 KiB/s. */
async function flood(topic: string, { username, password }: { username: string; password: string }) {
  const producer = kafkaClient({
    clientId: 'importer-1',
    brokers: [testBroker().saslPlaintext],
    sasl: { mechanism: 'plain', username, password },
  }).producer({
    createPartitioner: kafkajs.Partitioners.DefaultPartitioner,
  });
  await producer.connect();
  let [bytes, running] = [0, true];
  const ended = (async () => {
    for (; running; await sleep(20)) {
      await producer.send({ topic, messages: [{ value: randomBytes(8 * KIB) }] });
      bytes += 8 * KIB;
    }
  })();
  return {
    /** Bytes a second that the broker acknowledges over the next while. */
    async rate(ms: number) {
      const before = bytes;
      await sleep(ms);
      return ((bytes - before) * 1000) / ms;
    },
    async stop() {
      running = false;
      await ended;
      await producer.disconnect();
    },
  };
}

/** An hour of quiet writing, as earlier surveys would have left it. */
function rememberUsualRate(dataDir: string, topic: string): void {
  const db = new Database(join(dataDir, 'headwater.db'));
  const insert = db.prepare("INSERT INTO writer_history SELECT id, ?, '', ?, 'importer', ? FROM connections");
  for (let minutes = 5; minutes < 65; minutes++) insert.run(topic, Date.now() - minutes * 60_000, 8 * KIB);
  db.close();
}

async function liveOutATopic(page: Page) {
  const [topic, dialog] = [unique('scratch'), page.getByRole('dialog')];
  await goTo(page, 'Topics');
  await page.getByRole('button', { name: 'New topic…' }).click();
  await dialog.getByLabel('Name').fill(topic);
  await button(page, 'Preview').click();
  await apply(page);
  await expect(title(page)).toHaveText(topic);

  await page.getByRole('tab', { name: 'Config' }).click();
  await page.getByRole('textbox', { name: 'Filter the settings' }).fill('segment.ms');
  await page.getByRole('button', { name: 'Edit segment.ms' }).click();
  await dialog.getByLabel('segment.ms').fill('600000');
  await button(page, 'Preview').click();
  await apply(page);
  await expect(rows(page, 'Configuration')).toHaveText([/600000.*Set on the topic.*7 d/]);

  await page.getByRole('button', { name: 'Change', exact: true }).click();
  await page.getByRole('menuitem', { name: 'Delete topic…' }).click();
  await expect(dialog).toContainText('This cannot be undone');
  await expect(button(page, 'Apply')).toBeDisabled();
  await dialog.getByLabel('to confirm').fill(topic);
  await apply(page);
  expect(await withAdmin((admin) => admin.listTopics())).not.toContain(topic);
}

test('a flooding producer is throttled from its page, really slows, and is let go by an undo', async ({
  newLaptop,
}) => {
  const [topic, user, laptop] = [await createTopic(unique('imports')), testUser(63), newLaptop()];
  await grant(user.username, { topic, operations: ['WRITE'] });
  await addTestBroker(laptop, undefined, '--mode', 'full');
  const producer = await flood(topic, user);
  try {
    await withEngine({ dataDir: laptop.dataDir }, async (call) => {
      await call('sync.run', { sample: 'none' });
      await call('apps.register', {
        apps: [
          {
            name: 'importer',
            owner: 'data',
            principals: [user.username],
            clientIds: ['importer-1'],
            outputs: [topic],
          },
        ],
      });
      rememberUsualRate(laptop.dataDir, topic);
      expect(await producer.rate(6000)).toBeGreaterThan(100 * KIB);
      await call('producers.refresh', { topic });
    });
    const { page } = await laptop.open({ atHome: true });
    await page.getByRole('link', { name: `Flooding: importer on ${topic}` }).click();
    await page.getByRole('button', { name: 'Throttle…' }).click();

    const dialog = page.getByRole('dialog');
    await expect(dialog).toContainText(/It writes [\d.]+ KiB\/s now/);
    await expect(dialog.getByLabel('User', { exact: true })).toHaveValue(user.username);
    await expect(dialog.getByLabel('Client id')).toHaveValue('importer-1');
    await expect(dialog.getByLabel('Produce')).toHaveValue('16 KiB');
    await button(page, 'Preview').click();
    await expect(dialog.getByRole('list', { name: 'Who is affected' })).toContainText(
      /importer.*to 16 KiB\/s.*data/,
    );
    await apply(page);

    const watch = page.getByRole('status').filter({ hasText: 'Before:' });
    await expect(watch).toContainText(/Since: (\d{1,2}(\.\d)? KiB|\d+ B)\/s/);
    expect(await producer.rate(4000)).toBeLessThan(48 * KIB);

    await watch.getByRole('button', { name: 'Undo…' }).click();
    await apply(page);
    await expect.poll(() => producer.rate(2000)).toBeGreaterThan(100 * KIB);

    await test.step('a topic is created, reconfigured, and deleted by its name', () => liveOutATopic(page));
  } finally {
    await producer.stop();
  }
});

test('the sandbox’s stray ACL is found and fixed, a group is reset, and both are undone', async ({
  newLaptop,
}) => {
  const laptop = newLaptop();
  await addSandbox(laptop);
  const bootstrap = await withEngine({ dataDir: laptop.dataDir }, async (call) => {
    await call('sync.run', { sample: 'none' });
    await call('apps.register', { apps: REGISTRATIONS });
    const changes = [
      { field: 'tag:PCI', value: true },
      { field: 'owner', value: 'payments' },
    ];
    await call('metadata.edit', { targets: [{ entity: 'payments.authorized' }], changes });
    return (await call('clusters.get', {})).bootstrap.join();
  });
  const ask = (tool: 'acls' | 'groups', args: string) =>
    askKafka(bootstrap, tool, `--command-config ${sandboxConfig()} ${args}`);
  const { page } = await laptop.open({ atHome: true });
  const dialog = page.getByRole('dialog');

  await page
    .getByRole('link', { name: /User:contractor-temp has access that nothing is seen to use/ })
    .click();
  const findings = page.getByRole('list', { name: 'Findings' }).getByRole('listitem');
  await expect(findings.first()).toContainText(
    /contractor-temp.*sensitive payments\.authorized.*Owner: payments/,
  );
  await findings.first().getByRole('button', { name: 'Fix…' }).click();
  await expect(dialog.getByRole('list', { name: 'What changes' })).toHaveText(
    /ALLOW User:contractor-temp READ on topics payments\.\*/,
  );
  await expect(button(page, 'Apply')).toBeDisabled();
  await button(page, 'Unlock for 15 min').click();
  await apply(page);
  await expect(findings.filter({ hasText: 'contractor-temp' })).toHaveCount(0);
  expect(await ask('acls', '--list')).not.toContain('contractor-temp');

  await findings
    .filter({ hasText: 'User:viewer has access' })
    .getByRole('button', { name: 'Accept…' })
    .click();
  await dialog.getByLabel('Reason').fill('People browse with it');
  await button(page, 'Accept').click();
  await expect(page.getByRole('switch', { name: 'Accepted (1)' })).toBeVisible();

  const openGroup = async (name: string) => {
    await goTo(page, 'Consumer groups');
    await rows(page, 'Consumer groups').filter({ hasText: name }).getByText(name).click();
    await page.getByRole('button', { name: 'Reset offsets…' }).click();
    await button(page, 'Preview').click();
  };
  await openGroup('checkout-service');
  await expect(dialog.getByRole('alert')).toContainText('checkout-service is live');
  await button(page, 'Cancel').click();
  await openGroup('recommendations-v1');
  await expect(dialog.getByRole('list', { name: 'What changes' }).getByRole('listitem')).toHaveCount(6);
  await apply(page);
  await expect(toast(page, 'Done: Reset the offsets')).toBeVisible();
  expect(
    (await ask('groups', '--describe --group recommendations-v1')).match(
      /^recommendations-v1 +\S+ +\d+ +0 /gm,
    ),
  ).toHaveLength(6);

  await goTo(page, 'Activity');
  await page.getByRole('tab', { name: 'Changes' }).click();
  for (let left = 2; left > 0; left--) {
    await rows(page, 'Changes')
      .filter({ hasNotText: 'Undo:' })
      .getByRole('button', { name: 'Undo…' })
      .first()
      .click();
    await apply(page);
    await expect(rows(page, 'Changes').filter({ hasText: 'undone' })).toHaveCount(3 - left);
  }
  await goTo(page, 'Access');
  await expect(findings.filter({ hasText: 'User:contractor-temp has access' })).toHaveCount(1);
});
