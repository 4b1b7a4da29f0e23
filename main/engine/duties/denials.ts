// Each partition of a log has its own count of a denial, so only its holder ever writes that.
import type { Denial } from '../../../shared/contract/audit.ts';
import { sumOf } from '../../../shared/lists.ts';
import type { NamedDenial } from '../audit/auditor.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';
import type { Station } from './duty.ts';
import { differences, type Posting } from './post.ts';
import { asRead, readStatuses, shortDigest, statusId, type Said } from './status.ts';

/** A client can make up names without end. */
const MOST_PER_PARTITION = 1000;

type Tally = Pick<Denial, 'count' | 'firstSeen' | 'lastSeen'>;

export const denialKey = (
  denial: Pick<Denial, 'principal' | 'operation' | 'resourceType' | 'resource' | 'source'>,
) =>
  JSON.stringify([denial.principal, denial.operation, denial.resourceType, denial.resource, denial.source]);

const sum = <Kept extends Tally>(a: Kept, b: Kept | undefined): Kept =>
  b
    ? {
        ...(a.lastSeen >= b.lastSeen ? a : b),
        count: a.count + b.count,
        firstSeen: a.firstSeen < b.firstSeen ? a.firstSeen : b.firstSeen,
      }
    : a;

/** Lines that are read again after a crash are not counted again: each count says up to which offset it goes. */
export function denialPostings(
  { context, serving, connection }: Pick<Station, 'context' | 'serving' | 'connection'>,
  place: string,
  denials: NamedDenial[],
): Posting[] {
  if (denials.length === 0) return [];
  const known = readStatuses(context.store, connection.workspace, 'denial', connection.clusterId, place);
  const before = new Map(known.map(({ id, data }) => [id, data]));
  const wanted = new Map<string, Said<'denial'>>(before);
  for (const { event, access, resource, checks, firstMs, lastMs } of denials) {
    const { operation, resourceType } = access;
    const about = { principal: event.principal, operation, resourceType, resource, source: event.kind };
    const id = statusId('denial', connection.clusterId, place, shortDigest(denialKey(about)));
    const counted = BigInt(before.get(id)?.through ?? -1);
    const fresh = checks.filter(([offset]) => BigInt(offset) > counted);
    const [last] = fresh.at(-1) ?? [];
    if (last === undefined) continue;
    const earlier = wanted.get(id);
    const through = BigInt(earlier?.through ?? -1) > BigInt(last) ? earlier?.through : last;
    const added = asRead('denial', {
      ...about,
      instance: serving.instance,
      host: event.host,
      clientId: event.clientId || null,
      count: Math.min(Math.max(0, Math.trunc(sumOf(fresh, ([, count]) => count))), 2 ** 40),
      firstSeen: new Date(firstMs).toISOString(),
      lastSeen: new Date(lastMs).toISOString(),
      through: last,
    });
    wanted.set(id, { ...sum(added, earlier), through: through ?? last });
  }
  const latest = [...wanted].sort(([, a], [, b]) => b.lastSeen.localeCompare(a.lastSeen));
  return differences(context, known, new Map(latest.slice(0, MOST_PER_PARTITION)));
}

/** What this laptop's logs and the service show. Both may have read the same lines, so they are never added up. */
export function listDenials(store: Store, { name: cluster, workspace, clusterId }: Connection): Denial[] {
  if (clusterId === null) return [];
  const all = new Map<string, Denial>();
  for (const { data } of readStatuses(store, workspace, 'denial', clusterId)) {
    const { through, instance, ...denial } = data;
    all.set(denialKey(denial), sum<Denial>({ ...denial, cluster, instance }, all.get(denialKey(denial))));
  }
  for (const own of store.all<Denial>(
    `SELECT @cluster AS cluster, principal, operation, resource_type AS resourceType, resource, source, host,
       client_id AS clientId, count, first_seen AS firstSeen, last_seen AS lastSeen
     FROM log_denials WHERE cluster_id = @clusterId`,
    { cluster, clusterId },
  ))
    if (own.lastSeen >= (all.get(denialKey(own))?.lastSeen ?? '')) all.set(denialKey(own), own);
  return [...all.values()].sort((a, b) => b.lastSeen.localeCompare(a.lastSeen));
}
