import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTopic, kcat, testBroker, unique } from '../../../tests/support/broker.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';
import { newWorkspace } from '../../../tests/support/workspace.ts';

test('rules and tag definitions reach a teammate, and nothing from the topic unmasks there', async () => {
  const workspace = newWorkspace();
  const [topic, ana, ben] = await Promise.all([
    createTopic(unique('staff')),
    workspace.laptop(),
    workspace.laptop(),
  ]);
  await kcat(['-P', '-t', topic], { stdin: '{"salary":5,"bonus":1}\n' });
  const masksOf = async (laptop: typeof ana) =>
    (await laptop.call('masks.list', { topic, catchUp: true })).masks.map(
      ({ path, waiting }) => `${path}${waiting ? ' waits' : ''}`,
    );
  const idOf = (path: string) => `kafka://${testBroker().clusterId}/topic/${topic}#${path}`;

  await ana.call('tags.save', { name: 'HR', sensitive: true });
  await ana.call('rules.save', {
    name: 'pay',
    rule: { kind: 'field', pattern: 'salary', within: topic, tags: ['hr'] },
  });
  await ana.call('rules.save', { name: 'staff', rule: { kind: 'topic', pattern: topic, owner: 'people' } });
  await ana.call('metadata.edit', {
    targets: [{ entity: idOf('value.bonus') }],
    changes: [{ field: 'tag:HR', value: true }],
  });
  await ben.exchange();
  await ben.call('sync.run', { sample: 'none' });
  expect(await ben.call('entities.get', { entity: topic })).toMatchObject({ owner: 'people' });
  await ben.call('fields.sample', { cluster: 'test', topic });
  await ben.call('sync.run', { sample: 'none' });
  expect(await masksOf(ben)).toEqual(['value.bonus', 'value.salary']);
  // What rules give is worked out on each laptop, and never published.
  expect((await workspace.records()).filter(({ event }) => event.subject === idOf('value.salary'))).toEqual(
    [],
  );

  await ana.call('rules.delete', { name: 'pay' });
  await ana.call('tags.delete', { name: 'hr' });
  await workspace.write(
    workspace.event(
      { field: 'rule', value: { kind: 'topic', pattern: '/(/', owner: 'x' } },
      { subject: 'rule://broken' },
    ),
    workspace.event({ field: 'rule', value: [1] }, { subject: 'rule://rubbish' }),
    workspace.event({ field: 'color', value: 'url(x)' }, { subject: 'tag://PII' }),
  );
  expect([await masksOf(ana), await masksOf(ben)]).toEqual([[], ['value.bonus', 'value.salary waits']]);
  expect(await ben.call('rules.list', {})).toMatchObject([
    { rule: null },
    { rule: null },
    { name: 'staff', matches: 1 },
  ]);
  expect(await ben.call('tags.list', {})).toMatchObject([
    { name: 'HR', held: true },
    {},
    {},
    { name: 'PII', color: null },
    {},
  ]);

  await ben.call('tags.accept', { name: 'hr' });
  expect(await masksOf(ben)).toEqual([]);
  expect(await ben.call('activity.list', { action: 'unmask' })).toMatchObject([
    { fields: [`${topic}#value.bonus`, `${topic}#value.salary`] },
  ]);
});

test('a script imports only with --yes, and exports to standard output', async () => {
  const workspace = newWorkspace();
  const [topic, cli] = await Promise.all([
    createTopic(unique('ledger')),
    connectedCli({ topic: workspace.topic }),
  ]);
  const sheet = join(cli.dataDir, 'owners.csv');
  writeFileSync(sheet, `Topic;Team\n${topic};finance\n`);
  expect(await cli.run('import', sheet)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/\+ owner +finance/),
    stderr: expect.stringContaining('--yes'),
  });
  expect(await cli.json('import', sheet, '--yes')).toMatchObject([
    { state: 'published', changes: [{ line: 2, action: 'add' }] },
  ]);
  expect((await workspace.records()).map(({ event }) => event.data)).toMatchObject([
    { field: 'owner', value: 'finance' },
  ]);
  expect((await cli.run('export', '--format', 'csv')).stdout).toBe(
    `entity,owner,description,tags\r\n${topic},finance,,\r\n`,
  );
});
