import type { Outcome, Verdict } from '../../../shared/contract/quality.ts';
import type { ReadUpdate } from '../../../shared/contract/messages.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';

export interface CheckedTopic {
  connection: Connection;
  id: string;
  name: string;
}

/** A producer's clock may run this far ahead of ours. A later timestamp says nothing of a record's age. */
export const CLOCK_SLACK_MS = 60_000;

export const outcome = (state: Verdict, reason: string, rest: Partial<Outcome> = {}): Outcome => ({
  state,
  reason: reason.slice(0, 2000),
  figure: null,
  examined: null,
  failing: null,
  samples: [],
  masked: false,
  ...rest,
});

export const unknownFor = ({ message, remedy }: Problem): Outcome =>
  outcome('unknown', `${message} ${remedy}`);

/** Why a read may have missed records. */
export const lossOf = ({ gaps, status }: ReadUpdate): string | null =>
  (gaps[0] ?? status.unavailable[0]?.problem)?.message ?? null;
