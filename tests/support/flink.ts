import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import { QUICK_START_FLAGS, run } from '../../scripts/kafka/java.ts';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { until } from '../../scripts/kafka/until.ts';
import { EXE } from '../../scripts/setup/boot/paths.js';
import { ensureFlink } from '../../scripts/setup/flink.ts';

const SERVER = join(import.meta.dirname, 'java', 'FlinkServer.java');

/** Real Flink with its SQL Gateway, and with the functions compiled from `source` beside it. End with `stop`. */
export async function startFlink(source: string, env: NodeJS.ProcessEnv) {
  const { java, libs } = await ensureFlink();
  const [folder, jars] = [dirname(source), join(libs, '*')];
  const classes = join(folder, 'classes');
  const quickly = QUICK_START_FLAGS.map((flag) => `-J${flag}`);
  await run(join(dirname(java), `javac${EXE}`), [
    ...quickly,
    '-proc:none',
    '-cp',
    jars,
    '-d',
    classes,
    source,
    SERVER,
  ]);

  const ports = await freePorts('rest', 'gateway');
  const flags = [
    ...QUICK_START_FLAGS,
    '-Xmx1g',
    `-Djava.io.tmpdir=${folder}`,
    '-cp',
    classes + delimiter + jars,
  ];
  const child = spawn(java, [...flags, 'FlinkServer', `${ports.rest}`, `${ports.gateway}`], {
    env: { ...process.env, ...env },
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text));
  const ended = once(child, 'exit');
  const stop = async () => void (child.kill('SIGKILL'), await ended);

  const [rest, gateway] = [`http://${LOOPBACK}:${ports.rest}`, `http://${LOOPBACK}:${ports.gateway}`];
  const isSettled = async () =>
    output.includes('Exception in thread') || (await fetch(`${gateway}/v1/info`)).ok;
  const isUp = await until('Flink', isSettled, { timeoutMs: 180_000, intervalMs: 250 }).then(
    () => !output.includes('Exception in thread'),
    () => false,
  );
  if (!isUp)
    await stop().then(() => Promise.reject(new Error(`Flink did not start.\n${output.slice(-4000)}`)));
  const get = async (path: string): Promise<any> => (await fetch(rest + path)).json();
  return { rest, gateway, get, stop };
}
