import { rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { startCluster } from '../kafka/cluster.ts';
import type { ClusterOptions } from '../kafka/config.ts';
import { freePorts, LOOPBACK } from '../kafka/ports.ts';
import { SetupError } from '../setup/boot/error.js';

export function chosenRounds(): number {
  const { values } = parseArgs({
    // Each benchmark has flags of its own.
    strict: false,
    options: { rounds: { type: 'string', default: '5' } },
  });
  const rounds = Number(values.rounds);
  if (!Number.isInteger(rounds) || rounds < 1)
    throw new SetupError('--rounds takes a whole number, 1 or more.', 'Try --rounds 3.');
  return rounds;
}

/** One plaintext broker in a scratch folder. */
export async function startBenchBroker(dir: string, options: Partial<ClusterOptions> = {}) {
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
    ...options,
  });
  // Ctrl+C would otherwise leave gigabytes behind.
  const abandon = async () => {
    await cluster.kill();
    rmSync(dir, { recursive: true, force: true });
    process.exit(130);
  };
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void abandon());
  return { bootstrap: `${LOOPBACK}:${client}`, kill: () => cluster.kill() };
}
