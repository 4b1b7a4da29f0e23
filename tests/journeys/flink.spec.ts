import { expect, test } from '../e2e/support/app.ts';
import { expectSound } from '../e2e/support/checks.ts';
import { addTestBroker, goTo, openSmallWindow, title } from '../e2e/support/screens.ts';
import { createTopic, produce, unique } from '../support/broker.ts';
import { listenHttp } from '../support/listen-http.ts';

/** Lists what it is told to. tests/integration/flink.test.ts has the real one. */
async function flinkStandIn() {
  const jobs: object[] = [];
  const asked: string[] = [];
  const answer = {
    jobs,
    'flink-version': '2.2.1',
    'slots-total': 8,
    exceptionHistory: { entries: [] },
    vertices: [],
  };
  const server = await listenHttp((request, response) => {
    asked.push(request.method!);
    response.end(JSON.stringify(answer));
  });
  return { jobs, asked, url: server.url };
}

test('a saved query becomes a job once its masked field is allowed, and stopping it takes full mode', async ({
  newLaptop,
}) => {
  const topic = await createTopic(unique('orders'));
  await produce(topic, ['{"total":1500,"status":"paid","email":"ana@example.com"}']);
  const [laptop, flink] = [newLaptop(), await flinkStandIn()];
  await addTestBroker(laptop);
  await laptop.cli('tag', `${topic}#value.email`, 'PII');
  await laptop.cli(
    'sql',
    `SELECT * FROM "${topic}" WHERE value.total > 1000 AND value.status LIKE 'p%'`,
    '--save',
    'Large orders',
  );
  await laptop.cli('sql', `SELECT count(*) FROM "${topic}"`, '--save', 'Count');
  const { page } = await openSmallWindow(laptop);
  const main = page.getByRole('main');

  await goTo(page, 'Flink jobs');
  await expect(main).toContainText('No job has been made');
  await goTo(page, 'SQL');
  await page.getByRole('button', { name: 'Large orders', exact: true }).hover();
  await page.getByRole('button', { name: 'Make a Flink job of Large orders' }).click();
  await page.getByLabel('Target topic').fill(`${topic}.large`);
  await page.getByLabel('Saved query').selectOption('Count');
  await expect(main).toContainText('count() cannot be translated');
  await page.getByLabel('Saved query').selectOption('Large orders');
  await expect(main).toContainText('INSERT INTO target_records');
  await expect(main).toContainText('It lays open masked fields: value.email');
  const add = page.getByRole('button', { name: 'Add to the catalog' });
  await expect(add).toBeDisabled();
  await expectSound(page, 'Flink, a new job');
  await page.getByRole('switch', { name: 'Allow it' }).click();
  await add.click();
  await expect(title(page)).toHaveText('Large-orders');
  await expect(main).toContainText('Nobody asks Flink about it');
  expect(await laptop.cli('activity')).toContainEqual(
    expect.objectContaining({ action: 'reveal', fields: ['value.email'] }),
  );

  const [{ statements }] = await laptop.cli('flink', 'script', 'Large-orders');
  const name = /= '(.*)'/.exec(statements[0])![1];
  flink.jobs.push({
    jid: 'a'.repeat(32),
    name,
    state: 'RUNNING',
    'start-time': 1,
    tasks: { total: 1, running: 1 },
  });
  await laptop.cli('endpoint', 'add', 'flink', flink.url);
  await goTo(page, 'Flink jobs');
  await page.getByRole('button', { name: 'Check now' }).click();
  await expect(page.getByRole('list', { name: 'Flink jobs' })).toContainText('Running');
  await expectSound(page, 'Flink jobs');
  await page.getByRole('link', { name: 'Large-orders' }).click();
  await main.getByRole('link', { name: 'Large-orders' }).click();
  await expect(main).toContainText('Its task is running');
  await expect(main).toContainText('Add tag');
  await expect(main).not.toContainText('flink:job');
  await page.getByRole('button', { name: 'Back' }).click();
  await expect(title(page)).toHaveText('Large-orders');
  await expect(main).toContainText('INSERT INTO target_records');
  await expectSound(page, 'Flink, a job');
  await page.getByRole('button', { name: 'Stop…' }).click();
  await expect(page.getByRole('dialog')).toContainText('The job on Flink');
  await expect(page.getByRole('dialog')).toContainText('is this job');
  await expect(page.getByRole('dialog')).toContainText('full');
  await expectSound(page, 'Flink, stopping a job');
  await expect(laptop.cli('flink', 'stop', 'Large-orders', '--yes')).rejects.toThrow(/full/);
  expect(new Set(flink.asked)).toEqual(new Set(['GET']));
});
