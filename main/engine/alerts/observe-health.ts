import { plural } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { healthOf } from '../apps/health.ts';
import { loadApps } from '../apps/load.ts';
import { readParts } from '../discovery/parts.ts';
import { fromPart, globOf, type Finding, type Observer } from './observation.ts';

const NAMED_TOPICS = 3;

export const observeApps: Observer = (context, connection, rule) => {
  // No claim on the governance topic opens or closes an incident.
  const health = healthOf(context, connection.workspace, undefined, 'own');
  const covered = loadApps(context.store, connection).filter(({ name }) =>
    context.store.count('SELECT @name GLOB @glob', { name, glob: globOf(rule) }),
  );
  function judgeApp({ id, name }: { id: string; name: string }): Finding {
    const { state, reason, checkedAt } = health(id);
    const at = checkedAt ?? context.now();
    if (state === 'degraded')
      return { state: 'bad', at, entity: id, title: `${name} is degraded`, detail: reason };
    return state === 'unknown' ? { state, why: reason } : { state: 'good', at };
  }
  return { findings: new Map(covered.map((app) => [app.name, judgeApp(app)])), incomplete: null };
};

/** One incident for all the topics, since one broker that fails touches most of them. */
export const observePartitions: Observer = (context, connection, rule) => {
  const observation = fromPart(context, connection, 'topics', (at) => {
    const topics = context.store.all<{ name: string; subject: string; partitions: number }>(
      `SELECT name, subject, iif(@kind = 'offline', offline, under_replicated) AS partitions
       FROM cache_entities e JOIN cache_topics t ON t.entity = e.id WHERE connection = @key AND name GLOB @glob ORDER BY name`,
      { key: connection.key, kind: rule.kind, glob: globOf(rule) },
    );
    const hit = topics.filter(({ partitions }) => partitions > 0);
    const count = sumOf(hit, ({ partitions }) => partitions);
    const names = hit.slice(0, NAMED_TOPICS).map(({ name }) => name);
    if (hit.length > NAMED_TOPICS) names.push(`and ${plural(hit.length - NAMED_TOPICS, 'more topic')}`);
    const finding: Finding =
      count === 0
        ? { state: 'good', at }
        : {
            state: 'bad',
            at,
            entity: (hit.length === 1 && hit[0]?.subject) || null,
            title: `${plural(count, 'partition')} ${count === 1 ? 'is' : 'are'} ${rule.kind}`,
            detail: `${rule.kind === 'offline' ? 'No broker leads' : 'A replica is out of sync for'} part of ${names.join(', ')}.`,
          };
    return { matched: topics.length, findings: new Map(topics.length > 0 ? [[rule.target, finding]] : []) };
  });
  // A topic that could not be described may be the one at fault.
  if (observation.incomplete && observation.findings.get(rule.target)?.state === 'good')
    observation.findings.set(rule.target, { state: 'unknown', why: observation.incomplete });
  return observation;
};

/** Only true straight after a refresh: the cache does not say when one failed. */
export const observeReach: Observer = ({ store, now }, { key, name }, { target }) => {
  const [status] = readParts(store, key, ['topics']);
  const finding: Finding =
    status?.state === 'failed' && status.problem
      ? {
          state: 'bad',
          at: now(),
          entity: null,
          title: `${name} cannot be reached`,
          detail: status.problem.message,
        }
      : { state: 'good', at: now() };
  return { findings: new Map([[target, finding]]), incomplete: null };
};
