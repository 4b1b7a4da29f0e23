import { createTopic, produce, unique } from '../support/broker.ts';
import { expect, test } from './support/app.ts';
import { expectSound } from './support/checks.ts';
import { addTestBroker, enginePidOf, goTo, openSmallWindow, rows, whileHalted } from './support/screens.ts';

const denialOf = (reqUser: string) =>
  JSON.stringify({
    repoType: 9,
    reqUser,
    access: 'consume',
    resource: 'orders.created',
    resType: 'topic',
    result: 0,
    evtTime: Date.now(),
  });

test('a log topic is read once, can be stopped, goes on from where it was, and can be followed', async ({
  newLaptop,
}) => {
  const topic = await createTopic(unique('audits'));
  await produce(topic, ['ana', 'bo'].map(denialOf));
  const laptop = newLaptop();
  await addTestBroker(laptop);
  const { app, page } = await openSmallWindow(laptop);
  const [main, followed] = [page.getByRole('main'), page.getByRole('list', { name: 'Followed topics' })];
  async function take(way: 'Read' | 'Follow', name: string) {
    await page.getByRole('button', { name: `${way} a topic…` }).press('Enter');
    await page.getByRole('textbox', { name: 'Topic' }).fill(name);
    await page.keyboard.press('Enter');
    await expect(page.getByRole('dialog')).toBeHidden();
  }

  await goTo(page, 'Sources');
  await take('Read', `${topic}.missing`);
  await expect(main.getByRole('alert')).toContainText(`${topic}.missing`);
  await take('Read', topic);
  await expect(main).toContainText(`${topic}: read 2 events`);
  await expect(rows(page, 'Logs read')).toContainText([topic]);
  await expect(followed).toBeHidden();

  await whileHalted(await enginePidOf(app), async () => {
    await take('Read', topic);
    await expect(main.getByRole('progressbar')).toBeVisible();
    await main.getByRole('button', { name: 'Stop', exact: true }).press('Enter');
  });
  await expect(main).toContainText('It was stopped.');

  await produce(topic, [denialOf('cy')]);
  await take('Read', topic);
  await expect(main).toContainText('2 lines had been read before.');
  await take('Follow', topic);
  await expect(followed).toContainText(topic);
  await expectSound(page, 'Sources, Logs');
  await page.getByRole('tab', { name: 'Denials' }).click();
  await expect(rows(page, 'Denials')).toHaveCount(3);
});
