// What needs attention among producers and applications.
import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { producerLabel } from '../../../shared/producer-wording.ts';
import { healthOf } from '../apps/health.ts';
import { loadApps } from '../apps/load.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { examine } from '../diagnosis/writers.ts';

const DAY_MS = 86_400_000;
const STALE_MS = 10 * 60_000;

export function producers(context: Context, connection: Connection): Attention[] {
  const nowMs = Date.parse(context.now());
  return examine(context, connection).flatMap(
    ({ writer: { cluster, topic, producerId, app, owner, findings, surveyedAt } }) => {
      // The topic's own entry stands for all of its producers.
      const worst = findings.find(({ severity, kind }) => severity !== 'info' && kind !== 'under-replicated');
      if (!worst) return [];
      const age =
        !connection.recording && nowMs - Date.parse(surveyedAt) > STALE_MS
          ? ` Last surveyed ${formatAge(surveyedAt, nowMs)}.`
          : '';
      return {
        cluster,
        owner,
        severity: worst.severity,
        title: `${worst.title}: ${app ?? producerLabel(producerId)} on ${topic}`,
        text: worst.text + age,
        about: { kind: 'producer' as const, topic, producerId },
      };
    },
  );
}

export function degradedApps(context: Context, via: Connection): Attention[] {
  const health = healthOf(context, via.workspace);
  return loadApps(context.store, via).flatMap(({ id, name, owner }) => {
    const { state, reason } = health(id);
    return state === 'degraded'
      ? {
          cluster: via.name,
          owner,
          severity: 'warning' as const,
          title: `Degraded: ${name}`,
          text: reason,
          about: { kind: 'app' as const, name },
        }
      : [];
  });
}

/** Clients that list topics are refused DESCRIBE all the time, so only reads and writes count. */
export function denials({ store, now }: Context, { name: cluster, clusterId }: Connection): Attention[] {
  const nowMs = Date.parse(now());
  return store
    .all<{ principal: string; operation: string; resource: string; lastSeen: string; others: number }>(
      `SELECT principal, operation, resource, max(last_seen) AS lastSeen, count(DISTINCT resource) - 1 AS others
       FROM log_denials WHERE cluster_id = @clusterId AND last_seen > @since AND operation IN ('READ', 'WRITE') GROUP BY principal`,
      { clusterId, since: new Date(nowMs - DAY_MS).toISOString() },
    )
    .map(({ principal, operation, resource, lastSeen, others }) => ({
      cluster,
      owner: null,
      severity: 'warning',
      title: `Denied: ${principal}`,
      text: `It was refused ${operation} on ${resource} ${formatAge(lastSeen, nowMs)}${others > 0 ? `, and access to ${plural(others, 'other resource')} in the last day` : ''}.`,
      about: { kind: 'denials', name: principal },
    }));
}
