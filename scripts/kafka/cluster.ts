import { spawn, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { ensureKafka } from '../setup/kafka.ts';
import { formatProperties, nodeProperties, type ClusterOptions, type NodeLayout } from './config.ts';
import { kafkaTool, QUICK_START_FLAGS } from './java.ts';

const START_TIMEOUT_MS = 170_000;
const STOP_TIMEOUT_MS = 20_000;

const attached = new Set<ChildProcess>();
process.on('exit', () => attached.forEach((child) => child.kill('SIGKILL')));

const hasEnded = (child: ChildProcess) => child.exitCode !== null || child.signalCode !== null;

/** One Kafka process with its own folder. It can be stopped or killed, and started again on the same data. */
export class KafkaNode {
  readonly id: number;
  readonly dir: string;
  readonly configFile: string;
  readonly #dataDir: string;
  readonly #cluster: ClusterOptions;
  #child: ChildProcess | undefined;

  constructor(cluster: ClusterOptions, layout: NodeLayout) {
    this.id = layout.id;
    this.dir = resolve(cluster.dir, `node-${layout.id}`);
    this.configFile = join(this.dir, 'server.properties');
    this.#dataDir = join(this.dir, 'data');
    this.#cluster = cluster;
    mkdirSync(this.dir, { recursive: true });
    const properties = nodeProperties(cluster, layout, this.#dataDir);
    writeFileSync(this.configFile, formatProperties(properties), { mode: 0o600 });
  }

  /** The id of the cluster that this node's data belongs to, if it has any data. */
  storedClusterId(): string | undefined {
    const file = join(this.#dataDir, 'meta.properties');
    return existsSync(file) ? /^cluster\.id=(\S+)/m.exec(readFileSync(file, 'utf8'))?.[1] : undefined;
  }

  async format(clusterId: string): Promise<void> {
    if (this.storedClusterId()) return;
    const scram = Object.entries(this.#cluster.scramUsers ?? {}).flatMap(([name, password]) =>
      [256, 512].map((bits) => `--add-scram=SCRAM-SHA-${bits}=[name=${name},password=${password}]`),
    );
    await kafkaTool('kafka.tools.StorageTool', ['format', '-t', clusterId, '-c', this.configFile, ...scram], {
      version: this.#cluster.version,
    });
  }

  /** Resolves once the broker serves clients. `onSpawn` hears the process id long before that. */
  async start(onSpawn?: (pid: number) => void): Promise<void> {
    if (this.#child && !hasEnded(this.#child)) return;
    const outputFile = join(this.dir, 'output.log');
    const child = await this.#spawn(outputFile);
    if (child.pid !== undefined) onSpawn?.(child.pid);

    const deadline = Date.now() + START_TIMEOUT_MS;
    for (;;) {
      const output = readFileSync(outputFile, 'utf8');
      if (output.includes('Kafka Server started')) return;
      if (hasEnded(child) || Date.now() > deadline) {
        await this.kill();
        const causes = output.split('\n').filter((line) => line && !/^\s/.test(line));
        throw new Error(`Kafka did not start; its logs are in ${this.dir}.\n${causes.slice(-6).join('\n')}`);
      }
      await sleep(50);
    }
  }

  /** A controlled shutdown. A node that has lost its quorum cannot finish one, and is killed instead. */
  async stop(): Promise<void> {
    const timer = setTimeout(() => void this.kill(), STOP_TIMEOUT_MS);
    await this.#end('SIGTERM');
    clearTimeout(timer);
  }

  /** A crash: the broker gets no chance to say goodbye. */
  kill(): Promise<void> {
    return this.#end('SIGKILL');
  }

  async #spawn(outputFile: string): Promise<ChildProcess> {
    const { java, classPath } = await ensureKafka(this.#cluster.version);
    const { heapMb = 512, detached = false, javaFlags = [], plugins } = this.#cluster;
    const args = [
      ...QUICK_START_FLAGS,
      ...javaFlags,
      '-Xms128m',
      `-Xmx${heapMb}m`,
      '-Djava.awt.headless=true',
      `-Dkafka.logs.dir=${this.dir}`,
      this.#cluster.version?.startsWith('3.')
        ? `-Dlog4j.configuration=${pathToFileURL(join(import.meta.dirname, 'kafka3-log4j.properties')).href}`
        : `-Dlog4j2.configurationFile=${join(import.meta.dirname, 'broker-log4j2.properties')}`,
      ...['-cp', plugins ? classPath + delimiter + plugins : classPath, 'kafka.Kafka', this.configFile],
    ];
    const output = openSync(outputFile, 'w');
    const child = spawn(java, args, { stdio: ['ignore', output, output], detached, windowsHide: true });
    closeSync(output);
    await once(child, 'spawn');
    if (detached) child.unref();
    else attached.add(child.once('exit', () => attached.delete(child)));
    return (this.#child = child);
  }

  async #end(signal: NodeJS.Signals): Promise<void> {
    const child = this.#child;
    if (!child || hasEnded(child)) return;
    child.ref();
    child.kill(signal);
    await once(child, 'exit');
  }
}

export interface KafkaCluster {
  clusterId: string;
  nodes: KafkaNode[];
  /** Starts every node that is not running. */
  start(): Promise<void>;
  stop(): Promise<void>;
  kill(): Promise<void>;
}

/** Kafka's tools would take an id that starts with a dash for an option. */
const newClusterId = () => randomBytes(16).toString('base64url').replace(/^-/, 'H');

/** Starts a real KRaft cluster on loopback, formatting its data the first time. */
export async function startCluster(
  options: ClusterOptions,
  onSpawn?: (pid: number, node: KafkaNode) => void,
): Promise<KafkaCluster> {
  const nodes = options.nodes.map((layout) => new KafkaNode(options, layout));
  const onEach = async (action: (node: KafkaNode) => Promise<void>) => {
    await Promise.all(nodes.map(action));
  };
  const cluster: KafkaCluster = {
    clusterId: nodes[0]?.storedClusterId() ?? newClusterId(),
    nodes,
    start: () => onEach((node) => node.start((pid) => onSpawn?.(pid, node))),
    stop: () => onEach((node) => node.stop()),
    kill: () => onEach((node) => node.kill()),
  };
  await onEach((node) => node.format(cluster.clusterId));
  try {
    await cluster.start();
  } catch (error) {
    await cluster.kill();
    throw error;
  }
  return cluster;
}
