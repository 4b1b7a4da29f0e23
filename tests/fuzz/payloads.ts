// What comes from a topic or a registry.
import { encode } from '@msgpack/msgpack';
import { gzipSync } from 'node:zlib';
import { Notifications } from '../../main/engine/atlas/notifications.ts';
import type { SidePlan } from '../../main/engine/formats/decoder.ts';
import { schemaEncoder } from '../../main/engine/formats/encoders.ts';
import { schemaAsText } from '../../main/engine/formats/protobuf/descriptor.ts';
import { parseEvent } from '../../main/engine/governance/events.ts';
import {
  decodeAssignment,
  decodeSubscription,
  encodeAssignment,
  encodeSubscription,
} from '../../main/engine/kafka/membership/protocol.ts';
import { splitBatches } from '../../main/engine/kafka/records/batches.ts';
import { CODECS } from '../../main/engine/kafka/records/codecs.ts';
import { expandInScratch } from '../../main/engine/kafka/records/expand-in-scratch.ts';
import { Layout } from '../../main/engine/kafka/records/layout.ts';
import { decodeBatch } from '../../main/engine/kafka/records/records.ts';
import { openMasker } from '../../main/engine/masking/masker.ts';
import { RecordView } from '../../main/engine/messages/view.ts';
import { base64Within, jsonWithin, labelledWithin } from '../../main/engine/pii/within-text.ts';
import type { SchemaBundle } from '../../main/engine/registry/types.ts';
import { fieldsOfSchema } from '../../main/engine/schemas/fields.ts';
import { rowsReader } from '../../main/engine/sql/slots.ts';
import { deadLetterOf } from '../../shared/payloads/dead-letters.ts';
import { compactJson, jsonDepth, resolveEscapes } from '../../shared/payloads/json-text.ts';
import { jsonLine } from '../../shared/payloads/message-json.ts';
import { fail } from '../../shared/problem.ts';
import { decoderWith, framed, hex, ORDER_AVRO, ORDER_PROTO } from '../formats/decoding.ts';
import { AVRO_ORDER, PROTO_ORDER, written } from '../formats/samples.ts';
import { examineRaw } from '../pii/score.ts';
import { writeBatch } from '../support/batches.ts';
import { lensOf, rawRecord, viewOf } from '../support/records.ts';
import { ofText, type Parser } from './harness.ts';
import type { Sample } from './mutations.ts';

/** These give their refusals as data. */
const refuse = (reason: string | undefined) =>
  reason && fail('refused', reason, 'It is shown with the record.');

const RECORDS = ['first', 'second '.repeat(9)].map((text) => ({
  key: Buffer.from('key'),
  value: Buffer.from(text),
  headers: [[Buffer.from('trace'), Buffer.from('7')]] as [Buffer, Buffer][],
}));

/** The checksum is made to fit, so that the bytes get past it. */
const batchOf = (codec: (typeof CODECS)[number]): Parser => ({
  samples: [writeBatch(RECORDS, { codec }).bytes.subarray(61)],
  parse(stored) {
    const batch = writeBatch(RECORDS, { codec, spoil: () => stored });
    const body = expandInScratch(batch);
    if (body) new Layout(() => false).read(batch, body);
    const decoded = decodeBatch(batch, 0);
    if ('unreadable' in decoded) refuse(decoded.unreadable.reason);
  },
});

function payloadOf(plan: SidePlan, ...samples: Sample[]): Parser {
  const { payload } = decoderWith({ 1: ORDER_AVRO, 2: ORDER_PROTO }, plan);
  return { samples, parse: (bytes) => refuse(payload(bytes).error) };
}

const schemaOf = (bundle: SchemaBundle, sample: Sample, record: Buffer): Parser => ({
  samples: [sample],
  parse: ofText((text) => {
    const changed = { ...bundle, text };
    fieldsOfSchema(changed);
    refuse(decoderWith({ 1: changed }).payload(record).error);
  }),
});

const encoderOf = (bundle: SchemaBundle, sample: Sample, message?: string): Parser => {
  const encoder = schemaEncoder(bundle, { side: 'value', origin: 'a test', message });
  return { samples: [sample], parse: ofText(async (text) => (await encoder).encode(text)) };
};

const ORDER = { id: 7, email: 'zoe@shop.example', lines: [{ sku: 'a "b"', price: 1.5 }], gift: null };
const UUID = '0f8fad5bd9cb469fa16570867728950e';
const XML = '<?xml version="1.0"?><order id="7"><email>zoe&amp;co</email><![CDATA[x]]><a><b/></a></order>';
const CSV = 'id,email,note\r\n7,zoe@shop.example,"a ""b"""\r\n';
const JSON_SCHEMA = {
  type: 'object',
  properties: {
    id: { type: ['integer', 'null'] },
    lines: { type: 'array', items: { $ref: '#/$defs/line' } },
  },
  $defs: {
    line: { oneOf: [{ properties: { sku: { enum: ['a'], 'confluent:tags': ['PII'] } } }, { $ref: '#' }] },
  },
};
const DECISION = {
  specversion: '1.0',
  id: 'a',
  source: 'headwater://user/ana',
  time: '2026-03-01T09:30:00.5+01:00',
  type: 'headwater.metadata.set.v1',
  subject: 'kafka://c/topic/orders#value.items[].sku',
  data: { field: 'owner', value: { name: 'payments' }, supersedes: ['b'] },
};
const NOTIFICATION = {
  version: { version: '1.0.0' },
  message: { type: 'ENTITY_NOTIFICATION_V2', operationType: 'ENTITY_UPDATE', entity: null },
};

const readSlots = rowsReader(
  [['id'], ['lines', null, 'price'], ['lines', 0, 'sku']].flatMap((steps) =>
    (['value', 'number', 'written'] as const).map((reading) => ({
      name: '',
      column: 'value' as const,
      steps,
      reading,
    })),
  ),
);

const MASKED = {
  ...lensOf(),
  masker: openMasker({ paths: ['value.email', 'value.order.email', 'value.c2'], tags: [] }),
};

export const PAYLOAD_PARSERS: Record<string, Parser> = {
  'a Fetch answer’s batches': {
    samples: [Buffer.concat(CODECS.map((codec) => writeBatch(RECORDS, { codec }).bytes))],
    parse: (bytes) => splitBatches(bytes).map((batch) => decodeBatch(batch, 0)),
  },
  ...Object.fromEntries(CODECS.map((codec) => [`records under the codec ${codec}`, batchOf(codec)])),
  'a consumer’s subscription': {
    samples: [
      encodeSubscription({ instance: 'a', topics: ['orders'], owned: [{ topic: 'orders', partition: 1 }] }),
    ],
    parse: decodeSubscription,
  },
  'a consumer’s assignment': {
    samples: [encodeAssignment([{ topic: 'orders', partition: 1 }])],
    parse: decodeAssignment,
  },
  'an Avro record': payloadOf({ format: 'auto' }, framed(1, written('avro'))),
  'the other prefixes of a record': {
    samples: [
      hex(`01 ${UUID} 00`),
      hex(`03 05 ${UUID} 789c030000000001`),
      hex('c301 0102030405060708 00'),
      hex('00 0000000000000001 00'),
    ],
    parse(bytes) {
      const { error } = decoderWith({}).payload(bytes);
      // None of their schemas is known, which is no fault of the bytes.
      if (!error?.includes('schema')) refuse(error);
    },
  },
  'an Avro container': payloadOf({ format: 'auto' }, written('avroContainer')),
  'a Protobuf record': payloadOf({ format: 'auto' }, framed(2, '0202', written('protobuf'))),
  'Protobuf with no schema': payloadOf({ format: 'protobuf' }, written('protobuf')),
  MessagePack: payloadOf(
    { format: 'msgpack' },
    Buffer.from(encode({ ...ORDER, at: new Date(5), bytes: Buffer.of(1) })),
  ),
  XML: payloadOf({ format: 'xml' }, XML),
  CSV: payloadOf({ format: 'csv' }, CSV),
  'a masked payload of unknown format': {
    samples: [ORDER, XML, CSV, Buffer.from(encode(ORDER))],
    parse: (value) => JSON.parse(jsonLine(new RecordView(rawRecord({ value }), MASKED).toMessage())),
  },
  'a payload that SQL looks into': {
    samples: [ORDER],
    parse: (value) => readSlots([viewOf({ value })]),
  },
  'a payload that is scanned for personal data': {
    samples: [
      { ...ORDER, card: '4111 1111 1111 1111', iban: 'DE89370400440532013000', born: '1990-03-01' },
      'Call Zoe Smith on +44 20 7946 0958, at 12 High Street, from 10.1.0.7',
    ],
    parse: (value) => examineRaw([rawRecord({ value })]),
  },
  'dead-letter and schema headers': {
    samples: ['12', 'orders', framed(1)],
    parse(value) {
      const names = ['__value_schema_id', 'kafka_dlt-original-topic', 'kafka_dlt-original-offset'];
      deadLetterOf(
        viewOf({ value: '{}', headers: names.map((name) => ({ key: Buffer.from(name), value })) }).toMessage()
          .headers,
      );
    },
  },
  'JSON as text': {
    samples: [ORDER],
    parse: ofText((text) => [compactJson, jsonDepth, resolveEscapes].map((read) => read(text))),
  },
  'what a text field holds': {
    samples: [ORDER, 'user=zoe, mail: "zoe@shop.example"', btoa(JSON.stringify(ORDER))],
    parse: ofText((text) => [jsonWithin, base64Within, labelledWithin].map((read) => read(text))),
  },
  'an Avro schema': schemaOf(ORDER_AVRO, JSON.parse(ORDER_AVRO.text), framed(1, written('avro'))),
  'a Protobuf schema': schemaOf(ORDER_PROTO, ORDER_PROTO.text, framed(1, '0202', written('protobuf'))),
  'a JSON Schema': schemaOf(
    { type: 'json-schema', text: '', references: [] },
    JSON_SCHEMA,
    framed(1, Buffer.from('{}')),
  ),
  'a Protobuf descriptor': {
    samples: [written('protobufDescriptor')],
    parse: (bytes) => schemaAsText(bytes.toString('base64')),
  },
  'JSON to write as Avro': encoderOf(ORDER_AVRO, AVRO_ORDER),
  'JSON to write as Protobuf': encoderOf(ORDER_PROTO, PROTO_ORDER, 'shop.Order'),
  'JSON to write by a JSON Schema': encoderOf(
    { type: 'json-schema', text: JSON.stringify(JSON_SCHEMA), references: [] },
    { id: 7, lines: [] },
  ),
  'a governance event': {
    samples: [DECISION, { ...DECISION, data: { redacted: true } }],
    parse(bytes) {
      const event = parseEvent(bytes);
      if (event.kind === 'bad') refuse(event.reason);
    },
  },
  'an Atlas notification': {
    samples: [
      NOTIFICATION,
      {
        ...NOTIFICATION,
        msgCompressionKind: 'GZIP',
        message: gzipSync(JSON.stringify(NOTIFICATION)).toString('base64'),
      },
    ],
    parse(bytes) {
      const notifications = new Notifications();
      notifications.read(bytes, 0n, 0);
      refuse(notifications.takeSetAside(0)[0]?.reason);
    },
  },
};
