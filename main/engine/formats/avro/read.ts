// Straight from bytes to JSON text: a library's objects would round longs and cost a second pass.

import type { SchemaBundle } from '../../registry/types.ts';
import type { Codec, Read, Vocabulary } from '../codec.ts';
import { commaSeparated, malformed, type Cursor, type Integer } from '../cursor.ts';
import { clockText, dateText, dateTimeText, decimalJson, doubleJson, floatJson } from '../scalars.ts';
import { splitTicks, uuidText } from '../scalars.ts';
import { fingerprintOf, parseAvro, type AvroType, type Logical } from './schema.ts';

export const DURATION_PARTS = ['months', 'days', 'milliseconds'];

export const readLength = (cursor: Cursor): number => Number(cursor.zigzag());

function readInt(cursor: Cursor): number {
  const value = cursor.zigzag();
  return typeof value === 'number' && (value | 0) === value
    ? value
    : malformed('an int is longer than 32 bits');
}

/** Calls `visit` for each item of an array or map. */
export function eachItem(cursor: Cursor, visit: () => void): void {
  for (let count = readLength(cursor); count !== 0; count = readLength(cursor)) {
    // A negative count is followed by the block's size in bytes.
    if (count < 0) cursor.zigzag();
    for (let left = Math.abs(count); left > 0; left--) visit();
  }
}

const collection =
  (open: string, readItem: Read, close: string): Read =>
  (cursor) => {
    const entered = cursor.enter();
    const items: string[] = [];
    let chars = 0;
    eachItem(cursor, () => {
      const item = readItem(cursor);
      cursor.grow(entered, (chars += item.length + 1));
      items.push(item);
    });
    return cursor.leave(entered, open + commaSeparated(items) + close);
  };

function timeText(ticks: Integer, logical: Logical): string | null {
  if (!('digits' in logical)) return dateText(Number(ticks));
  const [seconds, fraction] = splitTicks(ticks, logical.digits);
  if (logical.is === 'time') return clockText(seconds, fraction, logical.digits);
  const text = dateTimeText(seconds, fraction, logical.digits);
  return text && logical.is === 'timestamp' ? `${text}Z` : text;
}

function integerReader(read: (cursor: Cursor) => Integer, logical: Logical | undefined): Read {
  if (!logical) return (cursor) => String(read(cursor));
  return (cursor) => {
    const ticks = read(cursor);
    // One that no calendar can show, such as the largest long for "never", stays a number.
    const text = timeText(ticks, logical);
    return text === null ? String(ticks) : `"${text}"`;
  };
}

function bytesReader(
  length: (cursor: Cursor) => number,
  { logical }: AvroType,
  vocabulary: Vocabulary,
): Read {
  switch (logical?.is) {
    case 'decimal':
      return (cursor) => decimalJson(cursor.slice(length(cursor)), logical.scale);
    case 'uuid':
      vocabulary.uuids = true;
      return (cursor) => `"${uuidText(cursor.slice(16))}"`;
    case 'duration':
      for (const part of DURATION_PARTS) vocabulary.words.add(part);
      return (cursor) =>
        `{${DURATION_PARTS.map((part) => `"${part}":${cursor.bytes.readUInt32LE(cursor.take(4))}`).join(',')}}`;
    default:
      vocabulary.base64 = true;
      return (cursor) => cursor.base64(length(cursor));
  }
}

function compile(root: AvroType, vocabulary: Vocabulary): Read {
  const records = new Map<AvroType, Read>();
  const quote = (word: string) => (vocabulary.words.add(word), JSON.stringify(word));

  function recordReader(type: AvroType & { kind: 'record' }): Read {
    const fields: { label: string; read: Read }[] = [];
    const readRecord: Read = (cursor) => {
      const entered = cursor.enter();
      let json = '{';
      for (const { label, read } of fields) json += label + read(cursor);
      return cursor.leave(entered, `${json}}`);
    };
    // Before its fields, which may refer to it.
    records.set(type, readRecord);
    for (const [index, field] of type.fields.entries())
      fields.push({ label: `${index ? ',' : ''}${quote(field.name)}:`, read: reader(field.type) });
    return readRecord;
  }

  function reader(type: AvroType): Read {
    switch (type.kind) {
      case 'null':
        return () => 'null';
      case 'boolean':
        return (cursor) => ['false', 'true'][cursor.byte()] ?? malformed('a boolean is neither 0 nor 1');
      case 'int':
        return integerReader(readInt, type.logical);
      case 'long':
        return integerReader((cursor) => cursor.zigzag(), type.logical);
      case 'float':
        return (cursor) => floatJson(cursor.bytes.readFloatLE(cursor.take(4)));
      case 'double':
        return (cursor) => doubleJson(cursor.bytes.readDoubleLE(cursor.take(8)));
      case 'string':
        return (cursor) => cursor.string(readLength(cursor));
      case 'bytes':
        return bytesReader(readLength, type, vocabulary);
      case 'fixed':
        return bytesReader(() => type.size, type, vocabulary);
      case 'enum': {
        const symbols = type.symbols.map(quote);
        return (cursor) => symbols[readLength(cursor)] ?? malformed(`it names no symbol of ${type.name}`);
      }
      case 'union': {
        const branches = type.branches.map(reader);
        return (cursor) =>
          (branches[readLength(cursor)] ?? malformed('it names no branch of a union'))(cursor);
      }
      case 'array':
        return collection('[', reader(type.of), ']');
      case 'map': {
        const read = reader(type.of);
        return collection('{', (cursor) => `${cursor.string(readLength(cursor))}:${read(cursor)}`, '}');
      }
      case 'record':
        return records.get(type) ?? recordReader(type);
    }
  }

  return reader(root);
}

/** Confluent's serializers write a schema of plain "bytes" with no length. */
export const isRawBytes = (type: AvroType): boolean => type.kind === 'bytes' && !type.logical;

export function avroCodec(bundle: SchemaBundle, { confluent = false } = {}): Codec {
  const { type } = parseAvro(bundle);
  const vocabulary: Vocabulary = { words: new Set(), base64: false, uuids: false };
  const read =
    confluent && isRawBytes(type)
      ? bytesReader((cursor) => cursor.end - cursor.at, type, vocabulary)
      : compile(type, vocabulary);
  const shape = { name: 'name' in type ? type.name : undefined, read };
  let fingerprint: bigint | undefined;
  return { bundle, vocabulary, shape: () => shape, fingerprint: () => (fingerprint ??= fingerprintOf(type)) };
}
