import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { formatProperties, type Properties } from '../kafka/config.ts';
import { QUICK_START_FLAGS, TOOL_LOGGING } from '../kafka/java.ts';
import { LOOPBACK } from '../kafka/ports.ts';
import { ensureKafka } from '../setup/kafka.ts';
import { launch, type LaunchOptions } from './launch.ts';

interface Worker {
  dir: string;
  port: number;
  bootstrap: string;
  /** More of the class path. */
  libraries?: string[];
  properties?: Properties;
  env?: NodeJS.ProcessEnv;
}

/** Starts a distributed Connect worker on loopback. Unless a connector says otherwise, values are JSON with no schema. */
export async function launchConnect(
  { dir, port, bootstrap, libraries = [], properties, env }: Worker,
  options?: LaunchOptions,
) {
  const { java, classPath } = await ensureKafka();
  const url = `http://${LOOPBACK}:${port}`;
  const storage = ['config', 'offset', 'status'].flatMap((kind) => [
    [`${kind}.storage.topic`, `_connect-${kind}`],
    [`${kind}.storage.replication.factor`, 1],
    ...(kind === 'config' ? [] : [[`${kind}.storage.partitions`, 1]]),
  ]);
  const config = join(dir, 'worker.properties');
  mkdirSync(dir, { recursive: true });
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
      ...properties,
    }),
    { mode: 0o600 },
  );
  const path = [classPath, ...libraries].join(delimiter);
  const main = 'org.apache.kafka.connect.cli.ConnectDistributed';
  return launch(
    {
      what: 'Connect',
      command: java,
      // The Iceberg sink finds the file on this command line, split at spaces. Its full path only marks the process.
      args: [...QUICK_START_FLAGS, '-Xmx512m', TOOL_LOGGING, '-cp', path, main, basename(config), config],
      cwd: dir,
      env,
      logFile: join(dir, 'worker.log'),
      isReady: async () => (await fetch(`${url}/health`)).ok,
    },
    options,
  );
}
