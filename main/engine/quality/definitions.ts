// Which checks each topic has: the team's, and the defaults of the policies that are approved here.
import { createHash } from 'node:crypto';
import { kafkaId } from '../../../shared/ids.ts';
import {
  Check,
  describeIssue,
  MOST_CHECKS,
  usualName,
  CHECK_PREFIX,
} from '../../../shared/metadata/quality-checks.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';

export interface Definition {
  name: string;
  check: Check | null;
  /** Why it is no check. */
  flaw: string | null;
  digest: string;
  policy: string | null;
  conflict: boolean;
}

/** Parsing puts the keys in one order, so equal checks have equal digests. */
export const digestOf = (check: Check | null): string =>
  createHash('sha256').update(JSON.stringify(check)).digest('hex');

export const defined = (name: string, check: Check, policy: string | null = null): Definition => ({
  name,
  check,
  flaw: null,
  digest: digestOf(check),
  policy,
  conflict: false,
});

/** For `IN_SCOPE`: one topic, or all of the connection's cluster. */
export function scopeOf({ key, workspace, clusterId }: Connection, subject?: string) {
  const prefix = kafkaId(clusterId ?? '', 'topic', '');
  return { key, workspace, from: subject ?? prefix, to: subject ?? `${prefix}\x7f` };
}
export const IN_SCOPE = 'subject BETWEEN @from AND @to';

function read(name: string, json: string, position: number): Definition {
  const parsed = Check.safeParse(JSON.parse(json));
  if (parsed.success && position < MOST_CHECKS) return defined(name, parsed.data);
  const flaw = parsed.success
    ? `It is not run: a topic has at most ${MOST_CHECKS} checks. Remove some.`
    : `This is no check that Headwater can read (${describeIssue(parsed.error).slice(0, -1).slice(0, 300)}). Remove it, or save it again.`;
  return { name, check: null, flaw, digest: digestOf(null), policy: null, conflict: false };
}

/** A topic's own check of the same name takes a default's place. */
export function withDefaults(present: Definition[], policy: string, checks: Check[]): Definition[] {
  const all = [...present];
  for (const check of checks) {
    const name = usualName(check);
    const rival = all.find((each) => each.name === name && each.check);
    if (rival && (rival.policy === null || rival.digest === digestOf(check))) continue;
    const isTaken = all.some((each) => each.name === name);
    all.push(defined(isTaken ? `${name}@${policy}` : name, check, policy));
  }
  return all;
}

/** The team's checks, by topic id. */
export function loadOwnChecks(
  store: Store,
  connection: Connection,
  subject?: string,
): Map<string, Definition[]> {
  const rows = store.all<{ subject: string; field: string; value: string; conflict: number }>(
    `SELECT subject, field, value, conflict FROM fields INDEXED BY fields_of_quality
     WHERE workspace = @workspace AND ${IN_SCOPE} AND field GLOB '${CHECK_PREFIX}*' AND value != 'null' AND NOT instr(subject, '#')
     ORDER BY subject, field`,
    scopeOf(connection, subject),
  );
  return new Map(
    [...Map.groupBy(rows, (row) => row.subject)].map(([id, own]) => [
      id,
      own.map(({ field, value, conflict }, position) => ({
        ...read(field.slice(CHECK_PREFIX.length), value, position),
        conflict: conflict === 1,
      })),
    ]),
  );
}

/** What this computer runs, by topic id. */
export function loadDefinitions(
  store: Store,
  connection: Connection,
  subject?: string,
): Map<string, Definition[]> {
  const byTopic = loadOwnChecks(store, connection, subject);
  for (const row of store.all<Record<'subject' | 'policy' | 'checks', string>>(
    `SELECT subject, policy, checks FROM quality_policies WHERE connection = @key AND ${IN_SCOPE} ORDER BY policy`,
    scopeOf(connection, subject),
  )) {
    const all = withDefaults(byTopic.get(row.subject) ?? [], row.policy, JSON.parse(row.checks) as Check[]);
    if (all.length > 0) byTopic.set(row.subject, all);
  }
  return byTopic;
}
