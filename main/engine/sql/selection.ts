import { fail } from '../../../shared/problem.ts';
import type { RecordView } from '../messages/view.ts';

export type SqlValue = string | number | bigint | null;

/** What the scanner may leave unread. Each is implied by the condition, which is still applied to the rest. */
export interface Pushdown {
  partitions?: number[];
  minOffset?: bigint;
  maxOffset?: bigint;
  minTimeMs?: number;
  /**
   * A matching record has, for each inner list, at least one of its texts inside a single string of its decoded
   * key, value or headers. A payload that is text, hex or a UUID counts as one string.
   */
  literals: string[][];
}

/** Which records to keep, and what to take from them. Plain data, since it is sent to the scanner's threads. */
export interface SelectionPlan {
  pushdown: Pushdown;
}

export interface Selector {
  /** The records that meet the condition, in order. Called with a batch at a time. */
  select(records: RecordView[]): RecordView[];
  /** One row for each record. */
  project(records: RecordView[]): SqlValue[][];
}

/** Throws a problem that points at the place of a mistake. */
export async function planWhere(_expression: string): Promise<SelectionPlan> {
  fail('unsupported', 'Conditions in SQL are not available.', 'Search with --contains.');
}

/** Runs on a scanner's thread. */
export async function openSelector(_plan: SelectionPlan): Promise<Selector> {
  return { select: (records) => records, project: (records) => records.map(() => []) };
}
