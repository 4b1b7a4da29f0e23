// Kafka's topics as Flink tables of plain bytes, which no record can fail to be.
import type { JobScript, JobSpec } from '../../../shared/contract/flink.ts';
import type { Connection } from '../clusters/connections.ts';
import { tableOf } from './sql-text.ts';

const SHADED = 'org.apache.flink.kafka.shaded.org.apache.kafka.common';
const BYTES = ['record_key BYTES', 'record_value BYTES'];
const KEPT = [
  'headers MAP<STRING, BYTES> METADATA',
  "record_time TIMESTAMP_LTZ(3) METADATA FROM 'timestamp'",
];
const RAW = {
  'key.format': 'raw',
  'key.fields': 'record_key',
  'value.format': 'raw',
  'value.fields-include': 'EXCEPT_KEY',
};
/** Kafka's default is 1 MiB, whatever the topic takes. */
const MAX_REQUEST_BYTES = 32 * 2 ** 20;

/** A producer refuses the -1 of a record without a time. */
export const KEPT_TIME = 'CASE WHEN record_time >= TO_TIMESTAMP_LTZ(0, 3) THEN record_time END';

export interface Client extends Pick<JobScript, 'needs' | 'warnings'> {
  options: Record<string, string>;
}

/** Secrets are placeholders that Kafka's client fills from the environment, so neither the script nor Flink's UI has them. */
export function clientOf(
  {
    name,
    bootstrap,
    security: { sasl, tls, tunnel, addressMap },
  }: Pick<Connection, 'name' | 'bootstrap' | 'security'>,
  prefix: string,
  otherBootstrap?: string,
): Client {
  const client: Client = { options: { connector: 'kafka' }, needs: [], warnings: [] };
  const set = (property: string, value: string) => void (client.options[`properties.${property}`] = value);
  function fromEnvironment(property: string, suffix: string, holds: string): void {
    set('config.providers', 'env');
    set('config.providers.env.class', `${SHADED}.config.provider.EnvVarConfigProvider`);
    set(property, `\${env:${prefix}_${suffix}}`);
    client.needs.push({ variable: `${prefix}_${suffix}`, holds });
  }
  set('bootstrap.servers', otherBootstrap ?? bootstrap.join(','));
  if (sasl || tls) set('security.protocol', sasl ? `SASL_${tls ? 'SSL' : 'PLAINTEXT'}` : 'SSL');
  if (sasl) {
    const module = sasl.mechanism === 'PLAIN' ? 'plain.PlainLoginModule' : 'scram.ScramLoginModule';
    const example = `${SHADED}.security.${module} required username="…" password="…";`;
    set('sasl.mechanism', sasl.mechanism);
    fromEnvironment(
      'sasl.jaas.config',
      'JAAS',
      `the login to ${name}${'username' in sasl ? `: ${example}` : ', as JAAS'}`,
    );
    if (!('username' in sasl))
      client.warnings.push(
        `The ${sasl.mechanism} login is not translated. Add its callback handler to the script's tables.`,
      );
  }
  if (tls?.ca) {
    set('ssl.truststore.type', 'PEM');
    fromEnvironment('ssl.truststore.location', 'CA', `the path of a PEM file with the CA of ${name}`);
  }
  if (tls?.certificate) {
    set('ssl.keystore.type', 'PEM');
    fromEnvironment(
      'ssl.keystore.location',
      'KEYSTORE',
      'the path of a PEM file with a client certificate and its PKCS #8 key',
    );
  }
  if (tls && tls.verify !== 'full')
    client.warnings.push(`Flink checks the certificates of ${name} in full, which this connection does not.`);
  if ((tunnel || addressMap?.length) && !otherBootstrap)
    client.warnings.push(
      `This laptop reaches ${name} by a route that Flink lacks. Check the brokers' address.`,
    );
  return client;
}

export const sourceTable = (
  { options }: Client,
  topics: string[],
  group: string,
  from: JobSpec['from'],
): string =>
  tableOf(
    'source_records',
    [
      ...BYTES,
      ...KEPT,
      'topic STRING METADATA VIRTUAL',
      '`partition` INT METADATA VIRTUAL',
      '`offset` BIGINT METADATA VIRTUAL',
      'arrival AS PROCTIME()',
    ],
    {
      ...options,
      topic: topics.join(';'),
      'properties.group.id': group,
      'properties.isolation.level': 'read_committed',
      'properties.allow.auto.create.topics': 'false',
      'properties.auto.offset.reset': from,
      'scan.startup.mode': 'group-offsets',
      ...RAW,
    },
  );

const sinkOptions = ({ options }: Client, topic: string) => ({
  ...options,
  topic,
  'properties.acks': 'all',
  'properties.max.request.size': String(MAX_REQUEST_BYTES),
  'sink.delivery-guarantee': 'at-least-once',
  ...RAW,
});

export const targetTable = (client: Client, topic: string): string =>
  tableOf('target_records', [...BYTES, ...KEPT], sinkOptions(client, topic));

/** The governance topic's readers look at partition 0 alone. */
export const findingsTable = (client: Client, topic: string): string =>
  tableOf('findings', ['record_key STRING', 'event STRING'], {
    ...sinkOptions(client, topic),
    'sink.parallelism': '1',
    'sink.partitioner': 'fixed',
  });

/** The largest record that a job may write, given the target's own limit. It leaves room for the batch's header. */
export const maxBytesFor = (limit: number): number => Math.min(limit, MAX_REQUEST_BYTES) - 200;
