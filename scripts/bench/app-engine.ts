// Electron's main process for the benchmark: it starts the engine as the app does, and makes one read as a page does.
import { app, MessageChannelMain, utilityProcess } from 'electron';
import type { ReadUpdate } from '../../shared/contract/messages.ts';
import type { EngineMessage } from '../../shared/rpc.ts';

const [engineFile = '', dataDir = '', query = ''] = process.argv.slice(-3);

async function measure() {
  const engine = utilityProcess.fork(engineFile, [dataDir]);
  const { port1, port2: port } = new MessageChannelMain();
  engine.postMessage('attach', [port1]);
  const ask = <Value>(message: object) =>
    new Promise<Value>((resolve, reject) => {
      port.on('message', function onMessage({ data }: { data: EngineMessage }) {
        if (data.type !== 'reply') return;
        port.off('message', onMessage);
        if (data.reply.ok) resolve(data.reply.value as Value);
        else reject(new Error(data.reply.problem.message));
      });
      port.postMessage({ id: 0, ...message });
    });
  port.start();
  await ask({ type: 'call', name: 'sync.run', input: {} });

  const startedAtMs = performance.now();
  port.postMessage({ type: 'open', stream: 1, name: 'messages.read', input: JSON.parse(query) });
  let found = 0;
  for (let next; !(next = await ask<IteratorResult<ReadUpdate>>({ type: 'pull', stream: 1 })).done;)
    found += next.value.messages.length;
  const seconds = (performance.now() - startedAtMs) / 1000;
  const metrics = app.getAppMetrics().find(({ pid }) => pid === engine.pid);
  engine.kill();
  return { seconds, found, peakBytes: metrics && metrics.memory.peakWorkingSetSize * 1024 };
}

app.disableHardwareAcceleration();
app
  .whenReady()
  .then(measure)
  .then(
    (result) => process.stdout.write(JSON.stringify(result), () => app.exit(0)),
    (error) => process.stderr.write(String(error), () => app.exit(1)),
  );
