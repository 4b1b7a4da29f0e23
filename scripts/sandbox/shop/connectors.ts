// What Kafka Connect does for the shop. A password is a reference that the worker fills in from its environment.
import type { Right } from '../../kafka/acl.ts';
import { LOOPBACK } from '../../kafka/ports.ts';

export const WORKER_USER = 'connect-worker';
export const TICKETS_TOPIC = 'cdc.support.tickets';
/** The Iceberg sink's tasks talk through it. */
export const CONTROL_TOPIC = 'control-iceberg';
const TRANSFORMS = 'org.apache.kafka.connect.transforms';

export const workerRights: Right[] = [
  { topic: '_connect-*', operations: ['CREATE', 'READ', 'WRITE', 'DESCRIBE_CONFIGS'] },
  { group: 'connect-*', operations: ['READ'] },
  { topic: 'customers.profiles', operations: ['READ'] },
  { topic: 'cdc.*', operations: ['WRITE'] },
];

/** What it takes to archive any topic with Iceberg. */
export const archiveRights: Right[] = [
  { topic: '*', operations: ['READ'] },
  { topic: CONTROL_TOPIC, operations: ['WRITE'] },
  { group: 'cg-control-*', operations: ['READ'] },
  { transactionalId: '*', operations: ['WRITE'] },
];

const texts = (...names: string[]) => names.map((field) => ({ field, type: 'string', optional: true }));
/** The JDBC sink needs a schema, and the topic holds plain JSON. */
const PROFILE_SCHEMA = {
  type: 'struct',
  optional: true,
  fields: [
    ...texts('id', 'name', 'email', 'phone', 'dateOfBirth', 'tier', 'updatedAt'),
    {
      field: 'address',
      type: 'struct',
      optional: true,
      fields: texts('street', 'city', 'postcode', 'country'),
    },
  ],
};

export const connectorsTo = (postgresPort: number): Record<string, Record<string, string>> => ({
  'crm-contacts-sink': {
    'connector.class': 'io.debezium.connector.jdbc.JdbcSinkConnector',
    topics: 'customers.profiles',
    'connection.url': `jdbc:postgresql://${LOOPBACK}:${postgresPort}/shop`,
    'connection.username': 'crm_sink',
    'connection.password': '${env:SHOP_CRM_SINK_PASSWORD}',
    'connection.pool.min_size': '1',
    'collection.name.format': 'crm.contacts',
    'insert.mode': 'upsert',
    'delete.enabled': 'true',
    'primary.key.mode': 'record_key',
    'primary.key.fields': 'id',
    'value.converter': 'org.apache.kafka.connect.json.JsonConverter',
    'value.converter.schemas.enable': 'true',
    'value.converter.schema.content': JSON.stringify(PROFILE_SCHEMA),
    transforms: 'key,shape,mask,flatten',
    'transforms.key.type': `${TRANSFORMS}.HoistField$Key`,
    'transforms.key.field': 'id',
    'transforms.shape.type': `${TRANSFORMS}.ReplaceField$Value`,
    'transforms.shape.exclude': 'dateOfBirth',
    'transforms.shape.renames': 'email:email_address,updatedAt:updated_at',
    'transforms.mask.type': `${TRANSFORMS}.MaskField$Value`,
    'transforms.mask.fields': 'phone',
    'transforms.mask.replacement': '***',
    // MaskField fails on a tombstone.
    'transforms.mask.predicate': 'tombstone',
    'transforms.mask.negate': 'true',
    predicates: 'tombstone',
    'predicates.tombstone.type': `${TRANSFORMS}.predicates.RecordIsTombstone`,
    'transforms.flatten.type': `${TRANSFORMS}.Flatten$Value`,
    'transforms.flatten.delimiter': '_',
  },
  'support-tickets-cdc': {
    'connector.class': 'io.debezium.connector.postgresql.PostgresConnector',
    'database.hostname': LOOPBACK,
    'database.port': `${postgresPort}`,
    'database.dbname': 'shop',
    'database.user': 'debezium',
    'database.password': '${env:SHOP_DEBEZIUM_PASSWORD}',
    'plugin.name': 'pgoutput',
    'publication.name': 'tickets',
    'publication.autocreate.mode': 'disabled',
    'snapshot.mode': 'when_needed',
    'topic.prefix': 'cdc',
    'table.include.list': 'support.tickets',
    'column.exclude.list': 'support.tickets.internal_notes',
    'column.mask.with.8.chars': 'support.tickets.callback_phone',
    'key.converter': 'org.apache.kafka.connect.json.JsonConverter',
    'key.converter.schemas.enable': 'false',
  },
});
