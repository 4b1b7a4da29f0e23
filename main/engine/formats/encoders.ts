import type { FormatChoice, Side } from '../../../shared/contract/payload.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { avroWriter } from './avro/write.ts';
import { SCHEMA_LABELS } from './codec.ts';
import { readCsv } from './csv.ts';
import { malformed, MAX_JSON_DEPTH, reasonOf } from './cursor.ts';
import { Effort } from './effort.ts';
import { Digits, isObject, parseExact } from './exact-json.ts';
import { Magic } from './framing.ts';
import { fromHex, fromUuid, Misfit, mustBe, numberText, toFloat, toInteger } from './input.ts';
import { jsonSchemaCheck } from './json-schema.ts';
import { isTooDeep } from './plain.ts';
import { protobufWriter } from './protobuf/write.ts';
import { twosComplement, written } from './writer.ts';
import { xmlFields } from './xml.ts';

export interface Encoder {
  /** For a preview, such as "Avro shop.Order, schema 7 of orders-value". */
  describe: string;
  /** Takes the text that decoding gives. Throws a `bad-payload` problem that names the field. */
  encode(text: string): Buffer;
}

type Encode = (text: string, path: string) => Buffer;

const encoder = (describe: string, side: Side, encode: Encode): Encoder => ({
  describe,
  encode(text) {
    try {
      return encode(text, side);
    } catch (error) {
      const reason = reasonOf(error);
      const kind = error instanceof SyntaxError ? 'is not JSON' : 'cannot be encoded';
      const message = error instanceof Misfit ? error.message : `The ${side} ${kind}: ${reason}.`;
      fail('bad-payload', message, `Correct it, or choose another format than ${describe}.`);
    }
  },
});

/** The library writes a number past 32 bits as a float, unless it is a bigint. */
function forMessagePack(value: unknown, path: string): unknown {
  if (Array.isArray(value)) return value.map((item, index) => forMessagePack(item, `${path}[${index}]`));
  if (isObject(value))
    return Object.fromEntries(
      Object.entries(value).map(([name, member]) => [name, forMessagePack(member, `${path}.${name}`)]),
    );
  const digits = numberText(value);
  if (digits === undefined) return value;
  if (!/^-?\d+$/.test(digits)) return toFloat(value, path, 8);
  const whole = toInteger(value, path, 64, digits.startsWith('-'));
  return BigInt.asIntN(32, whole) === whole ? Number(whole) : whole;
}

const integer =
  (bits: number): Encode =>
  (text, path) =>
    twosComplement(toInteger(new Digits(text.trim()), path, bits), bits / 8);

const checked =
  (check: (text: string, path: string) => unknown): Encode =>
  (text, path) => {
    check(text, path);
    return Buffer.from(text);
  };

export type PlainFormat = Exclude<FormatChoice, 'auto' | SchemaBundle['type']>;

export async function plainEncoder(format: PlainFormat, side: Side, delimiter?: string): Promise<Encoder> {
  if (format === 'msgpack') {
    const { encode } = await import('@msgpack/msgpack');
    return encoder('MessagePack', side, (text, path) =>
      Buffer.from(encode(forMessagePack(parseExact(text), path), { useBigInt64: true, maxDepth: 1000 })),
    );
  }
  const encoders: Record<typeof format, [string, Encode]> = {
    text: ['text', (text) => Buffer.from(text)],
    json: ['JSON', checked((text) => JSON.parse(text.replace(/^\ufeff/, '')))],
    xml: ['XML', checked(xmlFields)],
    csv: [
      'CSV',
      checked((text, path) => readCsv(text, delimiter) ?? mustBe(path, 'CSV whose quotes add up')),
    ],
    hex: ['hex', (text, path) => fromHex(text.replace(/^\s*0x|\s/g, ''), path)],
    uuid: ['UUID', (text, path) => fromUuid(text.trim(), path)],
    int32: ['int32', integer(32)],
    int64: ['int64', integer(64)],
  };
  const [describe, encode] = encoders[format];
  return encoder(describe, side, encode);
}

interface Target {
  side: Side;
  /** Where the schema is from, for people. */
  origin: string;
  /** The registry's id for the prefix. Without one, records are bare. */
  id?: number;
  message?: string;
}

async function bodyEncoder(
  bundle: SchemaBundle,
  { id, message }: Target,
): Promise<{ name?: string; encode: Encode }> {
  if (bundle.type === 'json-schema') {
    const { ANY_PATTERN } = await import('./schema-patterns.ts');
    return { encode: checked(await jsonSchemaCheck(bundle, { regExp: ANY_PATTERN })) };
  }
  const framing = { confluent: id !== undefined };
  const { name, write } =
    bundle.type === 'avro' ? avroWriter(bundle, framing) : protobufWriter(bundle, message, framing);
  return {
    name,
    encode: (text, path) => written((out) => write(out, parseExact(text), path, new Effort(text))),
  };
}

export async function schemaEncoder(bundle: SchemaBundle, target: Target): Promise<Encoder> {
  const { side, origin, id, message } = target;
  const label = SCHEMA_LABELS[bundle.type];
  if (message && bundle.type !== 'protobuf')
    fail('bad-input', `The schema is ${label}, which has no messages.`, 'Leave the message out.');
  const { name, encode } = await bodyEncoder(bundle, target).catch((error: unknown) => {
    if (error instanceof ProblemError) throw error;
    fail(
      'bad-schema',
      `Cannot encode with ${origin}: ${reasonOf(error)}.`,
      'Choose another version or format.',
    );
  });
  const prefix = id === undefined ? [] : [Buffer.of(Magic.ID), twosComplement(BigInt(id), 4)];
  const describe = `${name ? `${label} ${name}` : label} (${origin})`;
  return encoder(describe, side, (text, path) => {
    if (isTooDeep(text)) malformed(`it is nested more than ${MAX_JSON_DEPTH} deep`);
    return Buffer.concat([...prefix, encode(text, path)]);
  });
}
