// Measures scans beside their baselines, on a broker of its own. docs/benchmark.md has the method.
import { rmSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { CLI } from './contenders.ts';
import { PARTITIONS, writeOrders } from './orders.ts';
import { CODECS, measureScans, TENFOLD } from './scan.ts';
import { inScratch } from '../demo/scratch.ts';
import { startCluster } from '../kafka/cluster.ts';
import { kafkaTool, run } from '../kafka/java.ts';
import { freePorts, LOOPBACK } from '../kafka/ports.ts';
import { say, SetupError } from '../setup/boot/error.js';
import { findOnPath } from '../setup/boot/paths.js';
import { ensureBuild } from '../setup/build.ts';
import { ensureDisplay } from '../setup/display.ts';
import { ensureElectron } from '../setup/electron.ts';
import { ensureKcat } from '../setup/kcat.ts';
import { ensureSystemPackages } from '../setup/system-packages.ts';

const rounds = Number(
  parseArgs({ allowPositionals: true, options: { rounds: { type: 'string', default: '5' } } }).values.rounds,
);
if (!Number.isInteger(rounds) || rounds < 1)
  throw new SetupError('--rounds takes a whole number, 1 or more.', 'Try --rounds 3.');

await ensureBuild(['main']);
const kcat = await ensureKcat();
await ensureSystemPackages({
  what: 'jq',
  debianPackages: ['jq'],
  isPresent: () => findOnPath('jq').length > 0,
  remedy: 'Put jq on the PATH.',
});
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
  const { client, controller } = await freePorts('client', 'controller');
  const cluster = await startCluster({
    dir,
    nodes: [
      {
        id: 1,
        controllerPort: controller,
        listeners: [{ name: 'PLAINTEXT', protocol: 'PLAINTEXT', port: client }],
      },
    ],
    authorizer: false,
    properties: { 'log.index.size.max.bytes': 10 * 1024 * 1024 },
  });
  // Ctrl+C would otherwise leave gigabytes behind.
  const abandon = async () => {
    await cluster.kill();
    rmSync(dir, { recursive: true, force: true });
    process.exit(130);
  };
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void abandon());
  const display = await ensureDisplay();
  try {
    const bootstrap = `${LOOPBACK}:${client}`;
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
    await cluster.kill();
  }
});
