import { expect, onTestFinished, test } from 'vitest';
import { startOwnBroker } from '../support/broker.ts';
import { jsonLines, openCli } from '../support/cli.ts';

test('with no authorizer, acls fails and says so, and sync does not', async () => {
  const broker = await startOwnBroker();
  onTestFinished(broker.dispose);
  const cli = openCli();
  await cli.json('cluster', 'add', 'open', '--bootstrap', broker.bootstrap);
  const { code, stdout, stderr } = await cli.run('--json', 'acls');
  expect([code, stdout, jsonLines(stderr)]).toMatchObject([1, '', [{ code: 'acls-off' }]]);
  expect(await cli.run('sync')).toEqual({ code: 0, stdout: expect.stringContaining('ACLs off'), stderr: '' });
  expect(await cli.run('quotas')).toEqual({ code: 0, stdout: '', stderr: 'There are no quotas.\n' });
});
