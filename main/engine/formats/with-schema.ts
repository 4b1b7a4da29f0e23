import type { Payload } from '../../../shared/contract/payload.ts';
import { SCHEMA_LABELS, type Codec } from './codec.ts';
import { Cursor, malformed, reasonOf } from './cursor.ts';
import { describeId, GLUE_BYTES, isGlue, isLikely, isSingleObject, readIndexes } from './framing.ts';
import { readMessageName, SINGLE_OBJECT_BYTES, type Frame } from './framing.ts';
import { inflate } from './inflate.ts';
import { payloadOf, undecoded } from './schemaless.ts';
import type { LocalSchema } from './types.ts';

/** `exact` if it decoded, and no byte was left over. */
export interface Attempt {
  payload: Payload;
  exact: boolean;
}

/** A cursor at the body, and which Protobuf message that is. */
type Opened = [cursor: Cursor, choice?: string];

function openFrame(bytes: Buffer, { bodyAt, headers }: Frame, codec: Codec): Opened {
  const cursor = new Cursor(bytes, bodyAt);
  if (codec.bundle.type !== 'protobuf') return [cursor];
  if (!headers) return [cursor, readMessageName(cursor, codec) ?? readIndexes(cursor)];
  if (headers.indexes?.length) return [cursor, readIndexes(new Cursor(headers.indexes))];
  // The header holds a Java class, whose package may differ from the schema's.
  const written = headers.message?.split(/[.$]/).at(-1);
  return [cursor, readMessageName(cursor, codec) ?? (written && codec.has?.(written) ? written : undefined)];
}

function attempt(
  bytes: Buffer,
  codec: Codec,
  open: () => Opened,
  source: Frame | LocalSchema,
  maxBytes: number,
): Attempt {
  const { type, caveat } = codec.bundle;
  const local = 'file' in source;
  const schema: NonNullable<Payload['schema']> = local ? { file: source.file } : {};
  if (!local) {
    const { id = codec.bundle.id, guid = codec.bundle.guid } = source.id as { id?: number; guid?: string };
    if (id !== undefined) schema.id = id;
    if (guid !== undefined) schema.guid = guid;
  }
  try {
    const [cursor, written] = open();
    const choice = (local && source.message) || written;
    const { name, read } = codec.shape(choice);
    if (name) schema.name = name;
    const payload = payloadOf(type, read(cursor), bytes, cursor.note);
    payload.schema = schema;
    const left = cursor.end - cursor.at;
    if (left > 0)
      payload.note = `The schema leaves ${left === 1 ? '1 byte' : `${left} bytes`} at the end unread. Show it as hex to see all.`;
    if (left > 0 && local) payload.guessed = true;
    if (choice === undefined && codec.ambiguous) {
      payload.guessed = true;
      payload.note ??= "Nothing says which of the schema's messages this is, so it is read as the first.";
    }
    if (caveat) payload.note = payload.note ? `${payload.note} ${caveat}` : caveat;
    return { payload, exact: left === 0 };
  } catch (error) {
    const from = local ? source.file : describeId(source.id);
    const failure = `Not ${SCHEMA_LABELS[type]} of ${from}: ${reasonOf(error)}.`;
    return {
      payload: { ...undecoded(bytes, failure, maxBytes), schema, ...(caveat && { note: caveat }) },
      exact: false,
    };
  }
}

export const decodeFramed = (bytes: Buffer, frame: Frame, codec: Codec, maxBytes: number): Attempt =>
  attempt(bytes, codec, () => openFrame(bytes, frame, codec), frame, maxBytes);

function openGlue(bytes: Buffer, codec: Codec): Opened {
  const body = bytes.subarray(GLUE_BYTES);
  const cursor = new Cursor(bytes[1] === 0 ? body : inflate(body, 'zlib'));
  // Its own kind of message index.
  if (codec.bundle.type === 'protobuf') cursor.varint();
  return [cursor];
}

function openSingleObject(bytes: Buffer, codec: Codec): Opened {
  if (bytes.readBigUInt64LE(2) !== codec.fingerprint?.())
    malformed('its fingerprint is that of another schema, or of another version');
  return [new Cursor(bytes, SINGLE_OBJECT_BYTES)];
}

/** A bare Avro record can start like any prefix, so the reading that fits exactly counts. */
export function decodeLocal(
  bytes: Buffer,
  frame: Frame | null,
  codec: Codec,
  local: LocalSchema,
  maxBytes: number,
): Payload {
  const read = (open: () => Opened) => attempt(bytes, codec, open, local, maxBytes);
  const bare = () => read(() => [new Cursor(bytes)]);
  const envelope = isGlue(bytes) ? openGlue : isSingleObject(bytes) && codec.fingerprint && openSingleObject;
  const open = envelope ? () => envelope(bytes, codec) : frame && (() => openFrame(bytes, frame, codec));
  if (!open) return bare().payload;
  const likely = !frame || isLikely(frame);
  const first = likely ? read(open) : bare();
  if (first.exact || frame?.headers) return first.payload;
  const second = likely ? bare() : read(open);
  return (second.exact ? second : first).payload;
}
