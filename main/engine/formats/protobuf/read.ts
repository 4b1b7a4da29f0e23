// Straight from bytes to JSON text, which keeps 64-bit numbers and fields that the schema lacks.

import type { SchemaBundle } from '../../registry/types.ts';
import type { Codec, Read, Shape, Vocabulary } from '../codec.ts';
import { commaSeparated, malformed, type Cursor, type Integer } from '../cursor.ts';
import { detect } from '../plain.ts';
import { doubleJson, floatJson } from '../scalars.ts';
import { findMessage, parseProtobuf, Wire, type ProtoField, type ProtoMessage } from './schema.ts';
import { simplifierOf } from './well-known.ts';

export const UNKNOWN_FIELDS = '@unknown';
const UNKNOWN_WORDS = [UNKNOWN_FIELDS, 'field', 'varint', 'fixed32', 'fixed64', 'text', 'hex', 'group'];
const MAX_TAG = 0xffffffff;

const readLength = (cursor: Cursor) => Number(cursor.varint());
const low32 = (value: Integer) => (typeof value === 'bigint' ? Number(BigInt.asIntN(32, value)) : value | 0);

const SCALARS = {
  double: (cursor) => doubleJson(cursor.bytes.readDoubleLE(cursor.take(8))),
  float: (cursor) => floatJson(cursor.bytes.readFloatLE(cursor.take(4))),
  int32: (cursor) => String(low32(cursor.varint())),
  uint32: (cursor) => String(low32(cursor.varint()) >>> 0),
  sint32: (cursor) => String(low32(cursor.zigzag())),
  int64(cursor) {
    const value = cursor.varint();
    return String(typeof value === 'bigint' ? BigInt.asIntN(64, value) : value);
  },
  uint64: (cursor) => String(cursor.varint()),
  sint64: (cursor) => String(cursor.zigzag()),
  fixed32: (cursor) => String(cursor.bytes.readUInt32LE(cursor.take(4))),
  sfixed32: (cursor) => String(cursor.bytes.readInt32LE(cursor.take(4))),
  fixed64: (cursor) => String(cursor.bytes.readBigUInt64LE(cursor.take(8))),
  sfixed64: (cursor) => String(cursor.bytes.readBigInt64LE(cursor.take(8))),
  bool: (cursor) => (cursor.varint() ? 'true' : 'false'),
  string: (cursor) => cursor.string(readLength(cursor)),
  bytes: (cursor) => cursor.base64(readLength(cursor)),
} satisfies Record<string, Read>;

function readTag(cursor: Cursor): number {
  const tag = Number(cursor.varint());
  return tag < 8 || tag > MAX_TAG ? malformed('it holds an impossible field number') : tag;
}

/** Moves past a value, and returns where its content starts and ends. */
function skip(cursor: Cursor, tag: number): [start: number, end: number] {
  const start = cursor.at;
  const wire = tag & 7;
  if (wire === Wire.BYTES) return [cursor.take(readLength(cursor)), cursor.at];
  if (wire === Wire.GROUP) {
    const entered = cursor.enter();
    let end = start;
    for (let inner = readTag(cursor); inner !== tag + 1; inner = readTag(cursor)) {
      skip(cursor, inner);
      end = cursor.at;
    }
    cursor.leave(entered, '');
    return [start, end];
  }
  if (wire === Wire.VARINT) cursor.varint();
  else if (wire === Wire.FIXED32 || wire === Wire.FIXED64) cursor.take(wire === Wire.FIXED32 ? 4 : 8);
  else malformed('it holds an impossible wire type');
  return [start, cursor.at];
}

function unknownValue(cursor: Cursor, tag: number): string {
  const wire = tag & 7;
  if (wire === Wire.VARINT) return `"varint":${cursor.varint()}`;
  if (wire === Wire.FIXED32) return `"fixed32":${SCALARS.fixed32(cursor)}`;
  if (wire === Wire.FIXED64) return `"fixed64":${SCALARS.fixed64(cursor)}`;
  const bytes = cursor.bytes.subarray(...skip(cursor, tag));
  if (wire === Wire.BYTES && detect(bytes, 'plain').format === 'text')
    return `"text":${JSON.stringify(bytes.toString())}`;
  return `"${wire === Wire.GROUP ? 'group' : 'hex'}":"${bytes.toString('hex')}"`;
}

/** Pairs of start and end. A message may be written in several parts, which merge. */
type Parts = number[];

interface Slot {
  field: ProtoField;
  index: number;
  wire: number;
  count: ProtoField['count'];
  /** Its name and a colon, as the first member and as a later one. */
  firstLabel: string;
  label: string;
  read: Read | undefined;
  message: Reader | undefined;
  whenUnset: string | undefined;
  /** The other members of its oneof. */
  rivals: number[];
}

interface Reader {
  slots: Slot[];
  byNumber: Slot[];
  simplify: ReturnType<typeof simplifierOf>;
}

/** A scalar's JSON, a message's parts, or for a list the JSON or the parts of each item. */
type Found = string | Parts | string[] | undefined;

/** Reads the parts from `first` up to `last`. Unknown fields come after the slots. */
function gather(
  cursor: Cursor,
  { slots, byNumber }: Reader,
  parts: Parts,
  first: number,
  last: number,
): Found[] {
  const found = new Array<Found>(slots.length + 1);
  for (let part = first; part < last; part += 2) {
    cursor.at = parts[part] as number;
    const end = (cursor.end = parts[part + 1] as number);
    while (cursor.at < end) {
      const tag = readTag(cursor);
      const wire = tag & 7;
      const slot = byNumber[tag >>> 3];
      if (slot?.wire === wire) {
        const { index, read } = slot;
        if (slot.rivals.length > 0) for (const rival of slot.rivals) found[rival] = undefined;
        if (!read) {
          const part = skip(cursor, tag);
          if (found[index]) (found[index] as Parts).push(part[0], part[1]);
          else found[index] = part;
        } else if (slot.count === 'one') found[index] = read(cursor);
        else ((found[index] ??= []) as string[]).push(read(cursor));
      } else if (slot?.read && slot.count === 'list' && wire === Wire.BYTES) {
        const items = (found[slot.index] ??= []) as string[];
        [cursor.at, cursor.end] = skip(cursor, tag);
        while (cursor.at < cursor.end) items.push(slot.read(cursor));
        cursor.end = end;
      } else {
        ((found[slots.length] ??= []) as string[]).push(
          `{"field":${tag >>> 3},${unknownValue(cursor, tag)}}`,
        );
        cursor.note ??= `Fields that the schema lacks are listed under ${UNKNOWN_FIELDS}.`;
      }
    }
  }
  return found;
}

function listJson(cursor: Cursor, reader: Reader, parts: Parts): string {
  const entered = cursor.enter();
  const items: string[] = [];
  for (let part = 0, chars = 0; part < parts.length; part += 2) {
    const item = messageJson(cursor, reader, parts, part, part + 2);
    cursor.grow(entered, (chars += item.length + 1));
    items.push(item);
  }
  return cursor.leave(entered, `[${commaSeparated(items)}]`);
}

function mapJson(cursor: Cursor, entry: Reader, parts: Parts): string {
  const entered = cursor.enter();
  const pairs = new Map<string, string>();
  for (let part = 0, chars = 0; part < parts.length; part += 2) {
    const found = gather(cursor, entry, parts, part, part + 2);
    if (found[entry.slots.length]) malformed("a map's entry does not have the schema's types");
    const [key = '""', value = 'null'] = entry.slots.map(
      (slot) => fieldJson(cursor, slot, found[slot.index] ?? (slot.message && [])) ?? defaultOf(slot.field),
    );
    const pair = `${key.startsWith('"') ? key : `"${key}"`}:${value}`;
    cursor.grow(entered, (chars += pair.length + 1));
    pairs.set(key, pair);
  }
  return cursor.leave(entered, `{${commaSeparated([...pairs.values()])}}`);
}

function fieldJson(cursor: Cursor, { count, message, whenUnset }: Slot, found: Found): string | undefined {
  if (found === undefined) return whenUnset;
  if (typeof found === 'string') return found;
  if (!message) return cursor.leave(cursor.enter(), `[${commaSeparated(found as string[])}]`);
  if (count === 'one') return messageJson(cursor, message, found as Parts, 0, found.length);
  return (count === 'list' ? listJson : mapJson)(cursor, message, found as Parts);
}

function messageJson(cursor: Cursor, reader: Reader, parts: Parts, first: number, last: number): string {
  const { slots, simplify } = reader;
  const entered = cursor.enter();
  const found = gather(cursor, reader, parts, first, last);
  const unknown = found[slots.length] as string[] | undefined;
  let json = '';
  for (const slot of slots) {
    const value = (found[slot.index] = fieldJson(cursor, slot, found[slot.index]));
    if (value !== undefined) json += (json ? slot.label : slot.firstLabel) + value;
  }
  if (unknown) json += `${json && ','}"${UNKNOWN_FIELDS}":[${unknown.join(',')}]`;
  return cursor.leave(entered, (!unknown && simplify?.(found as string[])) || `{${json}}`);
}

function defaultOf({ count, type, symbols }: ProtoField): string {
  if (count !== 'one') return count === 'map' ? '{}' : '[]';
  if (symbols) return JSON.stringify([...symbols.keys()][0] ?? 0);
  return type === 'string' || type === 'bytes' ? '""' : type === 'bool' ? 'false' : '0';
}

function compiler(vocabulary: Vocabulary): (message: ProtoMessage) => Read {
  const readers = new Map<ProtoMessage, Reader>();
  const quote = (word: string) => (vocabulary.words.add(word), JSON.stringify(word));

  function scalarReader({ type, symbols }: ProtoField): Read | undefined {
    if (type === 'bytes') vocabulary.base64 = true;
    if (!symbols) return (SCALARS as Record<string, Read>)[type];
    // Of two names for one number, the first counts.
    const names = new Map([...symbols].reverse().map(([name, number]) => [number, quote(name)]));
    return (cursor) => {
      const number = low32(cursor.varint());
      return names.get(number) ?? String(number);
    };
  }

  function readerOf(message: ProtoMessage): Reader {
    const known = readers.get(message);
    if (known) return known;
    const reader: Reader = { slots: [], byNumber: [], simplify: simplifierOf(message.name) };
    readers.set(message, reader);
    for (const [index, field] of message.fields.entries()) {
      const slot: Slot = {
        field,
        index,
        wire: field.wire,
        count: field.count,
        firstLabel: `${quote(field.name)}:`,
        label: `,${quote(field.name)}:`,
        read: scalarReader(field),
        message: field.message && readerOf(field.message),
        whenUnset: field.hasPresence ? undefined : defaultOf(field),
        rivals: message.fields.flatMap(({ oneof }, at) =>
          oneof && oneof === field.oneof && at !== index ? at : [],
        ),
      };
      reader.slots.push(slot);
      reader.byNumber[field.number] = slot;
    }
    return reader;
  }

  return (message) => {
    const reader = readerOf(message);
    return (cursor) => {
      const { at, end } = cursor;
      const json = messageJson(cursor, reader, [at, end], 0, 2);
      cursor.at = cursor.end = end;
      return json;
    };
  };
}

const newVocabulary = (): Vocabulary => ({ words: new Set(UNKNOWN_WORDS), base64: false, uuids: false });

/** With no schema, every field is unknown. */
export const readWithoutSchema: Read = compiler(newVocabulary())({ name: '', fields: [] });

export function protobufCodec(bundle: SchemaBundle): Codec {
  const messages = parseProtobuf(bundle);
  const vocabulary = newVocabulary();
  const compile = compiler(vocabulary);
  const shapes = new Map<string, Shape>(
    messages.map(({ message, indexes }) => [indexes.join(), { name: message.name, read: compile(message) }]),
  );
  const byName = new Map<string, Shape>();
  function named(name: string): Shape | undefined {
    const shape = byName.get(name) ?? shapes.get(findMessage(messages, name)?.indexes.join() ?? '');
    if (shape) byName.set(name, shape);
    return shape;
  }
  return {
    bundle,
    vocabulary,
    ambiguous: shapes.has('1'),
    has: (name) => named(name) !== undefined,
    shape: (choice = '0') =>
      shapes.get(choice) ?? named(choice) ?? malformed('it names a message that the schema lacks'),
  };
}
