import { fail } from '../../../../shared/problem.ts';
import type { SchemaBundle } from '../../registry/types.ts';
import { Digits, isObject } from '../exact-json.ts';
import { fromBase64, fromHex, listed, Misfit, mustBe, numberText, scaled, toArray } from '../input.ts';
import { toBoolean, toDecimal, toFields, toFloat, toInteger, toMembers, toTicks, toUtf8 } from '../input.ts';
import { twosComplement, written, type Writer } from '../writer.ts';
import { UNKNOWN_FIELDS } from './read.ts';
import { findMessage, parseProtobuf, Wire, type ProtoField, type ProtoMessage } from './schema.ts';
import { WRAPPER } from './well-known.ts';

const NANOS_A_SECOND = 1_000_000_000n;
const ANY_VALUE = 'google.protobuf.Value';

const writeTag = (out: Writer, number: number, wire: number) => out.varint(number * 8 + wire);

function writeSized(out: Writer, bytes: Buffer): void {
  out.varint(bytes.length);
  out.raw(bytes);
}

function valueKind(value: unknown): string {
  if (numberText(value) !== undefined) return 'number_value';
  if (typeof value === 'string') return 'string_value';
  if (typeof value === 'boolean') return 'bool_value';
  return Array.isArray(value) ? 'list_value' : 'struct_value';
}

/** The fields of a well-known message that is shown as a plain value. */
function expand({ name, fields }: ProtoMessage, value: unknown, path: string): unknown {
  if (name === ANY_VALUE) return value === null ? { null_value: 0 } : { [valueKind(value)]: value };
  if (WRAPPER.test(name) && value !== null) return { [fields[0]?.name ?? '']: value };
  if (isObject(value)) return value;
  if (name === 'google.protobuf.Timestamp') {
    const ticks = toTicks(value, path, 'timestamp', 9);
    const nanos = ((ticks % NANOS_A_SECOND) + NANOS_A_SECOND) % NANOS_A_SECOND;
    return { seconds: (ticks - nanos) / NANOS_A_SECOND, nanos };
  }
  if (name === 'google.protobuf.Duration') {
    const seconds = typeof value === 'string' && value.endsWith('s') && new Digits(value.slice(0, -1));
    const ticks = scaled(seconds, 9) ?? mustBe(path, 'a duration such as "1.5s"');
    return { seconds: ticks / NANOS_A_SECOND, nanos: ticks % NANOS_A_SECOND };
  }
  if (name !== 'confluent.type.Decimal') return value;
  const { unscaled, scale } = toDecimal(value) ?? mustBe(path, 'a number');
  const precision = String(unscaled).replace('-', '').length;
  return { value: twosComplement(unscaled).toString('base64'), precision, scale };
}

function writeScalar(out: Writer, { type, symbols }: ProtoField, value: unknown, path: string): void {
  if (symbols) {
    if (typeof value !== 'string') return out.varint(toInteger(value, path, 32));
    return out.varint(symbols.get(value) ?? mustBe(path, `one of ${listed([...symbols.keys()])}`));
  }
  if (type === 'string') return writeSized(out, toUtf8(value, path));
  if (type === 'bytes') return writeSized(out, fromBase64(value, path));
  if (type === 'bool') return out.byte(Number(toBoolean(value, path)));
  if (type === 'float') return out.float(toFloat(value, path, 4), 4);
  if (type === 'double') return out.float(toFloat(value, path, 8), 8);
  const bits = type.endsWith('32') ? 32 : 64;
  // Protobuf's own JSON puts long numbers in strings.
  const number = typeof value === 'string' ? new Digits(value) : value;
  const whole = toInteger(number, path, bits, !/^(uint|fixed)/.test(type));
  if (type.includes('fixed')) out.littleEndian(whole, bits / 8);
  else if (type.startsWith('sint')) out.zigzag(whole);
  else out.varint(whole);
}

function writeOne(out: Writer, field: ProtoField, value: unknown, path: string): void {
  const { number, wire, message } = field;
  writeTag(out, number, wire);
  if (!message) return writeScalar(out, field, value, path);
  const body = written((inner) => writeMessage(inner, message, value, path));
  if (wire === Wire.BYTES) return writeSized(out, body);
  out.raw(body);
  writeTag(out, number, Wire.GROUP_END);
}

function writeMap(out: Writer, { number, message }: ProtoField, value: unknown, path: string): void {
  const [keyField, valueField] = message?.fields as [ProtoField, ProtoField];
  for (const [name, member] of toMembers(value, path)) {
    const key = keyField.type === 'bool' && /^(true|false)$/.test(name) ? name === 'true' : name;
    const entry = written((inner) => {
      writeOne(inner, keyField, key, `The name of ${path}.${name}`);
      writeOne(inner, valueField, member, `${path}.${name}`);
    });
    writeTag(out, number, Wire.BYTES);
    writeSized(out, entry);
  }
}

function writeField(out: Writer, field: ProtoField, value: unknown, path: string): void {
  if (field.count === 'map') return writeMap(out, field, value, path);
  if (field.count === 'one') {
    const isDefault =
      !field.hasPresence &&
      written((inner) => writeScalar(inner, field, value, path)).every((byte) => byte === 0);
    return isDefault ? undefined : writeOne(out, field, value, path);
  }
  const items = toArray(value, path);
  if (!field.packed || items.length === 0)
    return items.forEach((item, index) => writeOne(out, field, item, `${path}[${index}]`));
  writeTag(out, field.number, Wire.BYTES);
  writeSized(
    out,
    written((inner) => items.forEach((item, index) => writeScalar(inner, field, item, `${path}[${index}]`))),
  );
}

const UNKNOWN_WIRES = {
  varint: Wire.VARINT,
  fixed32: Wire.FIXED32,
  fixed64: Wire.FIXED64,
  text: Wire.BYTES,
  hex: Wire.BYTES,
  group: Wire.GROUP,
};

function writeUnknown(out: Writer, item: unknown, path: string): void {
  const members = toMembers(item, path);
  const number = Number(toInteger(members.get('field'), `${path}.field`, 29, false));
  const found = Object.entries(UNKNOWN_WIRES).find(([kind]) => members.has(kind));
  if (!found || number === 0)
    mustBe(path, `a field's number with one of ${listed(Object.keys(UNKNOWN_WIRES))}`);
  const [kind, wire] = found;
  const value = members.get(kind);
  writeTag(out, number, wire);
  if (wire === Wire.VARINT) out.varint(toInteger(value, path, 64, false));
  else if (wire === Wire.FIXED32) out.littleEndian(toInteger(value, path, 32, false), 4);
  else if (wire === Wire.FIXED64) out.littleEndian(toInteger(value, path, 64, false), 8);
  else if (wire === Wire.BYTES) writeSized(out, (kind === 'text' ? toUtf8 : fromHex)(value, path));
  else {
    out.raw(fromHex(value, path));
    writeTag(out, number, Wire.GROUP_END);
  }
}

function writeMessage(out: Writer, message: ProtoMessage, value: unknown, path: string): void {
  const names = [...message.fields.map(({ name }) => name), UNKNOWN_FIELDS];
  const given = toFields(expand(message, value, path), path, message.name, names);
  const standsForValue = message.name === ANY_VALUE || WRAPPER.test(message.name);
  const chosen = new Map<string, string>();
  for (const field of message.fields.toSorted((a, b) => a.number - b.number)) {
    const at = standsForValue ? path : `${path}.${field.name}`;
    const member = given.get(field.name);
    if (member === undefined || (member === null && field.message?.name !== ANY_VALUE)) {
      if (field.required) throw new Misfit(at, 'is missing, and is required');
      continue;
    }
    if (field.oneof) {
      const rival = chosen.get(field.oneof);
      if (rival) throw new Misfit(at, `cannot be set together with ${rival}`);
      chosen.set(field.oneof, field.name);
    }
    writeField(out, field, member, at);
  }
  const at = `${path}.${UNKNOWN_FIELDS}`;
  toArray(given.get(UNKNOWN_FIELDS) ?? [], at).forEach((item, index) =>
    writeUnknown(out, item, `${at}[${index}]`),
  );
}

/** With no name, for the schema's first message. */
export function protobufWriter(bundle: SchemaBundle, name: string | undefined, { confluent = false } = {}) {
  const messages = parseProtobuf(bundle);
  const { message, indexes } =
    (name === undefined ? messages[0] : findMessage(messages, name)) ??
    fail(
      'bad-input',
      `The schema has no message ${name}.`,
      `Choose one of ${listed(messages.map((each) => each.message.name))}.`,
    );
  const prefix = !confluent ? [] : indexes.join() === '0' ? [0] : [indexes.length, ...indexes];
  return {
    name: message.name,
    write(out: Writer, value: unknown, path: string): void {
      for (const number of prefix) out.zigzag(number);
      writeMessage(out, message, value, path);
    },
  };
}
