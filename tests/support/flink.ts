import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { delimiter, dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { QUICK_START_FLAGS, run } from '../../scripts/kafka/java.ts';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { until } from '../../scripts/kafka/until.ts';
import { EXE } from '../../scripts/setup/boot/paths.js';
import { ensureFlink } from '../../scripts/setup/flink.ts';

/** Compiles the functions in `source`, and one of the tests' programs, into a folder beside it. */
async function compile(source: string, program: string) {
  const { java, libs } = await ensureFlink();
  const [classes, jars] = [join(dirname(source), 'classes'), join(libs, '*')];
  await run(join(dirname(java), `javac${EXE}`), [
    ...QUICK_START_FLAGS.map((flag) => `-J${flag}`),
    ...['-proc:none', '-cp', jars, '-d', classes],
    ...[source, join(import.meta.dirname, 'java', `${program}.java`)],
  ]);
  return { java, classPath: classes + delimiter + jars };
}

/** Flink's functions with no cluster around them, in a small heap. Each of `plans` is by its function's name. */
export async function startFunctions(source: string, plans: Record<string, object>, env: NodeJS.ProcessEnv) {
  const { java, classPath } = await compile(source, 'FlinkFunctions');
  const args = Object.entries(plans).flatMap(([name, plan]) => [name, JSON.stringify(plan)]);
  const child = spawn(java, [...QUICK_START_FLAGS, '-Xmx128m', '-cp', classPath, 'FlinkFunctions', ...args], {
    env: { ...process.env, ...env },
  });
  let errors = '';
  child.stderr.on('data', (text) => (errors += text));
  const ended = once(child, 'close');
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();

  async function call(name: string, value: Buffer) {
    child.stdin.write(`${name} ${value.toString('base64')}\n`);
    const { value: line, done } = await answers.next();
    if (done) throw new Error(`Java ended.\n${await ended.then(() => errors.slice(-4000))}`);
    const [outcome, cpuMs, base64 = ''] = line.split(' ');
    return { outcome, cpuMs: Number(cpuMs), text: Buffer.from(base64, 'base64').toString() };
  }
  return { call, stop: async () => void (child.kill('SIGKILL'), await ended) };
}

/** Real Flink with its SQL Gateway, and with the functions compiled from `source` beside it. End with `stop`. */
export async function startFlink(source: string, env: NodeJS.ProcessEnv) {
  const { java, classPath } = await compile(source, 'FlinkServer');
  const ports = await freePorts('rest', 'gateway');
  const flags = [...QUICK_START_FLAGS, '-Xmx1g', `-Djava.io.tmpdir=${dirname(source)}`, '-cp', classPath];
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
