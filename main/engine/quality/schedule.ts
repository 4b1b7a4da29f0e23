// What runs in the background. Only this laptop's own settings count here; a policy runs its topics itself.
import { parseSpan } from '../../../shared/wording/alert.ts';
import type { Schedule } from '../../../shared/contract/quality.ts';
import { describeSpan } from '../../../shared/wording/quality.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import type { Store } from '../store/store.ts';
import { ruleOfTopics } from './coverage.ts';
import { loadDefinitions } from './definitions.ts';
import type { CheckedTopic } from './outcome.ts';
import { loadResults } from './results.ts';
import { visibleTopics } from './status.ts';

export const ALL_TOPICS = '*';
/** For a topic that an alert rule covers. */
const RULE_EVERY = '5m';

const loadWatches = (store: Store, { key }: Connection) =>
  new Map(
    store
      .all<{ subject: string; every: string }>(
        'SELECT subject, every FROM quality_watches WHERE connection = @key',
        { key },
      )
      .map(({ subject, every }) => [subject, every]),
  );

export function setWatch(store: Store, { key }: Connection, subject: string, every: string | null): void {
  store.run(
    every === null
      ? 'DELETE FROM quality_watches WHERE connection = @key AND subject = @subject'
      : 'INSERT OR REPLACE INTO quality_watches VALUES (@key, @subject, @every)',
    { key, subject, every },
  );
}

export function scheduleOf(store: Store, connection: Connection, subject: string): Schedule {
  const watches = loadWatches(store, connection);
  const forAll = subject === ALL_TOPICS ? undefined : watches.get(ALL_TOPICS);
  const policies = store.all<{ policy: string; every: string }>(
    `SELECT DISTINCT policy, every FROM quality_policies WHERE connection = @key AND @subject IN (subject, '${ALL_TOPICS}')`,
    { key: connection.key, subject },
  );
  const others = [
    ...policies.map(({ policy, every }) => `every ${describeSpan(every)} by the policy ${policy}`),
    forAll && `every ${describeSpan(forAll)} with all topics`,
    ruleOfTopics(store, connection, [subject]).get(subject)?.byName &&
      `every ${describeSpan(RULE_EVERY)} for an alert rule`,
  ];
  return { every: watches.get(subject) ?? null, others: others.filter((each) => typeof each === 'string') };
}

/** The longest overdue first. A new or edited check waits its turn, so that no edit on the topic speeds the schedule up. */
export function dueTopics(
  { store, now }: Pick<Context, 'store' | 'now'>,
  connection: Connection,
  ranAtMs: Map<string, number>,
): CheckedTopic[] {
  const watches = loadWatches(store, connection);
  const rules =
    "SELECT count(*) FROM alert_rules WHERE connection = @key AND kind = 'quality' AND enabled AND NOT instr(target, ':')";
  if (watches.size === 0 && store.count(rules, { key: connection.key }) === 0) return [];
  const definitions = loadDefinitions(store, connection);
  const covered = ruleOfTopics(store, connection, definitions.keys());
  const resultOf = loadResults(store, connection);
  const nowMs = Date.parse(now());
  return visibleTopics(store, connection, definitions.keys())
    .map(({ id, name }) => {
      const spans = [
        watches.get(id),
        watches.get(ALL_TOPICS),
        covered.get(id)?.byName ? RULE_EVERY : undefined,
      ];
      const everyMs = Math.min(...spans.flatMap((span) => (span ? parseSpan(span) : [])));
      const results = (definitions.get(id) ?? []).flatMap((each) => resultOf(id, each) ?? []);
      const lastMs = Math.max(ranAtMs.get(id) ?? 0, ...results.map(({ checkedAt }) => Date.parse(checkedAt)));
      // The distance either way, for a clock that was set back.
      return { topic: { connection, id, name }, lateMs: Math.abs(nowMs - lastMs) - everyMs };
    })
    .filter(({ lateMs }) => lateMs >= 0)
    .sort((a, b) => b.lateMs - a.lateMs)
    .map(({ topic }) => topic);
}
