import type { ReadQuery, ReadUpdate } from '../../../shared/contract/messages.ts';
import type { DecodingPlan } from '../formats/decoder.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { MaskPlan } from '../masking/masker.ts';
import type { SelectionPlan, SqlValue } from '../sql/selection.ts';

/** What to make of each match: a decoded message, its exact bytes, the selection's row, or nothing. */
export type Product = 'messages' | 'records' | 'rows' | 'count';

/** All that a scanner's thread needs to read one topic. Plain data. */
export interface Job {
  query: ReadQuery;
  product: Product;
  /** Merge the partitions by time. */
  ordered: boolean;
  decoding: DecodingPlan;
  masks: MaskPlan | null;
  selection: SelectionPlan | null;
  /** Only records with this key. */
  key?: Uint8Array | null;
}

export interface ScanUpdate extends ReadUpdate {
  records: RawRecord[];
  rows: SqlValue[][];
}
