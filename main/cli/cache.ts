// Commands read the cache. These fill it when it cannot answer, and say how far it can be trusted.
import { isRefusal, type ClusterStatus, type Part } from '../../shared/contract/discovery.ts';
import { formatAge, plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { fail, problem, ProblemError, toProblem, type Problem } from '../../shared/problem.ts';
import type { Session } from './session.ts';

const STALE_AFTER_MS = 60_000;

const GROUPS_HIDDEN = problem(
  'groups-hidden',
  'There may be more groups: Kafka lists only those that this connection may describe.',
  'Ask a Kafka administrator to grant its principal DESCRIBE on the cluster and on the groups.',
);

/** Where a command's rows come from. `metadata` is what people wrote. */
export type Source = Part | 'metadata';

export async function sync(
  { call, engine, out }: Session,
  cluster?: string,
  sample?: 'none' | 'some' | 'all',
): Promise<ClusterStatus[]> {
  const unsubscribe = engine.subscribe((event) => {
    if (event.type === 'sync-progress' && event.progress)
      out.progress(`Reading ${event.cluster}: ${event.progress.waitingFor.join(', ')}…`);
  });
  try {
    return await call('sync.run', { cluster, sample });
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

/**
 * Before the work, syncs a cluster if it or its governance topic was never read, or if `source` failed and left
 * nothing: the cause may have been cured since. Syncs the others if the work meets an unknown name.
 */
export async function fromCache<Result>(
  session: Session,
  work: () => Promise<Result>,
  source: Source = 'topics',
): Promise<Result> {
  const all = await statuses(session);
  const untried = (await session.call('governance.status', { cluster: session.cluster }))
    .filter(({ readAt, readProblem }) => readAt === null && readProblem === null)
    .flatMap(({ clusters }) => clusters);
  const isBlank = (status: ClusterStatus) =>
    status.syncedAt === null ||
    untried.includes(status.cluster) ||
    whyUnknown(status, source) !== null ||
    status.parts.some(({ part, state }) => part === source && state === 'never');
  const syncEach = (some: ClusterStatus[]) => Promise.all(some.map(({ cluster }) => sync(session, cluster)));
  await syncEach(all.filter(isBlank));
  const isNotFound = (error: unknown) => ['not-found', 'unknown-decision'].includes(toProblem(error).code);
  try {
    return await work();
  } catch (error) {
    if (!isNotFound(error)) throw error;
  }
  await syncEach(all.filter((status) => !isBlank(status)));
  try {
    return await work();
  } catch (error) {
    if (!isNotFound(error)) throw error;
    // A cluster that did not answer may well have it.
    const silent = (await statuses(session)).find((status) => status.problem);
    if (!silent?.problem) throw error;
    const message = `That is not in the cache, and ${silent.cluster} could not be asked. ${silent.problem.message}`;
    throw new ProblemError({ ...silent.problem, message });
  }
}

/** The entity to read about. An app, a team or the like that nobody has written about is a typo, as a topic would be. */
export function findEntity(session: Session, entity: string) {
  const { call, cluster } = session;
  return fromCache(session, async () => {
    const found = await call('entities.get', { cluster, entity });
    if (found.visible || found.id.startsWith('kafka://')) return found;
    if ((await call('metadata.history', { cluster: found.cluster, entity: found.id })).length > 0)
      return found;
    // A dropped table, whose columns people wrote about.
    if (
      (await call('datasets.get', { cluster, entity: found.id }))?.fields.some(({ id }) =>
        id.startsWith(`${found.id}#`),
      )
    )
      return found;
    if (
      found.kind === 'team' &&
      (await call('teams.list', { cluster })).some(({ name }) => name === found.name)
    )
      return found;
    fail('not-found', `Nothing is known about ${entity}.`, 'Check the spelling with `headwater search`.');
  });
}

export const onCluster = (cluster: string, cause: Problem): Problem => ({
  ...cause,
  message: `${cluster}: ${cause.message}`,
});

/** Why the cache has no answer at all. An empty list would claim that there is nothing. */
function whyUnknown({ parts, counts, subjects, reachable }: ClusterStatus, source: Source): Problem | null {
  const status = parts.find(({ part }) => part === source);
  if (status?.state !== 'failed' || !status.problem) return null;
  const refused = isRefusal(status.problem);
  const hasRows = Boolean(source === 'schemas' ? subjects : counts[source as keyof typeof counts]);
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
  if (status.problem) {
    const message = `The last sync failed. ${status.problem.message}`;
    return [shownAsOf({ ...status.problem, message }, syncedAt)];
  }

  // Only these keep their last rows when they fail alone. Any other figure becomes unknown.
  const keepsRows = (part: Part) =>
    part === 'schemas' || ((part === 'acls' || part === 'quotas') && Boolean(status.counts[part]));
  const found = parts.flatMap(({ part, problem: cause, syncedAt: time }) =>
    cause ? [shownAsOf(cause, keepsRows(part) ? time : null)] : [],
  );
  // Both need DESCRIBE on the cluster. Without it, Kafka leaves groups out and reports no error.
  const aclsDenied = status.parts.some(({ part, problem }) => part === 'acls' && problem?.code === 'denied');
  if (aclsDenied && sources.includes('groups')) found.push(GROUPS_HIDDEN);
  const readAt = [status.syncedAt];
  if (sources.includes('metadata')) {
    const [workspace] = await call('governance.status', { cluster });
    if (workspace?.readProblem) found.push(shownAsOf(workspace.readProblem, workspace.readAt));
    else readAt.push(workspace?.readAt ?? null);
  }
  const [oldest] = readAt.filter((time) => time !== null).sort();
  if (oldest && Date.now() - Date.parse(oldest) > STALE_AFTER_MS)
    found.push(problem('stale', `Last read ${formatAge(oldest)}.`, 'To refresh: headwater sync'));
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

/** A search cannot find the fields of these. */
export function noteUnsampled({ out }: Session, all: ClusterStatus[]): void {
  const waiting = sumOf(all, ({ sampling }) => sampling.waiting);
  if (waiting > 0)
    out.note(
      `Not sampled for fields yet: ${plural(waiting, 'topic')}. To finish: headwater sync --sample-all`,
    );
}

/** The one cluster that a command is about. If it has never been read, it is now. */
export async function reachedCluster(session: Session): Promise<string> {
  const { name } = await session.call('clusters.get', { cluster: session.cluster });
  const [status] = await session.call('sync.status', { cluster: name });
  const [synced] = status?.syncedAt === null ? await sync(session, name, 'none') : [];
  if (synced?.problem) throw new ProblemError(synced.problem);
  return name;
}
