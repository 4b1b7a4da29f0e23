import { withEngine } from '../../scripts/demo/engine.ts';
import { kafkaId, namedId } from '../../shared/ids.ts';
import { createTopic, produce, testBroker, unique, withAdmin } from '../support/broker.ts';
import { expect, openTopic, test } from './support/app.ts';
import { catchNotifications } from './support/notifications.ts';
import { addTestBroker, goTo, openEntity, rows, title } from './support/screens.ts';

/** Read as HTML, it would leave an element that the page never makes itself. */
const marked = (text: string) => `<ins>${text}</ins>`;
const SCRIPT_LINK = 'javascript:alert(1)';

test('markup in names, tags, descriptions, headers and payloads stays text', async ({ newLaptop }) => {
  const topic = await createTopic(unique('markup'));
  const [group, tag, team, reader] = [unique('group'), 'tag', 'team', 'app'].map(marked) as [
    string,
    string,
    string,
    string,
  ];
  const bucket = marked('bucket');
  const value = JSON.stringify({ [marked('field')]: marked('value') });
  await produce(topic, [{ key: marked('key'), value, headers: { [marked('header')]: marked('note') } }]);
  await withAdmin((admin) =>
    admin.setOffsets({ groupId: group, topic, partitions: [{ partition: 0, offset: '0' }] }),
  );
  const laptop = newLaptop();
  await addTestBroker(laptop);
  await withEngine({ dataDir: laptop.dataDir }, async (call) => {
    const changes = [
      { field: `tag:${tag}`, value: true },
      { field: 'owner', value: team },
      { field: 'description', value: `${marked('about')} [here](${SCRIPT_LINK})` },
    ];
    await call('metadata.edit', { targets: [{ entity: topic }], changes });
    await call('apps.register', {
      apps: [{ name: reader, inputs: [topic], outputs: [namedId('s3', bucket)] }],
    });
    // The form refuses such a link, but any program may write to the governance topic.
    await call('metadata.edit', {
      targets: [{ entity: namedId('team', team) }],
      changes: [{ field: 'onCall', value: SCRIPT_LINK }],
    });
  });

  const { app, page } = await laptop.open({ atHome: true });
  const notifications = await catchNotifications(app);
  const made = await page.evaluateHandle(() => {
    const found: string[] = [];
    new MutationObserver(() =>
      found.push(...[...document.querySelectorAll('ins, a:not([href^="#"])')].map((each) => each.outerHTML)),
    ).observe(document, { childList: true, subtree: true });
    return found;
  });
  const main = page.getByRole('main');

  await goTo(page, 'Topics');
  await page.getByRole('textbox', { name: 'Filter Topics' }).fill(topic);
  await expect(rows(page, 'Topics')).toContainText([team + tag]);
  await page.keyboard.press('Control+k');
  await page.getByRole('combobox', { name: 'Search' }).fill(group);
  await expect(page.getByRole('option').first()).toContainText(group);
  await page.keyboard.press('Escape');

  await openTopic(page, topic);
  await expect(main).toContainText(`${marked('about')} [here](${SCRIPT_LINK})`);
  await expect(main.getByRole('link', { name: group })).toHaveAttribute('title', group);
  await expect(page.getByRole('region', { name: 'Who reads it' })).toContainText(reader);
  await page.getByRole('tab', { name: 'Messages' }).click();
  await rows(page, 'Messages').first().click();
  const record = page.getByRole('complementary', { name: 'Record' });
  await expect(record).toContainText(marked('value'));
  await record.getByRole('radio', { name: 'Headers' }).click();
  await expect(record).toContainText(marked('header'));
  await page.getByRole('tab', { name: 'Schema' }).click();
  await expect(main).toContainText(`value.${marked('field')}`);

  await page.getByRole('tab', { name: 'Lineage' }).click();
  await page.getByRole('combobox', { name: 'Depth' }).selectOption('2');
  await expect(page.getByRole('complementary', { name: 'Chosen node' })).toContainText(reader);
  await page.getByRole('radio', { name: 'Table' }).click();
  await expect(main.getByRole('grid')).toContainText(bucket);

  // A broker refuses such a name for a topic, but a link may hold one.
  await openEntity({ app, page }, kafkaId(testBroker().clusterId, 'topic', marked('topic')), marked('topic'));

  await goTo(page, 'Reports');
  await page.getByRole('tab', { name: 'Chargeback' }).click();
  await expect(main).toContainText(team);
  await goTo(page, 'Applications');
  await page.getByRole('tab', { name: 'Teams' }).click();
  await main.getByRole('link', { name: team }).click();
  await expect(title(page)).toHaveText(team);
  await expect(main.getByText(SCRIPT_LINK)).toBeVisible();
  await expect(main.getByRole('button', { name: SCRIPT_LINK })).toHaveCount(0);

  await laptop.cli('alerts', 'add', 'lag', group, '--over', '0', '--for', '0');
  await page.keyboard.press('Control+r');
  // Only a body is read as markup, and only on Linux.
  await expect
    .poll(() => notifications.evaluate((all) => all.map(({ title, body }) => ({ title, body }))))
    .toEqual([{ title: `${group} is behind`, body: expect.not.stringContaining('<') }]);
  await goTo(page, 'Home');
  await expect(main).toContainText(`${group} is behind`);
  expect(await made.jsonValue()).toEqual([]);
});
