// What needs attention among producers and applications.
import type { Denial } from '../../../shared/contract/audit.ts';
import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { producerLabel } from '../../../shared/wording/producer.ts';
import { DAY_MS } from '../../../shared/time.ts';
import { healthOf } from '../apps/health.ts';
import { loadApps } from '../apps/load.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listDenials } from '../duties/denials.ts';
import { examine } from '../diagnosis/writers.ts';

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
export function denials({ store, now }: Context, connection: Connection): Attention[] {
  const nowMs = Date.parse(now());
  const recent = listDenials(store, connection).filter(
    ({ operation, lastSeen }) =>
      ['READ', 'WRITE'].includes(operation) && nowMs - Date.parse(lastSeen) < DAY_MS,
  );
  return [...Map.groupBy(recent, ({ principal }) => principal)]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([principal, own]) => {
      const { operation, resource, lastSeen, instance } = own[0] as Denial;
      const others = new Set(own.map((each) => each.resource)).size - 1;
      const more = others > 0 ? `, and access to ${plural(others, 'other resource')} in the last day` : '';
      return {
        cluster: connection.name,
        owner: null,
        severity: 'warning',
        title: `Denied: ${principal}`,
        text: `${instance ? 'The service says that it' : 'It'} was refused ${operation} on ${resource} ${formatAge(lastSeen, nowMs)}${more}.`,
        about: { kind: 'denials', name: principal },
      };
    });
}
