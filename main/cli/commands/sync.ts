import type { Command } from 'commander';
import type { ClusterStatus } from '../../../shared/contract/discovery.ts';
import type { WorkspaceStatus } from '../../../shared/contract/governance.ts';
import { formatAge, formatCount, plural } from '../../../shared/format.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { problem, type Problem } from '../../../shared/problem.ts';
import { noteUnsampled, onCluster, statuses, sync } from '../cache.ts';
import { orUnknown } from '../columns.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { warnOfStores } from '../store-report.ts';

const NOUNS = { brokers: 'broker', topics: 'topic', groups: 'group', acls: 'ACL', quotas: 'quota' } as const;

async function withWorkspace({ call }: Session, status: ClusterStatus) {
  const { progress, ...rest } = status;
  const { mode, recording } = await call('clusters.get', { cluster: status.cluster });
  const [governance] = await call('governance.status', { cluster: status.cluster });
  return { ...rest, mode, recording, governance: governance as WorkspaceStatus };
}
type Report = Awaited<ReturnType<typeof withWorkspace>>;

const describeCounts = ({ counts, parts, subjects }: Report): string =>
  Object.entries(NOUNS)
    .map(([key, noun]) => {
      const count = counts[key as keyof typeof NOUNS];
      if (count !== null) return plural(count, noun);
      const off = parts.some(({ part, problem }) => part === key && problem?.code === 'acls-off');
      return `${noun}s ${off ? 'off' : 'unknown'}`;
    })
    .concat(subjects === null ? [] : plural(subjects, 'subject'))
    .join(', ');

function describeEdits(workspace: WorkspaceStatus): string {
  const { decisions, readAt, conflicts, setAside } = workspace;
  const waiting = (['queued', 'blocked', 'local', 'missing'] as const).filter((state) => workspace[state]);
  return [
    readAt === null && decisions === 0 ? 'edits unknown' : plural(decisions, 'edit'),
    ...waiting.map((state) => `${formatCount(workspace[state])} ${state}`),
    ...(conflicts > 0 ? [plural(conflicts, 'conflict')] : []),
    ...(setAside > 0 ? [`${plural(setAside, 'bad record')} set aside`] : []),
  ].join(', ');
}

/** Each once, and never one that only repeats why the cluster cannot be reached. */
function lesserProblems({ problem: failure, parts, governance }: Report): Problem[] {
  const { topic, lost, missing, readProblem, publishProblem } = governance;
  const loss =
    lost &&
    problem(
      'governance-lost',
      `${topic} was ${lost}, and lacks ${plural(missing, 'edit')} that this computer has.`,
      'To publish them again: headwater republish',
    );
  const all = [...parts.map((part) => part.problem), readProblem, publishProblem, loss];
  const others = all.flatMap((each) => (each && each.code !== failure?.code ? [each] : []));
  return uniqueBy(others, (each) => each.message);
}

async function syncAll(session: Session, options: { sample: boolean; sampleAll?: boolean }): Promise<number> {
  const { out } = session;
  await statuses(session);
  const synced = await sync(
    session,
    session.cluster,
    options.sampleAll ? 'all' : options.sample ? 'some' : 'none',
  );
  for (const status of synced) {
    const report = await withWorkspace(session, status);
    const { cluster, recording, problem: failure, governance } = report;
    const summary = recording
      ? `${cluster} is a recording, so there is nothing to sync.`
      : `Synced ${cluster}: ${describeCounts(report)}; ${describeEdits(governance)}.`;
    out.result(report, failure ? [] : [summary]);
    if (!failure && !recording && options.sample && report.sampling.enabled) noteUnsampled(session, [status]);
    // That ACLs are off is a fact about the cluster, which the summary gives.
    for (const each of lesserProblems(report).filter(({ code }) => code !== 'acls-off'))
      out.problem(onCluster(cluster, each), 'warning');
    if (failure) out.problem(onCluster(cluster, failure));
  }
  await warnOfStores(session);
  for (const { cluster } of synced) {
    const unread = (await session.call('ranger.status', { cluster }))?.problem;
    if (unread) out.problem(onCluster(cluster, unread), 'warning');
  }
  return synced.some((status) => status.problem) ? Exit.FAILED : Exit.DONE;
}

function statusLines(report: Report): [string, string][] {
  const { cluster, clusterId, mode, recording, syncedAt, problem: failure, governance } = report;
  const { sampled, waiting, unreadable } = report.sampling;
  const read = (time: string | null) => (time ? `read ${formatAge(time)}` : 'never read');
  const host = governance.cluster === cluster ? '' : ` on ${governance.cluster}`;
  const absent = governance.exists === false && !governance.lost ? ' (made by the first edit)' : '';
  const problems = [...(failure ? [failure] : []), ...lesserProblems(report)];
  return [
    ['Cluster', `${cluster} (${recording ? 'a recording' : `${mode} mode`})`],
    ['Id', orUnknown(clusterId)],
    ['Cache', `${read(syncedAt)}${failure ? '; the last try failed' : ''}`],
    ['Holds', describeCounts(report)],
    [
      'Sampled',
      `${plural(sampled, 'topic')}, ${formatCount(waiting)} not yet, ${formatCount(unreadable)} unreadable`,
    ],
    ['Workspace', `${governance.topic}${host}${absent}, ${read(governance.readAt)}`],
    ['Metadata', describeEdits(governance)],
    ...problems.flatMap(({ message, remedy }): [string, string][] => [
      ['Problem', message],
      ['', remedy],
    ]),
  ];
}

async function status(session: Session): Promise<void> {
  for (const [index, each] of (await statuses(session)).entries()) {
    const report = await withWorkspace(session, each);
    const gap: [string, string][] = index > 0 ? [['', '']] : [];
    session.out.result(report, [...gap, ...statusLines(report)]);
  }
}

export function addSyncCommands(program: Command): void {
  program
    .command('sync')
    .description('refresh the cache, send waiting edits and read those of others')
    .option('--no-sample', 'read no records to learn the fields of topics')
    .option('--sample-all', 'sample every topic that is due, however long it takes')
    .addHelpText('after', examples('sync', 'sync --cluster prod --json'))
    .action(withSession(syncAll));

  program
    .command('status')
    .description('say what the last sync found, without contacting a broker')
    .addHelpText('after', examples('status', 'status --json'))
    .action(withSession(status));
}
