import type { AlertRule } from '../../../shared/contract/alerts.ts';
import type { Part } from '../../../shared/contract/discovery.ts';
import { formatAge } from '../../../shared/format.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';

/** `at` is when it was read, so that a second look at the same figures moves no incident on. */
export type Finding =
  | { state: 'bad'; at: string; title: string; detail: string; entity: string | null; since?: string }
  | { state: 'good'; at: string }
  | { state: 'unknown'; why: string };

export interface Observation {
  /** By the name that an incident would have. */
  findings: Map<string, Finding>;
  /** Why a name that is missing may still exist. Null if the list is complete. */
  incomplete: string | null;
  /** How many things one finding stands for, if not one. */
  matched?: number;
}

export type Observer = (context: Context, connection: Connection, rule: AlertRule) => Observation;

const TRUSTED_MS = 600_000;

/** For SQLite's GLOB, in which a bracket would start a class. */
export const globOf = ({ target }: AlertRule): string => target.replaceAll('[', '[[]');

/** Observes from one part of the last refresh, unless that failed or is old. */
export function fromPart(
  { store, now }: Context,
  { key }: Connection,
  part: Part,
  observe: (at: string) => Omit<Observation, 'incomplete'>,
): Observation {
  const [status] = readParts(store, key, [part]);
  const blind = (why: string) => ({ findings: new Map(), incomplete: why });
  if (status?.state === 'failed') return blind(status.problem?.message ?? 'The last refresh failed.');
  if (!status?.syncedAt) return blind('The cluster has not been read yet.');
  const nowMs = Date.parse(now());
  if (nowMs - Date.parse(status.syncedAt) > TRUSTED_MS)
    return blind(`The cluster was last read ${formatAge(status.syncedAt, nowMs)}.`);
  return { ...observe(status.syncedAt), incomplete: status.problem?.message ?? null };
}
