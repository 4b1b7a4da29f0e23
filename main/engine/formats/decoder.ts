import type { FormatChoice, Side } from '../../../shared/contract/payload.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { isContainer, readContainer, readContainerHeader } from './avro/container.ts';
import type { Codec } from './codec.ts';
import { reasonOf } from './cursor.ts';
import { GLUE_BYTES, hasUuidBits, headerFrame, isGlue, isLikely, isSingleObject, Magic } from './framing.ts';
import { describeId, prefixFrame, prefixId, type Frame } from './framing.ts';
import { canSpell } from './invention.ts';
import { startsCollection } from './msgpack.ts';
import { decodePayload } from './plain.ts';
import { uuidText } from './scalars.ts';
import { compile, remember, SchemaCache, type FindSchema } from './schema-cache.ts';
import {
  detectPayload,
  forcePayload,
  guessFixedSize,
  payloadOf,
  undecoded,
  UUID_BYTES,
} from './schemaless.ts';
import type { SidePlan, DecodingPlan, Decoded } from './types.ts';
import { decodeFramed, decodeLocal } from './with-schema.ts';
import { startsLikeXml } from './xml.ts';

export type { FindSchema };

/** Whether a record of that schema has masks. They name its fields, which a local file could call anything. */
type HasMasks = (schema: SchemaBundle) => boolean;

export interface Decoder {
  /** Never throws: what cannot be decoded comes back as text or hex, with `error`. Past `maxBytes` it may cut. */
  decode(side: Side, record: RawRecord, maxBytes?: number, hasMasks?: HasMasks): Decoded;
  /**
   * For the scanner's shortcut, called once for each record. True only if, in a record with no schema header, these
   * bytes can decode to nothing but JSON as written, text, CSV or hex.
   */
  isLiteral(side: Side, bytes: Buffer, start: number, end: number): boolean;
  /**
   * For the same shortcut, on a record with no schema header. `piece` has no JSON punctuation, quote, backslash or
   * white space. False only if the decoded text, with its escapes resolved, can hold it only where these bytes hold
   * its UTF-8. It may ask the registry, as `decode` would.
   */
  mayInvent(side: Side, bytes: Buffer, start: number, end: number, piece: string): boolean;
}

/** Every header that names a schema has one of these in its name. */
export const SCHEMA_HEADER_MARKS = ['_schema_id', 'apicurio.'];

const READS_REGISTRY = new Set<FormatChoice>(['auto', 'avro', 'protobuf', 'json-schema']);
const MAX_CONTAINER_SCHEMAS = 20;
const MAX_PIECES = 100;
const BACKSLASH = 0x5c;

function isLiteral(bytes: Buffer, start: number, end: number): boolean {
  if (start >= end) return true;
  const first = bytes[start] as number;
  if (end - start === UUID_BYTES && hasUuidBits(bytes, start)) return false;
  if (first === 0x7b) return true;
  if (first === Magic.ID || first === Magic.GUID || first === Magic.GLUE || first === 0xff) return false;
  if (first === Magic.SINGLE_OBJECT) return bytes[start + 1] !== 1;
  return !startsCollection(first) && !isContainer(bytes, start) && !startsLikeXml(bytes, start, end);
}

function explainEnvelope(bytes: Buffer): string | null {
  if (isGlue(bytes))
    return `It was written with version ${uuidText(bytes.subarray(2, GLUE_BYTES))} of a schema in AWS Glue, which Headwater cannot ask. Choose that schema's file for the topic.`;
  return isSingleObject(bytes)
    ? "It is Avro in single-object encoding, which names its schema only by a fingerprint. Choose that schema's .avsc file for the topic."
    : null;
}

class SideDecoder {
  readonly detects: boolean;
  readonly #side: Side;
  readonly #plan: SidePlan;
  readonly #readsRegistry: boolean;
  readonly #registry: SchemaCache;
  readonly #containers = new Map<string, Codec>();
  readonly #spellings = new WeakMap<Codec, Map<string, boolean>>();
  #local: Codec | undefined;

  constructor(side: Side, plan: DecodingPlan, findSchema: FindSchema) {
    this.#side = side;
    this.#plan = plan[side];
    this.#registry = new SchemaCache(findSchema, plan.topic, side);
    this.#readsRegistry = !this.#plan.schema && READS_REGISTRY.has(this.#plan.format);
    this.detects = this.#readsRegistry && this.#plan.format === 'auto';
  }

  decode(bytes: Buffer, record: RawRecord, maxBytes: number, hasMasks?: HasMasks): Decoded {
    const inHeaders = headerFrame(this.#side, record.headers);
    const frame = (inHeaders !== 'damaged' && inHeaders) || prefixFrame(bytes);
    const { schema: local, format } = this.#plan;
    if (!READS_REGISTRY.has(format)) {
      // Choosing text or hex must not get round the schema's sensitive fields.
      const schema =
        local?.bundle ?? (frame && isLikely(frame) ? this.#registry.get(frame.id, true).bundle : undefined);
      return { ...forcePayload(bytes, this.#plan, maxBytes), ...(schema && { schema }) };
    }
    if (isContainer(bytes)) return this.#container(bytes, maxBytes);
    if (local) {
      const own = hasMasks && frame && this.#ownIfMasked(bytes, frame, maxBytes, hasMasks);
      if (own) return { ...own, setAside: local.bundle };
      this.#local ??= compile(local.bundle);
      return { payload: decodeLocal(bytes, frame, this.#local, local, maxBytes), schema: local.bundle };
    }
    if (frame) return this.#framed(bytes, frame, maxBytes);
    const error = inHeaders ? 'The header that should name its schema is damaged.' : explainEnvelope(bytes);
    if (error) return { payload: undecoded(bytes, error, maxBytes) };
    return this.detects
      ? detectPayload(this.#side, bytes, maxBytes)
      : forcePayload(bytes, this.#plan, maxBytes);
  }

  mayInvent(bytes: Buffer, start: number, end: number, piece: string): boolean {
    const id = prefixId(bytes, start, end);
    // These sizes may turn out to be an integer or a UUID.
    if (id === 0 || !this.#readsRegistry || end - start === 8 || end - start === UUID_BYTES) return true;
    const frame = { id: { id }, bodyAt: 0 };
    const codec = this.#registry.get(frame.id, isLikely(frame));
    if ('error' in codec) return true;
    let answers = this.#spellings.get(codec);
    if (!answers) this.#spellings.set(codec, (answers = new Map()));
    if (answers.get(piece) ?? remember(answers, MAX_PIECES, piece, canSpell(codec.vocabulary, piece)))
      return true;
    return codec.bundle.type === 'json-schema' && bytes.subarray(start, end).includes(BACKSLASH);
  }

  #ownIfMasked(bytes: Buffer, frame: Frame, maxBytes: number, hasMasks: HasMasks): Decoded | null {
    const codec = isLikely(frame) && this.#registry.get(frame.id, true);
    if (!codec || 'error' in codec || !hasMasks(codec.bundle)) return null;
    const { payload } = decodeFramed(bytes, frame, codec, maxBytes);
    if (payload.error !== undefined) return null;
    const note = [
      payload.note,
      "Fields are masked, so it is read with the registry's schema and not the file.",
    ];
    return { payload: { ...payload, note: note.filter(Boolean).join(' ') }, schema: codec.bundle };
  }

  #framed(bytes: Buffer, frame: Frame, maxBytes: number): Decoded {
    const likely = isLikely(frame);
    const codec = this.#registry.get(frame.id, likely);
    // An int64 or a UUID can start like a prefix.
    const guess = () => (this.detects && !frame.headers ? guessFixedSize(bytes) : null);
    if (!('error' in codec)) {
      const { payload, exact } = decodeFramed(bytes, frame, codec, maxBytes);
      const instead = !exact && this.#side === 'key' && guess();
      return { payload: instead || payload, schema: codec.bundle };
    }
    const { error, bundle, passing } = codec;
    const instead = bundle || passing ? null : guess();
    if (instead && !likely) return { payload: instead };
    if (instead)
      return {
        payload: {
          ...instead,
          note: `It may instead be a record of ${describeId(frame.id)}, which is not to be had.`,
        },
      };
    if (!likely && this.detects && !bundle && !passing) {
      const note = `Its first bytes may name ${describeId(frame.id)}, which is not to be had.`;
      return { payload: { ...decodePayload(bytes, 'hex', maxBytes), note } };
    }
    // A header leaves the body as it is, and JSON needs no schema to be read.
    const body = frame.headers && detectPayload(this.#side, bytes, maxBytes);
    if (body?.payload.format === 'json') return { payload: { ...body.payload, note: error }, schema: bundle };
    const named = 'id' in frame.id || 'guid' in frame.id ? { schema: frame.id } : {};
    return { payload: { ...undecoded(bytes, error, maxBytes), ...named }, schema: bundle };
  }

  #container(bytes: Buffer, maxBytes: number): Decoded {
    let codec: Codec | undefined;
    try {
      const header = readContainerHeader(bytes);
      const { schema: text } = header;
      codec =
        this.#containers.get(text) ??
        remember(
          this.#containers,
          MAX_CONTAINER_SCHEMAS,
          text,
          compile({ type: 'avro', text, references: [] }),
        );
      const { json, note } = readContainer(header, codec);
      return { payload: payloadOf('avro', json, bytes, note), schema: codec.bundle };
    } catch (error) {
      const payload = undecoded(bytes, `Not a readable Avro container file: ${reasonOf(error)}.`, maxBytes);
      return { payload, schema: codec?.bundle };
    }
  }
}

export function openDecoder(plan: DecodingPlan, findSchema: FindSchema): Decoder {
  const key = new SideDecoder('key', plan, findSchema);
  const value = new SideDecoder('value', plan, findSchema);
  const of = (side: Side) => (side === 'key' ? key : value);
  return {
    decode(side, record, maxBytes = Infinity, hasMasks) {
      const bytes = record[side];
      if (bytes === null) return { payload: decodePayload(null, 'auto') };
      try {
        return of(side).decode(bytes, record, maxBytes, hasMasks);
      } catch (error) {
        const payload = {
          ...decodePayload(bytes, 'hex', maxBytes),
          error: `Cannot decode it: ${reasonOf(error)}.`,
        };
        return { payload, schema: plan[side].schema?.bundle };
      }
    },
    isLiteral: (side, bytes, start, end) => of(side).detects && isLiteral(bytes, start, end),
    mayInvent: (side, bytes, start, end, piece) => of(side).mayInvent(bytes, start, end, piece),
  };
}
