import { expect, test } from 'vitest';
import { testBroker, unique } from '../../../tests/support/broker.ts';
import { jsonLines, openCli } from '../../../tests/support/cli.ts';
import { serveHttp } from '../../../tests/support/http-server.ts';

test('a password in the address that cannot be kept is warned of', async () => {
  const cli = openCli();
  await cli.json(
    'cluster',
    'add',
    'prod',
    '--bootstrap',
    testBroker().plaintext,
    '--governance-topic',
    unique('governance'),
  );
  const { url } = await serveHttp((_request, response) => response.end('{"data":{"result":[]}}'));
  const { code, stderr } = await cli.run(
    '--json',
    'endpoint',
    'add',
    'prometheus',
    url.replace('//', '//me:hunter2@'),
  );
  expect([code, jsonLines(stderr)]).toMatchObject([0, [{ code: 'secret-not-kept', warning: true }]]);
});
