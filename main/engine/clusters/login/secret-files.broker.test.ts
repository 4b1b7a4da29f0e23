import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { testBroker } from '../../../../tests/support/broker.ts';
import { file } from '../../../../tests/support/connection-test.ts';
import { scratchDir } from '../../../../tests/support/scratch.ts';
import { startWiretap } from '../../../../tests/support/wiretap.ts';
import { newWorkspace } from '../../../../tests/support/workspace.ts';

const REFUSED = { code: 'login-failed' };

test('a password file that is mended ends the pauses after its refusal, with no refresh asked for', async () => {
  const { username, password } = testBroker().admin;
  const path = join(scratchDir(), 'password');
  const tap = await startWiretap(testBroker().saslPlaintext);
  const security = { sasl: { mechanism: 'PLAIN', username, password: file(path) } } as const;
  writeFileSync(path, 'wrong');
  const ana = await newWorkspace().laptop(
    { bootstrap: [tap.address], security, sampling: false },
    { background: true },
  );
  const reach = async () => (await ana.call('sync.summary', {}))[0];
  await expect.poll(reach).toMatchObject({ reachable: false, problem: REFUSED });
  writeFileSync(path, password);
  await expect.poll(reach, { timeout: 60_000 }).toMatchObject({ reachable: true });

  // Between two refreshes, only the follower of the governance topic meets the refusal.
  await ana.set('owner', 'payments');
  writeFileSync(path, 'wrong again');
  tap.cut();
  await expect.poll(ana.status, { timeout: 60_000 }).toMatchObject({ readProblem: REFUSED });
  writeFileSync(path, password);
  await expect.poll(ana.status, { timeout: 60_000 }).toMatchObject({ readProblem: null });
});
