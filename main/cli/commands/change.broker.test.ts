import { expect, test } from 'vitest';
import { createTopic, grant, produce, unique } from '../../../tests/support/broker.ts';
import { jsonLines } from '../../../tests/support/cli.ts';
import { connectedCli } from '../../../tests/support/connected-cli.ts';

test('without --yes a command prints its plan and changes nothing, and with it the mode must allow it', async () => {
  const topic = await createTopic(unique('orders'));
  const { run, json } = await connectedCli();
  const set = ['config', 'set', topic, 'segment.ms=600000'];
  const source = async () =>
    (await json('config', 'get', topic)).find(({ name }) => name === 'segment.ms').source;

  const planned = await run(...set);
  expect(planned).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('segment.ms: the default, 604800000 (7 d) -> 600000 (10 min)'),
    stderr: expect.stringContaining('--yes'),
  });
  expect(await run(...set, '--yes')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('metadata mode'),
  });
  await json('cluster', 'edit', '--mode', 'full');
  const [{ state, fingerprint }] = await json(...set, '--dry-run', '--yes');
  expect(await run(...set, '--yes', '--expect', 'another')).toMatchObject({ code: 1 });
  expect([state, await source()]).toEqual(['planned', 'default']);

  const [done] = await json(...set, '--yes', '--expect', fingerprint);
  expect([done.state, await source()]).toEqual(['done', 'topic']);
  expect(await json(...set, '--yes')).toMatchObject([{ state: 'unchanged' }]);
  await json('changes', 'undo', done.id, '--yes');
  expect(await json('changes')).toMatchObject([{ undoes: done.id }, { id: done.id }]);
});

test('quotas, offsets and ACLs are changed from the command line, and the audit exits with 3 on a finding', async () => {
  const [topic, user, group] = [await createTopic(unique('orders')), unique('temp'), unique('billing')];
  await produce(topic, ['a', 'b', 'c']);
  await grant(user, { topic, operations: ['READ'] });
  const { run, json } = await connectedCli({ flags: ['--mode', 'full'] });

  await json('quota', 'set', '--user', user, 'producer_byte_rate=2KiB', '--yes');
  expect((await json('quota', 'effective', '--user', user, '--client-id', 'any'))[0].value).toBe(2048);
  await json('quota', 'delete', '--user', user, '--yes');
  expect(
    await json('quota', 'set', '--user', '<default>', 'request_percentage=900', '--dry-run'),
  ).toMatchObject([{ title: 'Set the quota of the default user' }]);
  expect((await run('quota', 'set', 'producer_byte_rate=1', '--yes')).code).toBe(2);

  await json('group', 'reset', group, '--topic', `${topic}:0`, '--to', 'latest', '--yes');
  expect(await json('group', 'reset', group, '--shift', '-2', '--yes')).toMatchObject([
    { steps: [{ before: '3', after: '1' }] },
  ]);

  expect(await json('access', 'check', user, 'read', topic)).toMatchObject([
    { allowed: true, acl: { resourceName: topic } },
  ]);
  const audit = await run('--json', 'access', 'audit');
  const finding = jsonLines(audit.stdout).find(({ principal }) => principal === `User:${user}`);
  expect([audit.code, finding.kind]).toEqual([3, 'unused']);
  await json('access', 'fix', finding.id, '--yes');
  expect(await json('access', 'check', `User:${user}`, 'READ', topic, '--host', '10.0.0.7')).toMatchObject([
    { allowed: false },
  ]);
});
