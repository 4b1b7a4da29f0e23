import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { formatProperties } from '../../scripts/kafka/config.ts';
import { QUICK_START_FLAGS, run, TOOL_LOGGING } from '../../scripts/kafka/java.ts';
import { freePorts } from '../../scripts/kafka/ports.ts';
import { ensureArtifact, ensureKafka } from '../../scripts/setup/kafka.ts';
import { until } from '../../scripts/kafka/until.ts';

/** A real, distributed Connect worker with the file and MirrorMaker connectors. End with `stop`. */
export async function startConnect(bootstrap: string) {
  const dir = mkdtempSync(join(tmpdir(), 'headwater-connect-'));
  const url = `http://127.0.0.1:${(await freePorts('rest')).rest}`;
  const { java, classPath } = await ensureKafka();
  const libraries = [classPath];
  for (const artifact of ['connect-file', 'connect-mirror'])
    libraries.push(join(await ensureArtifact(artifact, 'org.apache.kafka', artifact), '*'));
  const storage = ['config', 'offset', 'status'].flatMap((kind) => [
    [`${kind}.storage.topic`, `_connect-${kind}`],
    [`${kind}.storage.replication.factor`, 1],
    ...(kind === 'config' ? [] : [[`${kind}.storage.partitions`, 1]]),
  ]);
  const config = join(dir, 'worker.properties');
  writeFileSync(
    config,
    formatProperties({
      'bootstrap.servers': bootstrap,
      'group.id': 'workers',
      listeners: url,
      'plugin.discovery': 'service_load',
      'key.converter': 'org.apache.kafka.connect.storage.StringConverter',
      'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
      'value.converter.schemas.enable': false,
      ...Object.fromEntries(storage),
    }),
  );
  const stopping = new AbortController();
  const main = 'org.apache.kafka.connect.cli.ConnectDistributed';
  const args = [
    ...QUICK_START_FLAGS,
    '-Xmx512m',
    TOOL_LOGGING,
    '-cp',
    libraries.join(delimiter),
    main,
    config,
  ];
  const ended = run(java, args, { signal: stopping.signal, timeoutMs: 900_000 });
  const isUp = () =>
    fetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  await Promise.race([ended, until('Connect', isUp, { timeoutMs: 120_000, intervalMs: 500 })]);

  async function ask(method: string, path: string, body?: object): Promise<any> {
    const response = await fetch(url + path, {
      method,
      headers: { 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`Connect answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  return {
    url,
    dir,
    ask,
    create: (name: string, settings: Record<string, string>) =>
      ask('PUT', `/connectors/${name}/config`, settings),
    async stop() {
      stopping.abort();
      await ended;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
