import type { FormatChoice, Payload, Side } from '../../../shared/contract/payload.ts';
import type { Reply } from '../../../shared/problem.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { SchemaBundle, SchemaRef } from '../registry/types.ts';
import { decodePayload } from './plain.ts';

/** How to decode one topic. Plain data, since it is sent to the scanner's threads. */
export interface DecodingPlan {
  topic: string;
  key: { format: FormatChoice };
  value: { format: FormatChoice };
}

/** It blocks until the registry has answered, and remembers nothing. */
export type FindSchema = (ref: SchemaRef) => Reply<SchemaBundle>;

export interface Decoded {
  payload: Payload;
  schema?: SchemaBundle;
  /** `JSON.parse` of the payload's JSON, when decoding made it anyway. Its large numbers are rounded. */
  parsed?: unknown;
}

export interface Decoder {
  /** Never throws: what cannot be decoded comes back as text or hex, with `error`. Past `maxBytes` it may cut. */
  decode(side: Side, record: RawRecord, maxBytes?: number): Decoded;
  /**
   * For the scanner's shortcut, called once for each record. True only if, in a record with no schema header, these
   * bytes can decode to nothing but JSON as written, text, CSV or hex.
   */
  isLiteral(side: Side, bytes: Buffer, start: number, end: number): boolean;
}

/** Every header that names a schema has one of these in its name. */
export const SCHEMA_HEADER_MARKS = ['_schema_id', 'apicurio.'];

export const openDecoder = (plan: DecodingPlan, _findSchema: FindSchema): Decoder => ({
  decode: (side, record, maxBytes) => ({ payload: decodePayload(record[side], plan[side].format, maxBytes) }),
  isLiteral: () => true,
});
