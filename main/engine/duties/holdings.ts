import type { InstanceProblem } from '../../../shared/contract/duties.ts';
import type { Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Place } from '../kafka/membership/protocol.ts';
import type { Speaker } from './status.ts';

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

interface Holdings {
  all: Set<Holding>;
  leaving: AbortController;
  /** The latest last. */
  problems: Map<string, InstanceProblem & { connection: number }>;
  /** By connection, while this instance runs its checks. */
  checking: Map<number, Speaker>;
}

const PASSED_PROBLEMS_KEPT = 10;

const byEngine = new WeakMap<Context, Holdings>();

export function holdingsOf(context: Context): Holdings {
  const holdings = byEngine.get(context) ?? {
    all: new Set(),
    leaving: new AbortController(),
    problems: new Map(),
    checking: new Map(),
  };
  byEngine.set(context, holdings);
  return holdings;
}

/** Enters a problem for the log and the list of instances, once however often it comes. Null says that it has passed. */
export function noteProblem(
  context: Context,
  connection: Connection,
  about: string,
  problem: Problem | null,
  part = '',
): void {
  const { problems } = holdingsOf(context);
  const key = `${connection.key} ${about} ${part}`;
  const known = problems.get(key);
  if (!problem) return void (known && (known.current = false));
  const { code, message, remedy } = problem;
  if (known?.current && known.message === message) return;
  context.serving?.log.warn({ workspace: connection.name, about, code, remedy }, message);
  problems.delete(key);
  problems.set(key, {
    connection: connection.key,
    about,
    message,
    remedy,
    since: context.now(),
    current: true,
  });
  const passed = [...problems].filter(([, { current }]) => !current);
  for (const [old] of passed.slice(0, -PASSED_PROBLEMS_KEPT)) problems.delete(old);
}

/** Stops all shared work and leaves its groups, so that the others need not wait for the sessions to end. */
export async function leaveAll(context: Context): Promise<void> {
  const { all, leaving } = holdingsOf(context);
  leaving.abort();
  await Promise.all([...all].map(({ left }) => left));
}
