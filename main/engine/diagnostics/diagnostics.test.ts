import { expect, test } from 'vitest';
import { openLaptop } from '../../../tests/support/laptop.ts';
import { logError } from '../log.ts';

test('diagnostics tell the set-up and where errors arose, with no name, address, secret or payload', async () => {
  const { call, dataDir } = openLaptop({ user: 'private-user' });
  await call('clusters.add', {
    name: 'private-cluster',
    bootstrap: ['private-host.invalid:9092'],
    governanceTopic: 'private-topic',
    security: {
      sasl: {
        mechanism: 'PLAIN',
        username: 'private-login',
        password: { from: 'env', variable: 'PRIVATE_VARIABLE' },
      },
    },
  });
  const error = new TypeError('private-payload');
  error.stack =
    'TypeError: private-payload\n    at private words\n    at decode (/home/private-user/app/cli.js:4:2)';
  logError(dataDir, 'sampling private-topic', error);

  const report = await call('diagnostics.get', {});
  expect(report.connections).toMatchObject([{ mode: 'metadata', tls: null, login: 'PLAIN' }]);
  expect(report.errors).toMatchObject([
    { during: 'sampling', name: 'TypeError', frames: ['decode cli.js:4:2'] },
  ]);
  expect(JSON.stringify(report)).not.toMatch(/private/i);
});
