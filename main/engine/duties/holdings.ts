import type { Problem } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import type { Place } from '../kafka/membership/protocol.ts';

/** This instance's part in one group. */
export interface Holding {
  connection: number;
  group: string;
  label: string;
  /** False for work that only one instance does. */
  shared: boolean;
  places: Place[];
  /** By partition, and under '' for the group itself. */
  problems: Map<string, Problem>;
  left: Promise<void>;
}

const byEngine = new WeakMap<Context, { all: Set<Holding>; leaving: AbortController }>();

export const holdingsOf = (context: Context) =>
  byEngine.get(context) ??
  byEngine.set(context, { all: new Set(), leaving: new AbortController() }).get(context)!;

/** Stops all shared work and leaves its groups, so that the others need not wait for the sessions to end. */
export async function leaveAll(context: Context): Promise<void> {
  const { all, leaving } = holdingsOf(context);
  leaving.abort();
  await Promise.all([...all].map(({ left }) => left));
}
