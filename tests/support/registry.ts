import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { QUICK_START_FLAGS } from '../../scripts/kafka/java.ts';
import { freePorts, LOOPBACK } from '../../scripts/kafka/ports.ts';
import { until } from '../../scripts/kafka/until.ts';
import { ensureRegistry } from '../../scripts/setup/registry.ts';

export interface NewSchema {
  /** Text, or an object to be written as JSON. */
  schema: string | object;
  schemaType?: 'AVRO' | 'PROTOBUF' | 'JSON';
  references?: { name: string; subject: string; version: number }[];
}

async function launch(port: number) {
  const { java, jar } = await ensureRegistry();
  const settings = [
    `quarkus.http.host=${LOOPBACK}`,
    `quarkus.http.port=${port}`,
    // It cannot be switched off in a built server, and would take port 9000 on every address.
    `quarkus.management.host=${LOOPBACK}`,
    `quarkus.management.port=${(await freePorts('management')).management}`,
    'quarkus.log.level=WARN',
  ].map((setting) => `-D${setting}`);
  const child = spawn(java, [...QUICK_START_FLAGS, '-Xmx512m', ...settings, '-jar', jar]);
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (text) => (output = `${output}${text}`.slice(-4000)));
  const kill = () => void child.kill('SIGKILL');
  process.once('exit', kill);
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;

  async function stop() {
    process.off('exit', kill);
    if (hasEnded()) return;
    kill();
    await once(child, 'exit');
  }
  const url = `http://${LOOPBACK}:${port}/apis/ccompat/v7`;
  const isSettled = async () => hasEnded() || (await fetch(`${url}/subjects`)).ok;
  await until('the registry', isSettled, { timeoutMs: 180_000, intervalMs: 250 }).catch(stop);
  if (hasEnded()) throw new Error(`The registry did not start.\n${output}`);
  return { url, stop };
}

/**
 * A real, empty Apicurio Registry on loopback, or the one whose Confluent API is at `HEADWATER_TEST_REGISTRY`.
 * Since that one is shared, give subjects unique names. End with `stop`.
 */
export async function startRegistry(port?: number) {
  const running = process.env.HEADWATER_TEST_REGISTRY;
  const { url, stop } = running
    ? { url: running, stop: async () => {} }
    : await launch(port ?? (await freePorts('http')).http);

  async function request<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const response = await fetch(url + path, {
      method,
      headers: { 'content-type': 'application/vnd.schemaregistry.v1+json' },
      body: body && JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${await response.text()}`);
    return (await response.json()) as Answer;
  }

  /** Adds a version to the subject, and returns its schema's id. */
  async function register(subject: string, { schema, ...rest }: NewSchema): Promise<number> {
    const body = { ...rest, schema: typeof schema === 'string' ? schema : JSON.stringify(schema) };
    const path = `/subjects/${encodeURIComponent(subject)}/versions`;
    return (await request<{ id: number }>('POST', path, body)).id;
  }
  return { url, stop, request, register };
}

export type TestRegistry = Awaited<ReturnType<typeof startRegistry>>;
