import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { run, runJava } from '../kafka/java.ts';
import { ROOT } from '../setup/boot/paths.js';
import type { Display } from '../setup/display.ts';
import type { Electron } from '../setup/electron.ts';
import { ensureKafka } from '../setup/kafka.ts';
import { RECORDS } from './orders.ts';

export interface Bench {
  bootstrap: string;
  /** The broker's folder of partitions. */
  logDir: string;
  dataDir: string;
  kcat: string;
  electron: Electron;
  display: Display;
}

export interface Measured {
  seconds: number;
  /** The matches printed, by those that search. */
  found?: number;
  peakBytes?: number;
}

export type Condition = { contains: string } | { where: string };

export const CLI = join(ROOT, 'dist', 'main', 'cli.js');
const LONG = { timeoutMs: 900_000 };
const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const countLines = (text: string) => text.split('\n').length - 1;

async function timed(program: string, args: string[]) {
  const startedAtMs = performance.now();
  const result = await run(program, args, LONG);
  return { ...result, seconds: (performance.now() - startedAtMs) / 1000 };
}

export async function headwaterCli({ dataDir }: Bench, args: string[]): Promise<Measured> {
  const command = ['--import', REPORT_MEMORY, CLI, '--data-dir', dataDir, '--json', ...args];
  const { seconds, stdout, stderr } = await timed(process.execPath, command);
  return { seconds, found: countLines(stdout), peakBytes: Number(stderr.trim().split('\n').at(-1)) * 1024 };
}

export async function headwaterApp(
  { electron, display, dataDir }: Bench,
  topic: string,
  condition: Condition,
): Promise<Measured> {
  const query = JSON.stringify({ topic, start: { kind: 'earliest' }, ...condition });
  const engine = join(ROOT, 'dist', 'engine', 'start.js');
  const args = [
    ...electron.args,
    `--user-data-dir=${join(dataDir, 'chromium')}`,
    join(import.meta.dirname, 'app-engine.ts'),
    engine,
    dataDir,
    query,
  ];
  return JSON.parse(
    (await run(electron.executablePath, args, { ...LONG, env: display.env })).stdout,
  ) as Measured;
}

/** The benchmark tries each of these on each topic, and keeps the fastest. */
export const KCAT_FETCH_BYTES = [256 * 1024, 1024 * 1024, 2 * 1024 * 1024, 8 * 1024 * 1024];

/** With its default queue, librdkafka stops fetching for a second whenever the queue is full. */
export async function kcatInto(
  { kcat, bootstrap }: Bench,
  topic: string,
  fetchBytes: number,
  filter: string[],
): Promise<Measured> {
  const settings = [
    'queued.min.messages=10000000',
    'queued.max.messages.kbytes=2097151',
    'fetch.wait.max.ms=10',
    'socket.receive.buffer.bytes=4194304',
    `fetch.message.max.bytes=${fetchBytes}`,
  ];
  const script = `"$1" -C -e -q -b "$2" -t "$3" -X ${settings.join(' -X ')} | LC_ALL=C "\${@:4}"`;
  const { seconds, stdout } = await timed('bash', [
    '-o',
    'pipefail',
    '-c',
    script,
    'bash',
    kcat,
    bootstrap,
    topic,
    ...filter,
  ]);
  return { seconds, found: countLines(stdout) };
}

/** It reads every record and searches none. */
export async function javaConsumer({ bootstrap }: Bench, topic: string): Promise<Measured> {
  const { java, classPath } = await ensureKafka();
  const tool = 'org.apache.kafka.tools.ConsumerPerformance';
  const args = ['--bootstrap-server', bootstrap, '--topic', topic, '--num-records', String(RECORDS)];
  const { seconds, stdout } = await timed(java, ['-cp', classPath, tool, ...args]);
  if (!stdout.includes(`, ${RECORDS}, `))
    throw new Error(`Kafka's consumer did not read every record:\n${stdout}`);
  return { seconds };
}

export async function socketCopy({ logDir }: Bench, topic: string): Promise<Measured> {
  const segments = readdirSync(logDir, { recursive: true, encoding: 'utf8' })
    .filter((path) => new RegExp(`^${topic}-\\d+/.*\\.log$`).test(path))
    .map((path) => join(logDir, path));
  return {
    seconds: Number((await runJava(join(import.meta.dirname, 'SocketCopy.java'), segments, LONG)).stdout),
  };
}
