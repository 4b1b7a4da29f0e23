// Health, quality and alerts. They are one duty, so that an alert rests on this instance's own results and on no claim.
import { parseSpan, parseThreshold } from '../../../shared/wording/alert.ts';
import { kafkaId, parseId } from '../../../shared/ids.ts';
import { attempt, problem, type Problem } from '../../../shared/problem.ts';
import type { Duties } from '../../../shared/service/duties.ts';
import { checkRules } from '../alerts/check.ts';
import { addRule } from '../alerts/rules.ts';
import { loadRunners } from '../apps/health.ts';
import { lendHosts } from '../apps/hosts.ts';
import { pause } from '../timing/pause.ts';
import { matching } from '../messages/choose-topics.ts';
import { loadDefinitions, loadOwnChecks } from '../quality/definitions.ts';
import { setWatch } from '../quality/schedule.ts';
import { holdDuty, restAfter, type Duty, type Station } from './duty.ts';
import { healthPostings } from './health.ts';
import { holdingsOf } from './holdings.ts';
import { IncidentPublisher } from './incidents-out.ts';
import { ServicePolicies } from './policies.ts';

const SCHEDULE_EVERY_MS = 5000;
const OWN_TABLES = [
  'alert_incidents',
  'alert_rules',
  'quality_watches',
  'quality_approvals',
  'quality_policies',
  'quality_results',
];

/** A quality rule runs the checks that it covers, so one on everything must not reach beyond `quality.topics`. */
function targetsOf({ kind, target }: Duties['alerts'][number], { quality, alerts }: Duties): string[] {
  if (kind !== 'quality' || target !== '*' || !quality || quality.topics.includes('*')) return [target];
  const hasOwnRule = (topics: string) => alerts.some((each) => each.kind === kind && each.target === topics);
  return [...new Set(quality.topics)].filter((topics) => !hasOwnRule(topics));
}

/** The usual keepers then do the work, by these settings alone. */
async function takeUp(duty: Duty, settings: Duties): Promise<void> {
  const { health, quality, alerts } = settings;
  const { context, connection } = duty;
  holdingsOf(context).checking.set(connection.key, duty.speaker);
  lendHosts(context.store, connection, health?.hosts ?? []);
  for (const { topic, check, digest } of quality?.unmask ?? [])
    context.store.run('INSERT OR REPLACE INTO quality_approvals VALUES (@key, @id, @check, @digest)', {
      key: connection.key,
      id: kafkaId(connection.clusterId, 'topic', topic),
      check,
      digest,
    });
  for (const [at, rule] of alerts.entries()) {
    const { kind, over, clearAfter, for: lasting } = rule;
    for (const target of targetsOf(rule, settings)) {
      const added = await attempt(() =>
        addRule(context, connection, {
          kind,
          target,
          threshold: over === undefined ? null : parseThreshold(kind, over),
          forMs: lasting === undefined ? undefined : parseSpan(lasting),
          clearMs: clearAfter === undefined ? undefined : parseSpan(clearAfter),
        }),
      );
      if (!added.ok) duty.warn(`Alert rule ${at + 1}`, added.problem);
    }
  }
}

function layDown({ context, connection }: Duty): void {
  holdingsOf(context).checking.delete(connection.key);
  lendHosts(context.store, connection, []);
  if (context.closing.aborted) return;
  for (const table of OWN_TABLES)
    context.store.run(`DELETE FROM temp.${table} WHERE connection = @key`, { key: connection.key });
}

type Unmask = NonNullable<Duties['quality']>['unmask'][number];

/** An edit of the check ends its approval, and the check would only turn unknown. */
function lapseOf({ context, connection }: Duty, { topic, check, digest }: Unmask): Problem | null {
  const id = kafkaId(connection.clusterId, 'topic', topic);
  const found = loadDefinitions(context.store, connection, id)
    .get(id)
    ?.find(({ name }) => name === check);
  if (found?.digest === digest) return null;
  return problem(
    'not-approved',
    found
      ? `The check ${check} on ${topic} is not the one that the config approves, so it reads no masked field.`
      : `${topic} has no check named ${check}.`,
    `Correct quality.unmask with the name and digest from: headwater quality list ${topic} --json`,
  );
}

/** Returns a round that schedules the topics that have a check and fit the config. */
function qualityScheduler(duty: Duty, quality: Duties['quality']): () => void {
  const { context, connection } = duty;
  const { store } = context;
  const watched = new Set<string>();
  let dueMs = 0;
  return () => {
    if (!quality || performance.now() < dueMs) return;
    // In the first round, a policy has yet to bring its checks.
    for (const [at, each] of dueMs > 0 ? quality.unmask.entries() : [])
      duty.warn(`Entry ${at + 1} of quality.unmask`, lapseOf(duty, each));
    dueMs = performance.now() + SCHEDULE_EVERY_MS;
    const names = [...loadOwnChecks(store, connection).keys()].flatMap((id) => parseId(id)?.name ?? []);
    const due = quality.topics
      .flatMap((each) => matching(context, names, each))
      .filter((name) => !watched.has(name));
    for (const name of due) {
      setWatch(store, connection, kafkaId(connection.clusterId, 'topic', name), quality.every);
      watched.add(name);
    }
  };
}

async function check(duty: Duty, settings: Duties): Promise<void> {
  const { context, services, connection, signal } = duty;
  const incidents = new IncidentPublisher(duty);
  const policies = new ServicePolicies(duty, settings.policies, 'checks');
  const schedule = qualityScheduler(duty, settings.quality);
  try {
    await takeUp(duty, settings);
    incidents.adopt();
    checkRules(context, connection.key, ({ kind }) => kind !== 'unreachable');
    void attempt(() => services.refresher.refresh(connection.key));
    while (!signal.aborted) {
      const startedAtMs = performance.now();
      schedule();
      const runners = settings.health ? [...loadRunners(context, connection.workspace).values()].flat() : [];
      const health = healthPostings(duty, runners);
      if (health.length > 0) checkRules(context, connection.key, ({ kind }) => kind === 'app-health');
      const postings = [...health, ...policies.round()];
      // A failure here must not start the rules' delays afresh.
      const sent = await attempt(() => duty.post(postings).then(() => incidents.publish()));
      duty.warn('Publishing findings', sent.ok ? null : sent.problem);
      await pause(restAfter(startedAtMs, sent.ok), signal);
    }
  } finally {
    await policies.stop();
    layDown(duty);
  }
}

export async function holdChecks(station: Station, settings: Duties): Promise<void> {
  const { health, quality, alerts, policies } = settings;
  if (health || quality || alerts.length + policies.length > 0)
    await holdDuty(station, 'checks', 'Health, quality and alerts', (duty) => check(duty, settings));
}
