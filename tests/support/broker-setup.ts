import { once } from 'node:events';
import { connect } from 'node:net';
import { ensureKcat } from '../../scripts/setup/kcat.ts';
import { testBroker } from './broker.ts';
import { startSharedBroker } from './shared-broker.ts';

async function checkRunning(file: string) {
  try {
    const [host, port] = testBroker().plaintext.split(':');
    const socket = connect(Number(port), host);
    await once(socket, 'connect');
    socket.destroy();
  } catch (cause) {
    throw new Error(
      `HEADWATER_TEST_BROKER names ${file}, but no running broker is described there. ` +
        `Unset it, or run: node tests/support/serve-broker.ts ${file}`,
      { cause },
    );
  }
}

/** Global set-up for vitest or Playwright. Workers inherit the variable that names the broker. */
export default async function setup(): Promise<() => Promise<void>> {
  await ensureKcat();
  const running = process.env.HEADWATER_TEST_BROKER;
  if (running) {
    await checkRunning(running);
    return async () => {};
  }
  const { file, stop } = await startSharedBroker();
  process.env.HEADWATER_TEST_BROKER = file;
  return async () => {
    delete process.env.HEADWATER_TEST_BROKER;
    await stop();
  };
}
