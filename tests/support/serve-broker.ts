// Keeps a test broker running, so that each test run need not start its own.
import { resolve } from 'node:path';
import { startSharedBroker } from './shared-broker.ts';

const [target] = process.argv.slice(2);
if (!target) {
  console.error(
    'Usage: node tests/support/serve-broker.ts FILE\nFILE receives the description of the broker.',
  );
  process.exit(2);
}

let stop = async () => {};
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'])
  process.on(signal, () => void stop().finally(() => process.exit()));

const broker = await startSharedBroker(resolve(target));
stop = broker.stop;
console.log(
  `The broker runs until Ctrl+C. In another terminal:\n  export HEADWATER_TEST_BROKER=${broker.file}`,
);
