// Measures scans beside their baselines, on a broker of its own. docs/performance.md has the method.
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { CLI } from './contenders.ts';
import { PARTITIONS, writeOrders } from './orders.ts';
import { CODECS, measureScans, TENFOLD } from './scan.ts';
import { chosenRounds, startBenchBroker } from './setting.ts';
import { inScratch } from '../demo/scratch.ts';
import { kafkaTool, run } from '../kafka/java.ts';
import { say } from '../setup/boot/error.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { ensureJq } from '../setup/jq.ts';
import { ensureKcat } from '../setup/kcat.ts';

const rounds = chosenRounds();
await ensureBuild(['main', 'engine']);
const kcat = await ensureKcat();
await ensureJq();
const electron = await ensureElectron();

async function fillTopics(bootstrap: string, file: string): Promise<void> {
  await writeOrders(file);
  for (const [topic, codec, copies] of [
    ...CODECS.map((each) => [each, each, 1] as const),
    [TENFOLD, 'lz4', 10] as const,
  ]) {
    say(`Writing the topic ${topic}…`);
    await kafkaTool('org.apache.kafka.tools.TopicCommand', [
      '--bootstrap-server',
      bootstrap,
      '--create',
      '--topic',
      topic,
      '--partitions',
      String(PARTITIONS),
    ]);
    for (let copy = 0; copy < copies; copy++)
      await run(
        kcat,
        ['-P', '-b', bootstrap, '-t', topic, '-z', codec, '-K', '\t', '-X', 'linger.ms=100', '-l', file],
        { timeoutMs: 900_000 },
      );
  }
}

await inScratch(async (dir) => {
  const { bootstrap, kill } = await startBenchBroker(dir);
  const display = await ensureDisplay();
  try {
    const dataDir = join(dir, 'headwater');
    await fillTopics(bootstrap, join(dir, 'orders.tsv'));
    await run(process.execPath, [
      CLI,
      '--data-dir',
      dataDir,
      'cluster',
      'add',
      'bench',
      '--bootstrap',
      bootstrap,
    ]);
    const bench = { bootstrap, logDir: join(dir, 'node-1', 'data'), dataDir, kcat, electron, display };
    const tables = await measureScans(bench, rounds);
    const machine = `${availableParallelism()} cores (${cpus()[0]?.model}), Node ${process.versions.node}, Electron ${electron.version}`;
    process.stdout.write(`${machine}, ${rounds} rounds\n\n${tables}`);
  } finally {
    await display.stop();
    await kill();
  }
});
