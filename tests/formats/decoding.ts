import type { FindSchema } from '../../main/engine/formats/decoder.ts';
import type { SidePlan, DecodingPlan } from '../../main/engine/formats/types.ts';
import type { SchemaBundle, SchemaRef } from '../../main/engine/registry/types.ts';
import { problem } from '../../shared/problem.ts';
import { lensOf, rawRecord } from '../support/records.ts';
import { fixtureText } from './samples.ts';

export const hex = (digits: string) => Buffer.from(digits.replaceAll(' ', ''), 'hex');

export const avro = (schema: unknown): SchemaBundle => ({
  type: 'avro',
  text: JSON.stringify(schema),
  references: [],
});
export const avroRecord = (fields: Record<string, unknown>, name = 'R') => ({
  type: 'record',
  name,
  fields: Object.entries(fields).map(([name, type]) => ({ name, type })),
});
export const proto = (body: string, syntax = 'proto3'): SchemaBundle => ({
  type: 'protobuf',
  text: `syntax = "${syntax}"; ${body}`,
  references: [],
});

export const ORDER_AVRO: SchemaBundle = {
  type: 'avro',
  text: fixtureText('order.avsc'),
  references: [{ name: 'shop.people.Customer', text: fixtureText('customer.avsc') }],
};
export const ORDER_PROTO: SchemaBundle = {
  type: 'protobuf',
  text: fixtureText('shop/order.proto'),
  references: [{ name: 'shop/customer.proto', text: fixtureText('shop/customer.proto') }],
};

/** With Confluent's prefix. A string is hex digits. */
export function framed(id: number, ...parts: (Buffer | string)[]): Buffer {
  const prefix = hex(id.toString(16).padStart(10, '0'));
  return Buffer.concat([prefix, ...parts.map((part) => (typeof part === 'string' ? hex(part) : part))]);
}

/** A decoder whose registry has these schemas, under ids of any kind. */
export function decoderWith(
  schemas: Record<string, SchemaBundle> = {},
  value: SidePlan = { format: 'auto' },
) {
  const asked: SchemaRef[] = [];
  const findSchema: FindSchema = (ref) => {
    asked.push(ref);
    const { topic, side, ...id } = ref;
    const bundle = schemas[String(Object.values(id)[0])];
    return bundle
      ? { ok: true, value: bundle }
      : { ok: false, problem: problem('unknown-schema', 'No such schema.', 'Ask.') };
  };
  const plan: Partial<DecodingPlan> = { value };
  const { decoder } = lensOf(plan, findSchema);
  const decode = (bytes: Buffer | string, headers: Record<string, Buffer> = {}) =>
    decoder.decode(
      'value',
      rawRecord({
        value: bytes,
        headers: Object.entries(headers).map(([name, value]) => ({ key: Buffer.from(name), value })),
      }),
    );
  return { decoder, asked, decode, payload: (...args: Parameters<typeof decode>) => decode(...args).payload };
}
