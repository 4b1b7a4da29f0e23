// The connector config that archives one topic.
import type { ArchiveSettings } from '../../../../shared/policies/archive.ts';
import type { Config } from '../../connect/config.ts';

/** Connect passes on a key that it does not know. This one tells a teammate whose connector it is. */
export const POLICY_KEY = 'headwater.policy';
export const CONTROL_TOPIC_KEY = 'iceberg.control.topic';

const CONNECT = 'org.apache.kafka.connect';
const BYTES = `${CONNECT}.converters.ByteArrayConverter`;
const json = (hasSchema: boolean) => ({
  'value.converter': `${CONNECT}.json.JsonConverter`,
  'value.converter.schemas.enable': `${hasSchema}`,
});

const CONVERTERS: Record<ArchiveSettings['values'], Config> = {
  json: json(false),
  'json-with-schema': json(true),
  bytes: { 'value.converter': BYTES },
  worker: {},
};

type Template = (settings: ArchiveSettings, topic: string) => Config;

const iceberg: Template = (
  { bucket, prefix, region, s3Url, catalog, values, everySeconds, ...keys },
  topic,
) => ({
  'connector.class': 'org.apache.iceberg.connect.IcebergSinkConnector',
  'iceberg.tables': `${catalog?.namespace}.${topic.toLowerCase().replace(/\W/g, '_')}`,
  'iceberg.tables.auto-create-enabled': 'true',
  'iceberg.tables.evolve-schema-enabled': 'true',
  'iceberg.tables.schema-force-optional': 'true',
  [CONTROL_TOPIC_KEY]: 'control-iceberg',
  'iceberg.control.commit.interval-ms': `${everySeconds * 1000}`,
  'iceberg.catalog.type': catalog?.type,
  'iceberg.catalog.uri': catalog?.uri,
  'iceberg.catalog.warehouse': `s3://${bucket}/${prefix}`,
  'iceberg.catalog.io-impl': 'org.apache.iceberg.aws.s3.S3FileIO',
  'iceberg.catalog.client.region': region,
  'iceberg.catalog.s3.endpoint': s3Url,
  'iceberg.catalog.s3.path-style-access': s3Url && 'true',
  'iceberg.catalog.s3.access-key-id': keys.accessKeyId,
  'iceberg.catalog.s3.secret-access-key': keys.secretAccessKey,
  // A row needs a column.
  ...(values === 'bytes' && {
    transforms: 'row',
    'transforms.row.type': `${CONNECT}.transforms.HoistField$Value`,
    'transforms.row.field': 'value',
  }),
});

const awsKeys = ({ accessKeyId, secretAccessKey }: ArchiveSettings) => ({
  'aws.access.key.id': accessKeyId,
  'aws.secret.access.key': secretAccessKey,
});

const confluent: Template = (settings) => ({
  'connector.class': 'io.confluent.connect.s3.S3SinkConnector',
  'storage.class': 'io.confluent.connect.s3.storage.S3Storage',
  // Its format for bytes puts a newline between records, which binary values also hold.
  'format.class': `io.confluent.connect.s3.format.${settings.values === 'bytes' ? 'avro.AvroFormat' : 'json.JsonFormat'}`,
  's3.bucket.name': settings.bucket,
  's3.region': settings.region,
  'store.url': settings.s3Url,
  'topics.dir': settings.prefix,
  'flush.size': '100000',
  'rotate.schedule.interval.ms': `${settings.everySeconds * 1000}`,
  timezone: 'UTC',
  'behavior.on.null.values': 'ignore',
  ...awsKeys(settings),
});

const aiven: Template = (settings) => {
  const isBytes = settings.values === 'bytes';
  // Its CSV holds keys and values in Base64.
  const format = isBytes ? 'csv' : 'jsonl';
  return {
    'connector.class': 'io.aiven.kafka.connect.s3.AivenKafkaConnectS3SinkConnector',
    'key.converter': isBytes ? BYTES : `${CONNECT}.storage.StringConverter`,
    'aws.s3.bucket.name': settings.bucket,
    'aws.s3.region': settings.region,
    'aws.s3.endpoint': settings.s3Url,
    'file.name.template': `${settings.prefix}/{{topic}}/{{partition}}-{{start_offset:padding=true}}.${format}.gz`,
    'file.compression.type': 'gzip',
    'format.output.type': format,
    'format.output.fields': 'key,value,offset,timestamp',
    ...awsKeys(settings),
  };
};

export function archiveConfig(
  policy: string,
  settings: ArchiveSettings,
  topic: string,
): Record<string, string> {
  const config: Config = {
    'tasks.max': '1',
    // The worker's own converter might fail on a key that is not even stored.
    'key.converter': BYTES,
    'consumer.override.isolation.level': 'read_committed',
    ...CONVERTERS[settings.values],
    ...{ iceberg, confluent, aiven }[settings.template](settings, topic),
    ...settings.config,
    topics: topic,
    [POLICY_KEY]: policy,
  };
  return Object.fromEntries(
    Object.entries(config).filter((entry): entry is [string, string] => Boolean(entry[1])),
  );
}
