import type { Clue } from '../messages/shortcut.ts';
import type { RecordView } from '../messages/view.ts';
import type { Slot } from './slots.ts';
import type { SqlValue } from './values.ts';

export type { SqlValue };

/** What the scanner may leave unread. Each is implied by the condition, which is still applied to the rest. */
export interface Pushdown {
  /** It may be empty, or name partitions that do not exist. */
  partitions?: number[];
  /** Both ends are included. `maxOffset` may be below `minOffset`, or -1. */
  minOffset?: bigint;
  maxOffset?: bigint;
  minTimeMs?: number;
  /**
   * A matching record has, for each of these, one of the texts inside a single string of one of the decoded sides,
   * or of a header. The whole text of a payload that is not JSON, such as hex or a UUID, counts as one string.
   */
  literals: Clue[];
}

/** SQL over a table that has a row for each record of a batch, and a column for each slot. */
export interface Stage {
  table: string;
  slots: Slot[];
  sql: string;
}

/** Which records to keep, and what to take from them. Plain data, since it is sent to the scanner's threads. */
export interface SelectionPlan {
  pushdown: Pushdown;
  filter?: Stage;
  /** Picks the records of a batch that may be among the first of an ORDER BY. Only these are projected. */
  shortlist?: Stage;
  projection?: Stage;
  regexp?: boolean;
}

/** Both throw a problem if SQLite fails, as on a value that grows too large. */
export interface Selector {
  /** The records that meet the condition, in order. Called with a batch at a time. */
  select(records: RecordView[]): RecordView[];
  /** One row for each record. For a scan that is not ordered and has no limit it may be fewer: sums of the batch. */
  project(records: RecordView[]): SqlValue[][];
}

/** Throws a problem that points at the place of a mistake. */
export async function planWhere(expression: string): Promise<SelectionPlan> {
  const { compileWhere } = await import('./plan.ts');
  return compileWhere(expression);
}

/** Runs on a scanner's thread. */
export async function openSelector(plan: SelectionPlan): Promise<Selector> {
  const { createSelector } = await import('./selector.ts');
  return createSelector(plan);
}
