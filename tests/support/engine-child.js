// The built engine, run as the app runs it, for a test that sends it calls. See engine-process.ts.
import { openEngine } from '../../dist/main/engine.js';

let engine;
process.on('message', async ({ id, name, input }) => {
  if (!engine) {
    engine = openEngine({ dataDir: process.argv[2], background: true });
    engine.subscribe((event) => process.send({ event }));
  }
  process.send({ id, reply: await engine.call(name, input) });
});
process.on('disconnect', () => process.exit());
