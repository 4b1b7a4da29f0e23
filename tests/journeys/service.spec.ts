import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from '../e2e/support/app.ts';
import { addTestBroker, goTo, pick, rows, toast } from '../e2e/support/screens.ts';
import { ATLAS_LOGIN, startAtlas } from '../support/atlas.ts';
import { createTopic, testBroker, unique } from '../support/broker.ts';
import { shopRanger } from '../support/ranger-policies.ts';
import { RANGER_PASSWORD, startRanger } from '../support/ranger.ts';
import { startService } from '../support/service.ts';
import { startReceiver, WEBHOOK_ENV } from '../support/webhook.ts';

test('a registration by curl appears in an open window, and a tag set there reaches a webhook, Atlas and Ranger', async ({
  newLaptop,
}) => {
  const [governanceTopic, invoices] = [unique('governance'), unique('invoices')];
  await createTopic(invoices);
  const [hook, atlas, ranger] = await Promise.all([
    startReceiver(),
    startAtlas({ maxPage: 1000 }),
    startRanger(shopRanger()),
  ]);
  const loginOf = (env: string) => ({ username: 'admin', password: { env } });
  const service = await startService({
    env: { ...WEBHOOK_ENV, ATLAS_PASSWORD: ATLAS_LOGIN.password, RANGER_PASSWORD },
    config: {
      clusters: [{ name: 'test', bootstrap: testBroker().plaintext, governanceTopic }],
      destinations: [
        hook.destination('portal'),
        { type: 'atlas', name: 'atlas', url: atlas.url, login: loginOf('ATLAS_PASSWORD') },
        { type: 'ranger', name: 'ranger', url: ranger.url, login: loginOf('RANGER_PASSWORD') },
      ],
    },
  });
  try {
    const laptop = newLaptop();
    await addTestBroker(laptop, governanceTopic);
    const { page } = await laptop.open();
    await goTo(page, 'Applications');

    const app = { name: 'billing', metadata: { owner: 'finance' }, output: [{ name: invoices }] };
    const header = `X-Kafka-Lenses-Token: ${await service.token('deploys')}`;
    const url = `${service.url}/api/v1/apps/external`;
    await promisify(execFile)('curl', [
      '-fsS',
      '--noproxy',
      '*',
      '-H',
      header,
      '-d',
      JSON.stringify(app),
      url,
    ]);
    await expect(rows(page, 'Applications').filter({ hasText: 'billing' })).toContainText('finance');

    await goTo(page, 'Topics');
    await page.getByRole('textbox').fill(invoices);
    await page.getByRole('checkbox', { name: `Select ${invoices}` }).click();
    await pick(page, 'Add tag', 'PII');
    await expect(toast(page, 'with PII')).toContainText('Published');

    const subject = `kafka://${testBroker().clusterId}/topic/${invoices}`;
    const sent = () =>
      hook.taken.filter((event) => event.subject === subject).map(({ data }) => [data.field, data.value]);
    const arrived = () => [sent(), atlas.tagsOn(`${invoices}@primary`), ranger.tags.typesOn(invoices)];
    await expect(() => expect(arrived()).toEqual([[['tag:PII', true]], ['PII'], ['PII']])).toPass({
      timeout: 60_000,
    });

    await laptop.cli('untag', invoices, 'PII');
    await expect(() =>
      expect(arrived()).toEqual([
        [
          ['tag:PII', true],
          ['tag:PII', false],
        ],
        [],
        [],
      ]),
    ).toPass({ timeout: 60_000 });

    await goTo(page, 'Service');
    await page.getByRole('tab', { name: 'Destinations' }).click();
    const destinations = page.getByRole('list', { name: 'Destinations' }).getByRole('listitem');
    await expect(destinations).toHaveText([/Running.*0 records/, /Running.*0 records/, /Running.*0 records/]);
  } finally {
    await service.close();
    for (const server of [hook, atlas, ranger]) server.stop();
  }
});
