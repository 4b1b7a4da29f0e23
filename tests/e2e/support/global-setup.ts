import { mkdtempSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sandboxDispose, sandboxUp } from '../../../scripts/sandbox/index.ts';
import type { Extra } from '../../../scripts/sandbox/settings.ts';
import setUpBroker from '../../support/broker-setup.ts';

/** The test broker, and a sandbox. HEADWATER_TEST_SANDBOX names the folder of one that already runs. */
export async function setUpServers(extras: Extra[]) {
  const stopBroker = await setUpBroker();
  if (process.env.HEADWATER_TEST_SANDBOX) return stopBroker;
  const dir = mkdtempSync(join(tmpdir(), 'headwater-sandbox-'));
  process.env.HEADWATER_TEST_SANDBOX = dir;
  const stopAll = async () => void (await Promise.all([sandboxDispose(dir), stopBroker()]));
  await sandboxUp({ dir, port: 0, with: extras }).catch(async (error) => {
    await stopAll();
    throw error;
  });
  return stopAll;
}

export default () => setUpServers([]);
