import type { Message, ReadQuery, ReadStatus, ReadUpdate } from '../../../shared/contract/messages.ts';
import type { Copied, CopyPlan } from '../copies/pseudonymiser.ts';
import type { DecodingPlan } from '../formats/types.ts';
import type { RawRecord } from '../kafka/records/records.ts';
import type { MaskPlan } from '../masking/masker.ts';
import type { SelectionPlan, SqlValue } from '../sql/selection.ts';
import type { Range } from './ranges.ts';

/** What to make of each match: a decoded message, its exact bytes, the selection's row, its pseudonymised copy, or nothing. */
export type Product = 'messages' | 'records' | 'rows' | 'copies' | 'count';

/** All that a scanner's thread needs to read one topic. Plain data. */
export interface Job {
  /** By name. */
  topic: string;
  query: ReadQuery;
  product: Product;
  /** Merge the partitions by time. */
  ordered: boolean;
  decoding: DecodingPlan;
  masks: MaskPlan | null;
  selection: SelectionPlan | null;
  /** For the product `copies`. */
  copy?: CopyPlan;
  /** Only records with this key. */
  key?: Uint8Array | null;
  /** How many threads the read may be shared among. */
  threads: number;
  /** This thread's share, once another has looked the ranges up. */
  ranges?: Range[];
}

export interface ScanUpdate extends ReadUpdate {
  records: RawRecord[];
  rows: SqlValue[][];
  copies: Copied[];
}

/** What a thread has to say besides its matches. */
export interface Report extends Omit<ReadUpdate, 'messages' | 'status'> {
  status: Omit<ReadStatus, 'masked' | 'elapsedMs' | 'remainingMs'>;
}

export type Item = Message | RawRecord | SqlValue[] | Copied;

/** What a thread sends at a time. */
export interface Portion extends Report {
  items: Item[];
  /** Of each item, for merging with other threads'. None that is yet to come has a time before `mark`. */
  times: (number | null)[];
  mark: number;
  /** In the first portion: the offsets that this thread keeps for itself, and the ranges that it leaves to others. */
  sharing?: { kept: number; left: Range[][] };
}
