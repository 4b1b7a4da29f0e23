// What needs attention among brokers, topics, groups, access and alerts.
import { FULL_DISK, usedShare } from '../../../shared/capacity.ts';
import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { formatAge, formatBytes } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { VERDICTS } from '../../../shared/wording/lag.ts';
import { formatShare } from '../../../shared/wording/producer.ts';
import { auditAccess } from '../access/audit/audit.ts';
import { isAccessKnown } from '../access/authorizer.ts';
import { listIncidents } from '../alerts/incidents.ts';
import { claimIndex, soleApp } from '../apps/claims.ts';
import { loadApps } from '../apps/load.ts';
import { isReached } from '../audit/subject.ts';
import { describeEntity } from '../catalog/entities.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { readParts } from '../discovery/parts.ts';
import { disksOf, troubledPartitions } from '../housekeeping/health.ts';
import { troubledGroups } from '../lag/attention.ts';
import { replicaTroubles } from './replicas.ts';

export function brokers({ store }: Context, connection: Connection): Attention[] {
  const { key, name: cluster, recording } = connection;
  const about = { cluster, owner: null, about: { kind: 'cluster', name: cluster } } as const;
  const [metadata] = readParts(store, key, ['topics']);
  if (metadata?.state === 'failed' && !recording)
    return [
      {
        ...about,
        severity: 'critical',
        title: `Cannot be reached: ${cluster}`,
        text: metadata.problem?.message ?? '',
      },
    ];
  const silent = store.all<{ id: number; message: string }>(
    "SELECT id, problem ->> 'message' AS message FROM cache_brokers WHERE connection = @key AND problem NOT NULL",
    { key },
  );
  const disks = (disksOf(store, connection) ?? []).flatMap((disk): Attention | [] => {
    const { broker, path, offline, usableBytes } = disk;
    const share = usedShare(disk) ?? 0;
    if (offline)
      return {
        ...about,
        severity: 'critical',
        title: `Disk offline: broker ${broker}`,
        text: `It cannot use ${path}.`,
      };
    if (share < FULL_DISK.warning) return [];
    const text = `The volume of ${path} is ${formatShare(share)} full, with ${formatBytes(usableBytes ?? 0)} left.`;
    return {
      ...about,
      severity: share >= FULL_DISK.critical ? 'critical' : 'warning',
      title: `Disk nearly full: broker ${broker}`,
      text,
    };
  });
  return [
    ...silent.map(({ id, message }): Attention => ({
      ...about,
      severity: 'critical',
      title: `No answer: broker ${id}`,
      text: message,
    })),
    ...disks,
  ];
}

export const topics = ({ store }: Context, connection: Connection): Attention[] =>
  replicaTroubles(connection.name, troubledPartitions(store, connection));

/** A group without an owner of its own has its application's. The applications are loaded only if one is asked about. */
function groupOwners({ store }: Context, connection: Connection) {
  let claimants: ReturnType<typeof claimIndex> | undefined;
  return (group: string) => {
    claimants ??= claimIndex(loadApps(store, connection));
    return soleApp(claimants('group', group))?.owner ?? null;
  };
}

export function groups(context: Context, connection: Connection): Attention[] {
  const ownerOf = groupOwners(context, connection);
  return troubledGroups(context, connection)
    .filter(({ severity }) => severity !== 'info')
    .map(({ name, owner, verdict, reason, severity }) => ({
      cluster: connection.name,
      severity,
      owner: owner ?? ownerOf(name),
      title: `${VERDICTS[verdict]}: ${name}`,
      text: reason,
      about: { kind: 'group', name },
    }));
}

/** The audit's lesser findings can wait for a review. */
export async function access(context: Context, connection: Connection): Promise<Attention[]> {
  if (!isReached(connection) || !isAccessKnown(context, connection)) return [];
  const { findings } = await auditAccess(context, connection, 'critical');
  return findings
    .filter(({ accepted }) => !accepted)
    .map(({ id, cluster, kind, title, text, owner }) => ({
      cluster,
      title,
      text,
      owner,
      // Too much access is a risk. Too little is an outage.
      severity: kind === 'missing' ? 'critical' : 'warning',
      about: { kind: 'finding', name: id },
    }));
}

export function incidents(context: Context, connection: Connection): Attention[] {
  const ownerOf = groupOwners(context, connection);
  return listIncidents(context, connection).map(
    ({ cluster, entity, name, title, detail, since, kind: rule, service, unknownWhy }) => {
      const kind =
        (['group', 'topic', 'app'] as const).find((each) => each === parseId(entity ?? '')?.kind) ??
        'cluster';
      const owner =
        entity &&
        (describeEntity(context.store, [connection], entity).owner ??
          (kind === 'group' ? ownerOf(name) : null));
      return {
        cluster,
        severity: service?.live === false ? 'warning' : 'critical',
        title,
        text: `${detail} It began ${formatAge(since, Date.parse(context.now()))}${service ? ', the service says' : ''}.${service?.live === false ? ` ${unknownWhy}` : ''}`,
        owner,
        about: { kind: rule === 'quality' ? rule : kind, name },
      };
    },
  );
}
