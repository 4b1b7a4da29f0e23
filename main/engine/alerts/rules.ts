import { ALERT_KINDS } from '../../../shared/wording/alert.ts';
import { USUAL_CLEAR_MS, USUAL_FOR_MS, type AlertRule } from '../../../shared/contract/alerts.ts';
import type { Input } from '../../../shared/contract/index.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { fromJson } from '../store/store.ts';

type Settings = Omit<AlertRule, 'id' | 'cluster' | 'coverage'>;

export const listRules = ({ store }: Context, { key, name: cluster }: Connection): AlertRule[] =>
  store
    .all<Omit<AlertRule, 'enabled' | 'coverage'> & { enabled: number; coverage: string | null }>(
      `SELECT id, @cluster AS cluster, kind, target, threshold, for_ms AS forMs, clear_ms AS clearMs, enabled, coverage
       FROM alert_rules WHERE connection = @key ORDER BY id`,
      { key, cluster },
    )
    .map((row) => ({ ...row, enabled: row.enabled === 1, coverage: fromJson(row.coverage) }));

export const findRule = (context: Context, id: number): AlertRule =>
  context.connections
    .list()
    .flatMap((connection) => listRules(context, connection))
    .find((rule) => rule.id === id) ??
  fail('unknown-rule', `There is no alert rule ${id}.`, 'List them: headwater alerts rules');

const sameCondition = (a: Settings, b: Settings) =>
  a.kind === b.kind && a.target === b.target && a.threshold === b.threshold;

function assertSound(rule: Settings, others: AlertRule[]): void {
  const { label, covers, threshold } = ALERT_KINDS[rule.kind];
  const about = `A rule on “${label.toLowerCase()}”`;
  if (threshold && rule.threshold === null)
    fail(
      'bad-input',
      `${about} needs a limit.`,
      `Give one, such as ${threshold === 'time' ? '15m' : '10000'}.`,
    );
  if (!threshold && rule.threshold !== null) fail('bad-input', `${about} has no limit.`, 'Leave it out.');
  if (threshold === 'time' && (rule.threshold ?? 0) < 1000)
    fail('bad-input', `${about} needs a limit of a second or more.`, 'Give a longer one, such as 15m.');
  if (!covers && rule.target !== '*') fail('bad-input', `${about} takes no name.`, 'Leave it out.');
  const twin = others.find((other) => sameCondition(rule, other));
  if (twin)
    fail(
      'rule-exists',
      `Rule ${twin.id} has the same condition.`,
      'Edit that one: two would each raise a notification.',
    );
}

export function addRule(context: Context, connection: Connection, input: Input<'alerts.add'>): number {
  const { kind, target = '*', threshold = null, clearMs = USUAL_CLEAR_MS, enabled = true } = input;
  // A silence has its length in its limit, and a quality check its own tolerance.
  const { forMs = kind === 'silence' || kind === 'quality' ? 0 : USUAL_FOR_MS } = input;
  const rule = { kind, target, threshold, forMs, clearMs, enabled };
  assertSound(rule, listRules(context, connection));
  return context.store.count(
    'INSERT INTO alert_rules VALUES (NULL, @key, @kind, @target, @threshold, @forMs, @clearMs, @enabled, NULL) RETURNING id',
    { ...rule, key: connection.key, enabled: Number(enabled) },
  );
}

function endIncidents({ store, now }: Context, id: number): void {
  store.run('DELETE FROM alert_incidents WHERE rule = @id AND opened_at IS NULL', { id });
  store.run(
    "UPDATE alert_incidents SET closed_at = @time, ending = 'rule-changed' WHERE rule = @id AND closed_at IS NULL",
    { id, time: now() },
  );
}

/** An incident outlives a new limit, so that tuning a rule raises no second notification. */
export function editRule(context: Context, changes: Input<'alerts.edit'>): void {
  const before = findRule(context, changes.id);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  const rule = { ...before, ...Object.fromEntries(given) } as AlertRule;
  const others = listRules(context, context.connections.choose(rule.cluster));
  assertSound(
    rule,
    others.filter(({ id }) => id !== rule.id),
  );
  if (!rule.enabled || rule.target !== before.target) endIncidents(context, rule.id);
  context.store.run(
    `UPDATE alert_rules SET target = @target, threshold = @threshold, for_ms = @forMs, clear_ms = @clearMs,
       enabled = @enabled WHERE id = @id`,
    { ...rule, enabled: Number(rule.enabled), coverage: null },
  );
}

export function removeRule(context: Context, id: number): void {
  endIncidents(context, findRule(context, id).id);
  context.store.run('DELETE FROM alert_rules WHERE id = @id', { id });
}
