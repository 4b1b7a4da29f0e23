import { expect, test } from 'vitest';
import type { Payload } from '../contract/payload.ts';
import { MASK } from './payload.ts';
import { deadLetterOf, isDeadLetterHeader } from './dead-letters.ts';

const text = (text: string): Payload => ({ format: 'text', text, bytes: text.length, truncated: false });
const hex = (text: string): Payload => ({ format: 'hex', text, bytes: text.length / 2, truncated: false });
const headers = (prefix: string, values: Record<string, string | Payload>) =>
  Object.entries(values).map(([name, value]) => ({
    key: text(prefix + name),
    value: typeof value === 'string' ? text(value) : value,
  }));

test('reads the digits that Connect writes', () => {
  const written = headers('__connect.errors.', {
    topic: 'orders',
    partition: '3',
    offset: '9007199254740993',
    'connector.name': 'warehouse',
    stage: 'VALUE_CONVERTER',
    'exception.class.name': 'org.apache.kafka.connect.errors.DataException',
  });
  expect(deadLetterOf(written)).toMatchObject({
    framework: 'connect',
    origin: { topic: 'orders', partition: 3, offset: '9007199254740993', timestampMs: null },
    cause: { consumer: 'warehouse', stage: 'VALUE_CONVERTER', message: null },
  });
});

test("reads Spring's binary numbers, of the latest failure", () => {
  const failure = (topic: string, offset: string) =>
    headers('kafka_dlt-original-', { topic, partition: hex('0000000b'), offset: hex(offset) });
  const written = [...failure('first', '0000000000000001'), ...failure('second', '0020000000000001')];
  expect(deadLetterOf(written)).toMatchObject({
    framework: 'spring',
    origin: { topic: 'second', partition: 11, offset: '9007199254740993' },
    failures: 2,
  });
});

test("reads the headers of Spring's retry topics, and of a key that failed", () => {
  const written = headers('kafka_', { 'original-topic': 'orders', 'key-exception-fqcn': 'BadKey' });
  expect(deadLetterOf(written)).toMatchObject({
    origin: { topic: 'orders' },
    cause: { stage: 'KEY_DESERIALIZER', exception: 'BadKey' },
  });
});

test.each<Record<string, string | Payload>>([
  { topic: 'no spaces', partition: hex('ffffffff'), offset: hex('0001') },
  { topic: { ...text('ord'), truncated: true }, partition: '2147483648', offset: '-1' },
  { topic: MASK, partition: MASK, offset: '' },
])('takes no origin from headers that make no sense: %j', (values) => {
  expect(deadLetterOf(headers('kafka_dlt-original-', values))?.origin).toEqual({
    topic: null,
    partition: null,
    offset: null,
    timestampMs: null,
  });
});

test("leaves a record's own headers alone", () => {
  const own = headers('', { traceparent: '00', kafka_correlationId: '1' });
  expect(deadLetterOf(own)).toBeNull();
  expect(own.filter(({ key }) => isDeadLetterHeader(key.text))).toEqual([]);
  expect(['__connect.errors.stage', 'kafka_dlt-exception-fqcn'].every(isDeadLetterHeader)).toBe(true);
});
