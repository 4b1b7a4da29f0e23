import type { FormatChoice, Payload } from '../../../shared/contract/payload.ts';
import type { SchemaBundle } from '../registry/types.ts';

/** A schema from a file, which is used in place of the registry's. */
export interface LocalSchema {
  bundle: SchemaBundle;
  file: string;
  /** Protobuf only. Without it, the record's indexes choose. */
  message?: string;
}

export interface SidePlan {
  format: FormatChoice;
  schema?: LocalSchema;
  columns?: string[];
  delimiter?: string;
}

/** How to decode one topic. Plain data, since it is sent to the scanner's threads. */
export interface DecodingPlan {
  topic: string;
  key: SidePlan;
  value: SidePlan;
}

export interface Decoded {
  payload: Payload;
  /** The one that was used, or that the record names though it is shown otherwise. */
  schema?: SchemaBundle;
  /** The local file, if the record's own schema was used in its place. Its tags still count. */
  setAside?: SchemaBundle;
  /** `JSON.parse` of the payload's JSON, when decoding made it anyway. Its large numbers are rounded. */
  parsed?: unknown;
}
