import type { Payload, Side } from '../../../shared/contract/payload.ts';
import type { SchemaBundle } from '../registry/types.ts';

/** What to hide in one topic. Plain data, since it is sent to the scanner's threads. */
export interface MaskPlan {
  /** Such as `value.customer.email`, `key` or `headers.authorization`. */
  paths: string[];
}

export interface Masker {
  /** Whether `mask` could change anything on that side. If not, it is not called. */
  covers(side: Side, schema: SchemaBundle | undefined): boolean;
  /** Takes a whole payload, and the schema that it was written with, whose own tags count too. */
  mask(side: Side, payload: Payload, schema: SchemaBundle | undefined): Payload;
  maskHeader(name: string, value: Payload): Payload;
}

export const openMasker = (_plan: MaskPlan): Masker => ({
  covers: () => false,
  mask: (_side, payload) => payload,
  maskHeader: (_name, value) => value,
});
