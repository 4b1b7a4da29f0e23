import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sandboxDown, sandboxUp } from '../../../scripts/sandbox/index.ts';
import setUpBroker from '../../support/broker-setup.ts';

/** The test broker, and a sandbox. HEADWATER_TEST_SANDBOX names the folder of one that already runs. */
export default async function setup() {
  const stopBroker = await setUpBroker();
  if (process.env.HEADWATER_TEST_SANDBOX) return stopBroker;
  const dir = mkdtempSync(join(tmpdir(), 'headwater-sandbox-'));
  process.env.HEADWATER_TEST_SANDBOX = dir;
  const stopAll = async () => {
    await Promise.all([sandboxDown({ dir }), stopBroker()]);
    rmSync(dir, { recursive: true, force: true });
  };
  await sandboxUp({ dir, port: 0 }).catch(async (error) => {
    await stopAll();
    throw error;
  });
  return stopAll;
}
