import type { Side } from '../../../shared/contract/payload.ts';
import type { RawHeader } from '../kafka/records/records.ts';
import type { SchemaId } from '../registry/types.ts';
import type { Codec } from './codec.ts';
import { malformed, type Cursor } from './cursor.ts';
import { uuidText } from './scalars.ts';

export const Magic = { ID: 0, GUID: 1, GLUE: 3, SINGLE_OBJECT: 0xc3 } as const;
export const GLUE_BYTES = 18;
export const SINGLE_OBJECT_BYTES = 10;
const ID_BYTES = 5;
const LONG_ID_BYTES = 9;
const GUID_BYTES = 17;
const MAX_INDEXES = 100;

/** Registries count from 1, and Confluent Cloud from 100,001. */
const MAX_LIKELY_ID = 2 ** 24;

/** Where a record names its schema, and where its body starts. */
export interface Frame {
  id: SchemaId;
  bodyAt: number;
  /** From headers: they then hold Confluent's message indexes, or Apicurio's message name. */
  headers?: { indexes?: Buffer; message?: string };
}

/** False for what any binary data may start with by chance. */
export const isLikely = ({ id, headers }: Frame): boolean =>
  headers !== undefined ||
  ('id' in id ? id.id < MAX_LIKELY_ID : 'globalId' in id && Number(id.globalId) < MAX_LIKELY_ID);

/** The id in Confluent's usual prefix, or 0 if there is none. */
export const prefixId = (bytes: Buffer, start: number, end: number): number =>
  end - start >= ID_BYTES && bytes[start] === Magic.ID ? Math.max(0, bytes.readInt32BE(start + 1)) : 0;

export function prefixFrame(bytes: Buffer): Frame | null {
  const id = prefixId(bytes, 0, bytes.length);
  if (id > 0) return { id: { id }, bodyAt: ID_BYTES };
  if (bytes[0] === Magic.GUID && bytes.length >= GUID_BYTES)
    return { id: { guid: uuidText(bytes.subarray(1, GUID_BYTES)) }, bodyAt: GUID_BYTES };
  // Apicurio 2 writes 8 bytes, of which the first 4 read as the id 0, which no registry gives out.
  if (bytes.length < LONG_ID_BYTES || bytes.readUIntBE(0, ID_BYTES) !== 0) return null;
  const globalId = bytes.readUInt32BE(ID_BYTES);
  return globalId > 0 ? { id: { globalId: String(globalId) }, bodyAt: LONG_ID_BYTES } : null;
}

const headerNames = (side: Side) => ({
  confluent: Buffer.from(`__${side}_schema_id`),
  globalId: Buffer.from(`apicurio.${side}.globalId`),
  contentId: Buffer.from(`apicurio.${side}.contentId`),
  message: Buffer.from(`apicurio.${side}.msgType`),
});
const HEADERS = { key: headerNames('key'), value: headerNames('value') };

function lastHeader(headers: RawHeader[], name: Buffer): Buffer | null {
  for (let at = headers.length - 1; at >= 0; at--) {
    const { key, value } = headers[at] as RawHeader;
    if (key.length === name.length && key.equals(name)) return value;
  }
  return null;
}

/** `damaged` if a header is meant to name a schema and does not. */
export function headerFrame(side: Side, headers: RawHeader[]): Frame | 'damaged' | null {
  if (headers.length === 0) return null;
  const names = HEADERS[side];
  const confluent = lastHeader(headers, names.confluent);
  if (confluent) {
    const frame = prefixFrame(confluent);
    return frame
      ? { id: frame.id, bodyAt: 0, headers: { indexes: confluent.subarray(frame.bodyAt) } }
      : 'damaged';
  }
  const global = lastHeader(headers, names.globalId);
  const written = global ?? lastHeader(headers, names.contentId);
  if (!written) return null;
  if (written.length !== 8) return 'damaged';
  const id = String(written.readBigInt64BE());
  const message = lastHeader(headers, names.message)?.toString();
  return { id: global ? { globalId: id } : { contentId: id }, bodyAt: 0, headers: { message } };
}

export function describeId(id: SchemaId): string {
  if ('id' in id) return `schema ${id.id}`;
  if ('guid' in id) return `schema ${id.guid}`;
  return 'globalId' in id ? `Apicurio's global id ${id.globalId}` : `Apicurio's content id ${id.contentId}`;
}

/** Version 1 to 8, of the usual variant. */
export const hasUuidBits = (bytes: Buffer, at: number): boolean =>
  ((bytes[at + 8] as number) & 0xc0) === 0x80 &&
  (bytes[at + 6] as number) >= 0x10 &&
  (bytes[at + 6] as number) < 0x90;

export const isGlue = (bytes: Buffer): boolean =>
  bytes[0] === Magic.GLUE &&
  bytes.length >= GLUE_BYTES &&
  (bytes[1] === 0 || bytes[1] === 5) &&
  hasUuidBits(bytes, 2);

export const isSingleObject = (bytes: Buffer): boolean =>
  bytes[0] === Magic.SINGLE_OBJECT && bytes[1] === 1 && bytes.length >= SINGLE_OBJECT_BYTES;

/** As they are joined for `Codec.shape`, such as `1,0`. */
export function readIndexes(cursor: Cursor): string {
  const count = Number(cursor.zigzag());
  if (count < 0 || count > MAX_INDEXES) malformed('its message indexes are damaged');
  let indexes = count === 0 ? '0' : String(cursor.zigzag());
  for (let read = 1; read < count; read++) indexes += `,${cursor.zigzag()}`;
  return indexes;
}

/** In place of indexes Apicurio writes a small message, whose field 1 is the name of the real one. */
export function readMessageName(cursor: Cursor, codec: Codec): string | undefined {
  const { bytes, at } = cursor;
  const length = bytes[at] ?? 0;
  if (bytes[at + 1] !== 0x0a || bytes[at + 2] !== length - 2) return undefined;
  const name = bytes.toString('utf8', at + 3, at + 1 + length);
  if (!codec.has?.(name)) return undefined;
  cursor.take(1 + length);
  return name;
}
