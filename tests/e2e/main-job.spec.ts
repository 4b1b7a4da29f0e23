import { join } from 'node:path';
import { bareKcat } from '../support/broker.ts';
import { expect, sandboxConfig, test } from './support/app.ts';
import { walkMainJob } from './support/main-job.ts';

test('an operator connects, finds, tags, traces and tails, and a second laptop sees the tag', async ({
  newLaptop,
}) => {
  const [first, second] = [newLaptop('first'), newLaptop('second')];
  const { page } = await second.open();
  const tag = await walkMainJob((await first.open()).page, page, sandboxConfig());

  await page.getByRole('tab', { name: 'History' }).click();
  await expect(page.getByRole('row').filter({ hasText: tag })).toContainText('first');

  const kcatConfig = join(process.env.HEADWATER_TEST_SANDBOX!, 'kcat.conf');
  const { stdout } = await bareKcat(['-F', kcatConfig, '-C', '-t', '_headwater-governance', '-e', '-q']);
  const events = stdout.split('\n').filter((line) => line.includes(tag));
  expect(events.map((line) => JSON.parse(line))).toMatchObject([
    {
      type: 'headwater.metadata.set.v1',
      source: 'headwater://user/first',
      subject: expect.stringMatching(/^kafka:\/\/[\w-]+\/topic\/orders\.created$/),
      data: { field: `tag:${tag}`, value: true },
    },
  ]);
});
