import type { SchemaBundle } from '../registry/types.ts';
import type { Cursor } from './cursor.ts';

/** Reads one value, as compact JSON. */
export type Read = (cursor: Cursor) => string;

/** What a schema can put in the JSON that is not in a record's bytes, apart from numbers and times. */
export interface Vocabulary {
  words: Set<string>;
  base64: boolean;
  uuids: boolean;
}

export interface Shape {
  /** The record's or message's full name. */
  name?: string;
  read: Read;
}

/** A schema, ready to decode with. */
export interface Codec {
  bundle: SchemaBundle;
  vocabulary: Vocabulary;
  /** Protobuf has many messages in a schema. It chooses by name or by indexes, and else takes the first. */
  shape(choice?: string): Shape;
  /** Whether the schema has a message of this full or short name. */
  has?(name: string): boolean;
  /** Whether taking the first message is a guess. */
  ambiguous?: boolean;
  /** For Avro's single-object encoding. */
  fingerprint?(): bigint;
}

/** A fault in a schema's text. */
export class SchemaError extends Error {
  /** The reference that it is in, if not the schema itself. */
  readonly reference: string | undefined;
  /** A word on the faulty line, where the line is not known. */
  readonly near: string | undefined;
  readonly line: number | undefined;
  /** A name that is used and not defined. */
  readonly missing: string | undefined;

  constructor(
    message: string,
    place: Partial<Pick<SchemaError, 'reference' | 'near' | 'line' | 'missing'>> = {},
  ) {
    super(message);
    this.reference = place.reference;
    this.near = place.near ?? place.missing;
    this.line = place.line;
    this.missing = place.missing;
  }
}

export const SCHEMA_LABELS = { avro: 'Avro', protobuf: 'Protobuf', 'json-schema': 'JSON Schema' } as const;
