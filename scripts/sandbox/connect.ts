import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { aclEntries } from '../kafka/acl.ts';
import { jaasConfig } from '../kafka/config.ts';
import { LOOPBACK } from '../kafka/ports.ts';
import { until } from '../kafka/until.ts';
import { launchConnect } from '../servers/connect.ts';
import { jsonApi, type LaunchOptions } from '../servers/launch.ts';
import { psql } from '../servers/postgres.ts';
import { S3_REGION } from '../servers/s3.ts';
import { ensureDebezium, ensureIceberg } from '../setup/connect-plugins.ts';
import { kafkaAs } from './runtime/clients.ts';
import { bootstrapOf, extrasOf, loginOf, type Extra, type Settings } from './settings.ts';
import {
  archiveRights,
  connectorsTo,
  CONTROL_TOPIC,
  TICKETS_TOPIC,
  WORKER_USER,
  workerRights,
} from './shop/connectors.ts';
import { BUCKET, httpUrl, portOf, postgresLogin, s3Login } from './stores.ts';

type State = { state: string; trace?: string };
type Status = { connector: State; tasks: State[] };

/** The plugins that have a server to talk to. */
export async function ensurePlugins(extras: readonly Extra[]): Promise<string[]> {
  return [
    ...(extras.includes('postgres') ? [await ensureDebezium('postgres'), await ensureDebezium('jdbc')] : []),
    ...(extras.includes('s3') ? [await ensureIceberg()] : []),
  ];
}

async function prepareKafka(settings: Settings) {
  const { postgres, s3 } = settings.extras ?? {};
  const admin = kafkaAs(settings, { user: 'admin', clientId: 'sandbox-setup' }).admin();
  await admin.connect();
  try {
    await admin.createAcls({ acl: aclEntries(WORKER_USER, [...workerRights, ...(s3 ? archiveRights : [])]) });
    const existing = await admin.listTopics();
    const topics = [...(postgres ? [TICKETS_TOPIC] : []), ...(s3 ? [CONTROL_TOPIC] : [])]
      .filter((topic) => !existing.includes(topic))
      .map((topic) => ({ topic, numPartitions: 1 }));
    if (topics.length > 0) await admin.createTopics({ topics, waitForLeaders: false, timeout: 30_000 });
  } finally {
    await admin.disconnect();
  }
}

/** Whatever a connector is told, the developer's own AWS login and the instance metadata are out of its reach. */
function workerEnv(dir: string, settings: Settings): NodeJS.ProcessEnv {
  const { accessKeyId, secretAccessKey } = s3Login(settings);
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(AWS|SHOP)_/.test(name))),
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: join(dir, 'none'),
    AWS_SHARED_CREDENTIALS_FILE: join(dir, 'none'),
    AWS_REGION: S3_REGION,
    SHOP_S3_KEY_ID: accessKeyId,
    SHOP_S3_SECRET: secretAccessKey,
    SHOP_CRM_SINK_PASSWORD: postgresLogin(settings, 'crm_sink').password,
    SHOP_DEBEZIUM_PASSWORD: postgresLogin(settings, 'debezium').password,
    SHOP_LAKE_PASSWORD: postgresLogin(settings, 'lake').password,
  };
}

export async function startWorker(dir: string, settings: Settings, options: LaunchOptions): Promise<void> {
  await prepareKafka(settings);
  const login = ['', 'producer.', 'consumer.', 'admin.'].flatMap((client) => [
    [`${client}security.protocol`, 'SASL_PLAINTEXT'],
    [`${client}sasl.mechanism`, 'PLAIN'],
    [`${client}sasl.jaas.config`, jaasConfig('plain', loginOf(settings, WORKER_USER))],
  ]);
  const plugins = await ensurePlugins(extrasOf(settings));
  const properties = {
    ...Object.fromEntries(login),
    ...(plugins.length > 0 && { 'plugin.path': plugins.join(',') }),
    'group.id': 'connect-workers',
    'config.providers': 'env',
    'config.providers.env.class': 'org.apache.kafka.common.config.provider.EnvVarConfigProvider',
    'config.providers.env.param.allowlist.pattern': 'SHOP_.*',
    'offset.flush.interval.ms': 5000,
    // There is one worker, so there is no other to wait for.
    'scheduled.rebalance.max.delay.ms': 0,
  };
  const port = portOf(settings, 'connect');
  await launchConnect(
    { dir, port, bootstrap: bootstrapOf(settings), properties, env: workerEnv(dir, settings) },
    options,
  );
}

/** Returns once records have gone both ways. With no PostgreSQL, the shop has no connectors. */
export async function startConnectors(settings: Settings): Promise<void> {
  const ask = jsonApi('Connect', httpUrl(settings, 'connect'));
  const connectors = Object.entries(connectorsTo(portOf(settings, 'postgres')));
  const existing = await ask<string[]>('GET', '/connectors');
  if (!settings.extras?.postgres) {
    for (const [name] of connectors) if (existing.includes(name)) await ask('DELETE', `/connectors/${name}`);
    return;
  }
  for (const [name, config] of connectors) {
    await until(`Connect to accept ${name}`, () => ask('PUT', `/connectors/${name}/config`, config), {
      intervalMs: 500,
    });
    if (existing.includes(name))
      await ask('POST', `/connectors/${name}/restart?includeTasks=true&onlyFailed=true`);
  }
  async function firstFailure() {
    const all = await ask<Record<string, { status: Status }>>('GET', '/connectors?expand=status');
    const parts = connectors
      .flatMap(([name]) => all[name]?.status ?? [])
      .flatMap(({ connector, tasks }) => [connector, ...tasks]);
    return parts.find(({ state }) => state === 'FAILED')?.trace?.replace(/\n\s.*/g, '');
  }
  async function haveMovedRecords() {
    for (const [name] of connectors) {
      const used = await ask<Record<string, { topics: string[] }>>('GET', `/connectors/${name}/topics`);
      if (!used[name]?.topics.length) return false;
    }
    return (await psql(postgresLogin(settings), 'SELECT 1 FROM crm.contacts LIMIT 1')).length > 0;
  }
  const outcome = await until(
    'the connectors to move records',
    async () => (await firstFailure()) ?? haveMovedRecords(),
    {
      timeoutMs: 180_000,
      intervalMs: 300,
    },
  );
  if (outcome !== true) throw new Error(`A connector failed.\n${outcome}`);
}

export const ARCHIVE_POLICY_FILE = 'archive-policy.yaml';

/** An Archive policy that works with this sandbox's servers. */
export function writeArchivePolicy(dir: string, settings: Settings): void {
  const sink = {
    template: 'iceberg',
    bucket: BUCKET,
    s3Url: httpUrl(settings, 's3'),
    accessKeyId: '${env:SHOP_S3_KEY_ID}',
    secretAccessKey: '${env:SHOP_S3_SECRET}',
    everySeconds: 10,
    catalog: { type: 'jdbc', uri: `jdbc:postgresql://${LOOPBACK}:${portOf(settings, 'postgres')}/lake` },
    config: {
      'iceberg.catalog.jdbc.user': 'lake',
      'iceberg.catalog.jdbc.password': '${env:SHOP_LAKE_PASSWORD}',
      // At so short an interval, a task may report its files before the sink's coordinator has begun to listen.
      'iceberg.kafka.auto.offset.reset': 'earliest',
    },
  };
  writeFileSync(
    join(dir, ARCHIVE_POLICY_FILE),
    stringify({ name: 'archive', when: { tag: 'archive' }, do: 'archive', with: sink }),
  );
}
