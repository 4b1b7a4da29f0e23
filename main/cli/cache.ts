// Commands read the cache. These fill it when it cannot answer, and say how far it can be trusted.
import type { ClusterStatus, Part } from '../../shared/contract/discovery.ts';
import { formatAge } from '../../shared/format.ts';
import { problem, ProblemError, toProblem, type Problem } from '../../shared/problem.ts';
import type { Session } from './session.ts';

const STALE_AFTER_MS = 60_000;

/** Where a command's rows come from. `metadata` is what people wrote. */
export type Source = Part | 'metadata';

export async function sync({ call, engine, out }: Session, cluster?: string): Promise<ClusterStatus[]> {
  const unsubscribe = engine.subscribe((event) => {
    if (event.type === 'sync-progress' && event.progress)
      out.progress(`Reading ${event.cluster}: ${event.progress.waitingFor.join(', ')}…`);
  });
  try {
    return await call('sync.run', { cluster });
  } finally {
    unsubscribe();
    out.progress(null);
  }
}

/** The chosen cluster, or all of them. Having none is an error, not an empty list. */
export async function statuses({ call, cluster }: Session): Promise<ClusterStatus[]> {
  const all = await call('sync.status', { cluster });
  if (all.length === 0) await call('clusters.get', {});
  return all;
}

/** Syncs the clusters that were never read before the work, and the others if the work meets an unknown name. */
export async function fromCache<Result>(session: Session, work: () => Promise<Result>): Promise<Result> {
  const all = await statuses(session);
  const syncEach = (some: ClusterStatus[]) => Promise.all(some.map(({ cluster }) => sync(session, cluster)));
  await syncEach(all.filter(({ syncedAt }) => syncedAt === null));
  const isNotFound = (error: unknown) => toProblem(error).code === 'not-found';
  try {
    return await work();
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
  await syncEach(all.filter(({ syncedAt }) => syncedAt !== null));
  try {
    return await work();
  } catch (error) {
    if (!isNotFound(error)) throw error;
    // A cluster that did not answer may well have it.
    const silent = (await statuses(session)).find((status) => status.problem);
    if (!silent?.problem) throw error;
    const message = `That name is not in the cache, and ${silent.cluster} could not be asked. ${silent.problem.message}`;
    throw new ProblemError({ ...silent.problem, message });
  }
}

export const onCluster = (cluster: string, cause: Problem): Problem => ({
  ...cause,
  message: `${cluster}: ${cause.message}`,
});

/** Why the cache has no answer at all. An empty list would claim that there is nothing. */
function whyUnknown({ parts, counts, reachable }: ClusterStatus, source: Source): Problem | null {
  const status = parts.find(({ part }) => part === source);
  if (status?.state !== 'failed' || !status.problem) return null;
  const refused = ['denied', 'acls-off', 'unsupported'].includes(status.problem.code);
  const hasRows = Boolean(counts[source as keyof typeof counts]);
  return status.syncedAt === null || (!hasRows && (refused || reachable)) ? status.problem : null;
}

async function caveats({ call }: Session, status: ClusterStatus, sources: Source[]): Promise<Problem[]> {
  const { cluster } = status;
  const parts = sources.flatMap((source) => status.parts.filter(({ part }) => part === source));
  const syncedAt = parts[0]?.syncedAt ?? status.syncedAt;
  if ((await call('clusters.get', { cluster })).recording) {
    const message = `This is a recording${syncedAt ? `, made on ${syncedAt.slice(0, 10)}` : ''}.`;
    return [problem('recording', message, 'Connect to a real cluster for live figures.')];
  }
  const shownAsOf = (cause: Problem, time: string | null): Problem =>
    time ? { ...cause, message: `${cause.message} Showing what was read ${formatAge(time)}.` } : cause;
  // Every part then has the same cause.
  if (status.problem) return [shownAsOf(status.problem, syncedAt)];

  // Only these keep their last rows when they fail alone. Any other figure becomes unknown.
  const keepsRows = (part: Part) => (part === 'acls' || part === 'quotas') && Boolean(status.counts[part]);
  const found = parts.flatMap(({ part, problem: cause, syncedAt: time }) =>
    cause ? [shownAsOf(cause, keepsRows(part) ? time : null)] : [],
  );
  if (sources.includes('metadata')) {
    const [workspace] = await call('governance.status', { cluster });
    if (workspace?.readProblem) found.push(shownAsOf(workspace.readProblem, workspace.readAt));
  }
  if (status.syncedAt && Date.now() - Date.parse(status.syncedAt) > STALE_AFTER_MS)
    found.push(problem('stale', `Last read ${formatAge(status.syncedAt)}.`, 'To refresh: headwater sync'));
  return found;
}

/**
 * Warns of what is old or missing in the sources. The first is the one that the rows come from:
 * if it is unknown on every cluster, this throws.
 */
export async function checkSources(session: Session, sources: [Source, ...Source[]]): Promise<void> {
  const all = await statuses(session);
  const unknown = all.map((status) => whyUnknown(status, sources[0]));
  for (const [index, status] of all.entries()) {
    const cause = unknown[index];
    if (cause && index === all.length - 1 && unknown.every(Boolean))
      throw new ProblemError(onCluster(status.cluster, cause));
    for (const caveat of cause ? [cause] : await caveats(session, status, sources))
      session.out.problem(onCluster(status.cluster, caveat), 'warning');
  }
}
