// The formats that need no schema: forced, or detected from the bytes alone.

import { isUtf8 } from 'node:buffer';
import type { Payload, Side } from '../../../shared/contract/payload.ts';
import { csvFields, guessCsv, readCsv } from './csv.ts';
import { Cursor, malformed, reasonOf } from './cursor.ts';
import { hasUuidBits } from './framing.ts';
import { readMessagePack, startsCollection } from './msgpack.ts';
import { readWithoutSchema } from './protobuf/read.ts';
import { decodePayload, detect, present } from './plain.ts';
import { uuidText } from './scalars.ts';
import type { SidePlan, Decoded } from './types.ts';
import { startsLikeXml, xmlFields } from './xml.ts';

export const UUID_BYTES = 16;
/** Chance makes a short array of small numbers too easily. */
const SURE_MSGPACK = /^\{"[A-Za-z_@$][\w.@$-]+":/;
const MIN_GUESSED_MSGPACK_BYTES = 4;

export function payloadOf(format: Payload['format'], text: string, bytes: Buffer, note?: string): Payload {
  const payload: Payload = { format, text, bytes: bytes.length, truncated: false };
  if (note) payload.note = note;
  return payload;
}

export const undecoded = (bytes: Buffer, error: string, maxBytes: number): Payload => ({
  ...decodePayload(bytes, 'plain', maxBytes),
  error,
});

const integerOf = (bytes: Buffer): Payload =>
  bytes.length === 4
    ? payloadOf('int32', String(bytes.readInt32BE()), bytes)
    : payloadOf('int64', String(bytes.readBigInt64BE()), bytes);

/** An integer whose high byte holds only its sign, or a UUID that has a version. */
export function guessFixedSize(bytes: Buffer): Payload | null {
  if (bytes.length === 4 || bytes.length === 8) {
    const plausible = bytes[0] === 0 || (bytes[0] === 0xff && bytes[1] === 0xff);
    return plausible ? { ...integerOf(bytes), guessed: true } : null;
  }
  if (bytes.length !== UUID_BYTES || !hasUuidBits(bytes, 0)) return null;
  return { ...payloadOf('uuid', uuidText(bytes), bytes), guessed: true };
}

function guessMessagePack(bytes: Buffer): Payload | null {
  if (bytes.length < MIN_GUESSED_MSGPACK_BYTES || !startsCollection(bytes[0] as number)) return null;
  try {
    const { json, note, odd } = readMessagePack(bytes);
    if (note || odd) return null;
    const payload = payloadOf('msgpack', json, bytes);
    if (SURE_MSGPACK.test(json)) return payload;
    return guessFixedSize(bytes) ?? { ...payload, guessed: true };
  } catch {
    return null;
  }
}

const withFields = (text: Payload, format: 'csv' | 'xml', fields: string): Payload => ({
  ...text,
  format,
  fields: text.truncated ? fields.slice(0, text.text.length) : fields,
});

export function detectPayload(side: Side, bytes: Buffer, maxBytes: number): Decoded {
  const detected = detect(bytes, 'auto');
  if (detected.format === 'hex')
    return {
      payload: guessMessagePack(bytes) ?? guessFixedSize(bytes) ?? present(bytes, detected, maxBytes),
    };
  const payload = present(bytes, detected, maxBytes);
  if (detected.format === 'json')
    return payload.truncated ? { payload } : { payload, parsed: detected.parsed };
  const { text = '' } = detected;
  if (startsLikeXml(bytes, 0, bytes.length) && text.trimEnd().endsWith('>')) {
    try {
      return { payload: withFields(payload, 'xml', xmlFields(text)) };
    } catch (error) {
      return { payload: { ...payload, note: `Not read as XML: ${reasonOf(error)}.` } };
    }
  }
  // A key such as `eu|shop|7` is one name, not a row.
  const rows = side === 'value' && guessCsv(text);
  return { payload: rows ? { ...withFields(payload, 'csv', csvFields(rows)), guessed: true } : payload };
}

const SIZES = { int32: 4, int64: 8, uuid: UUID_BYTES };
const LABELS = {
  csv: 'CSV',
  xml: 'XML',
  msgpack: 'MessagePack',
  protobuf: 'Protobuf',
  uuid: 'a UUID',
  int32: 'an int32',
  int64: 'an int64',
};

function force(format: keyof typeof LABELS, bytes: Buffer, plan: SidePlan, maxBytes: number): Payload {
  if (format === 'protobuf') {
    const note = 'With no schema, fields have only numbers. Choose a .proto file to name them.';
    return payloadOf(format, readWithoutSchema(new Cursor(bytes)), bytes, note);
  }
  if (format === 'msgpack') {
    const { json, note } = readMessagePack(bytes);
    return payloadOf(format, json, bytes, note);
  }
  if (format !== 'csv' && format !== 'xml') {
    if (bytes.length !== SIZES[format]) malformed(`that takes ${SIZES[format]} bytes, not ${bytes.length}`);
    return format === 'uuid' ? payloadOf(format, uuidText(bytes), bytes) : integerOf(bytes);
  }
  if (!isUtf8(bytes)) malformed('it is not UTF-8');
  const text = bytes.toString();
  const payload = present(bytes, { format: 'text', text }, maxBytes);
  if (format === 'xml') return withFields(payload, format, xmlFields(text));
  const rows =
    readCsv(text, plan.delimiter) ?? malformed('a quote is out of place, or it has over a million cells');
  const { columns } = plan;
  const misfit = columns && rows.find((row) => row.length !== columns.length);
  if (misfit) payload.note = `Cells in the row: ${misfit.length}. Column names: ${columns.length}.`;
  return withFields(payload, format, csvFields(rows, columns));
}

export function forcePayload(bytes: Buffer, plan: SidePlan, maxBytes: number): Decoded {
  const { format } = plan;
  if (format === 'avro') {
    const error =
      'It names no schema, and Avro cannot be read without one. Choose an .avsc file for the topic.';
    return { payload: undecoded(bytes, error, maxBytes) };
  }
  if (format === 'text' || format === 'hex') return { payload: decodePayload(bytes, format, maxBytes) };
  if (format === 'json' || format === 'json-schema' || format === 'auto') {
    const detected = detect(bytes, 'json');
    const payload = present(bytes, detected, maxBytes);
    if (payload.format !== 'json') return { payload: { ...payload, error: payload.note } };
    return payload.truncated ? { payload } : { payload, parsed: detected.parsed };
  }
  try {
    return { payload: force(format, bytes, plan, maxBytes) };
  } catch (error) {
    return { payload: undecoded(bytes, `Not ${LABELS[format]}: ${reasonOf(error)}.`, maxBytes) };
  }
}
