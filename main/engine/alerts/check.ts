// Moves each rule's incidents on by what it observes now.
import type { AlertKind, AlertRule } from '../../../shared/contract/alerts.ts';
import { sumOf } from '../../../shared/lists.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { toJson, type Store } from '../store/store.ts';
import type { Finding, Observation, Observer } from './observation.ts';
import { observeApps, observePartitions, observeReach } from './observe-health.ts';
import { observeLag } from './observe-lag.ts';
import { observeQuality } from './observe-quality.ts';
import { observeSilence } from './observe-silence.ts';
import { listRules } from './rules.ts';

const OBSERVERS: Record<AlertKind, Observer> = {
  lag: observeLag,
  'lag-time': observeLag,
  silence: observeSilence,
  'app-health': observeApps,
  offline: observePartitions,
  'under-replicated': observePartitions,
  unreachable: observeReach,
  quality: observeQuality,
};
const PAST_INCIDENTS_KEPT = 1000;

interface Live {
  id: number;
  name: string;
  since: string;
  openedAt: string | null;
  goodSince: string | null;
}

const hasLasted = (since: string, at: string, ms: number) => Date.parse(at) - Date.parse(since) >= ms;

/** Returns how many rows changed. */
function breach(
  store: Store,
  rule: AlertRule,
  name: string,
  bad: Finding & { state: 'bad' },
  live?: Live,
): number {
  const since = live?.since ?? bad.since ?? bad.at;
  // A silence began before it passed its limit.
  const waitMs = rule.forMs + (bad.since ? (rule.threshold ?? 0) : 0);
  return store.run(
    `INSERT INTO alert_incidents (connection, rule, kind, name, entity, title, detail, since, opened_at)
     SELECT connection, id, kind, @name, @entity, @title, @detail, @since, @openedAt FROM alert_rules WHERE id = @rule
     ON CONFLICT (rule, name) WHERE closed_at IS NULL DO UPDATE SET entity = @entity, title = @title, detail = @detail,
       opened_at = @openedAt, good_since = NULL, unknown_why = NULL
     WHERE (title, detail, opened_at, good_since, unknown_why) IS NOT (@title, @detail, @openedAt, NULL, NULL)`,
    {
      ...bad,
      rule: rule.id,
      name,
      since,
      openedAt: live?.openedAt ?? (hasLasted(since, bad.at, waitMs) ? bad.at : null),
    },
  );
}

/** For an incident whose breach was not seen this time. */
function relent({ store, now }: Context, rule: AlertRule, live: Live, finding: Finding | undefined): number {
  const { id } = live;
  if (live.openedAt === null) return store.run('DELETE FROM alert_incidents WHERE id = @id', { id });
  const close = (ending: string, time: string) =>
    store.run(
      'UPDATE alert_incidents SET closed_at = @time, ending = @ending, unknown_why = NULL WHERE id = @id',
      { id, ending, time },
    );
  if (!finding) return close('gone', now());
  const goodSince = finding.state === 'good' ? (live.goodSince ?? finding.at) : null;
  if (finding.state === 'good' && goodSince && hasLasted(goodSince, finding.at, rule.clearMs))
    return close('resolved', goodSince);
  return store.run(
    `UPDATE alert_incidents SET good_since = @goodSince, unknown_why = @why
     WHERE id = @id AND (good_since, unknown_why) IS NOT (@goodSince, @why)`,
    { id, goodSince, why: finding.state === 'unknown' ? finding.why : null },
  );
}

function coverageOf({ findings, incomplete, matched }: Observation): AlertRule['coverage'] {
  const whys = [...findings.values()].flatMap((finding) => (finding.state === 'unknown' ? finding.why : []));
  return {
    matched: matched ?? findings.size,
    unknown: whys.length && (matched ?? whys.length),
    why: whys[0] ?? incomplete,
  };
}

function checkRule(context: Context, connection: Connection, rule: AlertRule): number {
  const { store } = context;
  const observation = OBSERVERS[rule.kind](context, connection, rule);
  const { findings, incomplete } = observation;
  const rows = store.all<Live>(
    'SELECT id, name, since, opened_at AS openedAt, good_since AS goodSince FROM alert_incidents WHERE rule = @id AND closed_at IS NULL',
    { id: rule.id },
  );
  const live = new Map(rows.map((row) => [row.name, row]));
  let changes = store.run(
    'UPDATE alert_rules SET coverage = @coverage WHERE id = @id AND coverage IS NOT @coverage',
    {
      id: rule.id,
      coverage: toJson(coverageOf(observation)),
    },
  );
  for (const [name, finding] of findings)
    if (finding.state === 'bad') changes += breach(store, rule, name, finding, live.get(name));
  for (const row of rows) {
    const finding =
      findings.get(row.name) ?? (incomplete ? { state: 'unknown' as const, why: incomplete } : undefined);
    if (finding?.state !== 'bad') changes += relent(context, rule, row, finding);
  }
  return changes;
}

/** Nobody saw whether a breach, or its end, lasted through a gap. Incidents that are open stay so. */
export function restartWaits(store: Store, key: number): void {
  store.run('DELETE FROM alert_incidents WHERE connection = @key AND opened_at IS NULL', { key });
  store.run('UPDATE alert_incidents SET good_since = NULL WHERE connection = @key AND closed_at IS NULL', {
    key,
  });
}

export function checkRules(context: Context, key: number, wanted: (rule: AlertRule) => boolean): void {
  const { store, connections, emit } = context;
  const connection = connections.byKey(key);
  if (!connection || connection.recording) return;
  const due = () => listRules(context, connection).filter((rule) => rule.enabled && wanted(rule));
  if (due().length === 0) return;
  const changes = store.transaction(() => {
    const changed = sumOf(due(), (rule) => checkRule(context, connection, rule));
    store.run(
      `DELETE FROM alert_incidents WHERE id IN (SELECT id FROM alert_incidents WHERE connection = @key
         AND closed_at NOT NULL ORDER BY closed_at DESC LIMIT -1 OFFSET @kept)`,
      { key, kept: PAST_INCIDENTS_KEPT },
    );
    return changed;
  });
  if (changes > 0) emit({ type: 'changed' });
}
