// How the destinations look from any laptop: their reports, beside what Kafka says of their groups.
import type { Destination, DestinationState } from '../../../shared/contract/destinations.ts';
import { attempt, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { groupOf } from '../duties/sharing.ts';
import type { Channel } from '../governance/topic.ts';
import { describeGroup } from '../kafka/admin/groups.ts';
import { offsetsOf } from '../kafka/admin/topics.ts';
import { fromJson, toJson } from '../store/store.ts';
import { existingTopic } from './feed.ts';
import type { Letters } from './letters.ts';
import { groupNameOf, loadReports, REPORT_EVERY_MS } from './reports.ts';

const SILENT_AFTER_MS = 2 * REPORT_EVERY_MS + 60_000;

interface Check {
  name: string;
  checkedAt: string;
  members: number | null;
  lag: number | null;
  deadLetters: number | null;
  problem: string | null;
}

interface Signs {
  reportedAt: string;
  failingSince: string | null;
  /** Null if Kafka has not said since the report. */
  members: number | null;
  /** When this laptop last read the topic to its end. Null if its last try failed. */
  readAt: string | null;
}

/** A missing report is silence only if the topic was read when it should have been there. */
export function stateOf({ reportedAt, failingSince, members, readAt }: Signs, now: string): DestinationState {
  if (members === 0) return 'stopped';
  const isOverdueAt = (time: string) => Date.parse(time) - Date.parse(reportedAt) > SILENT_AFTER_MS;
  if (readAt === null) return 'unknown';
  if (isOverdueAt(readAt)) return 'silent';
  if (isOverdueAt(now)) return 'unknown';
  return failingSince === null ? 'running' : 'failing';
}

export function listDestinations({ store, now }: Context, via: Connection): Destination[] {
  const { workspace } = via;
  const reports = loadReports(store, workspace);
  if (reports.length === 0) return [];
  const checks = store.all<Check>(
    `SELECT name, checked_at AS checkedAt, members, lag, dead_letters AS deadLetters, problem
     FROM cache_destinations WHERE workspace = @workspace`,
    { workspace },
  );
  const read = 'SELECT read_at AS readAt FROM workspaces WHERE id = @workspace AND read_problem IS NULL';
  const readAt = store.get<{ readAt: string | null }>(read, { workspace })?.readAt ?? null;
  return reports.map(({ position, ...report }) => {
    const check = checks.find(({ name }) => name === report.name);
    const later = check && check.checkedAt >= report.reportedAt ? check : undefined;
    return {
      ...report,
      cluster: via.name,
      state: stateOf({ ...report, members: later?.members ?? null, readAt }, now()),
      group: groupOf(via, groupNameOf(report.name)),
      lag: check?.lag ?? null,
      deadLetters: later?.deadLetters ?? report.deadLetters,
      checkedAt: check?.checkedAt ?? null,
      checkProblem: fromJson<Problem>(check?.problem ?? null),
    };
  });
}

/** Asks Kafka for each one's members, lag and dead letters. What it will not say becomes unknown. */
export async function checkDestinations(
  context: Context,
  via: Connection,
  channel: Channel,
  letters: Letters,
) {
  const { store, now } = context;
  const { client, workspace, topic } = channel;
  const names = loadReports(store, workspace).map(({ name }) => name);
  if (names.length === 0) return;
  const checkedAt = now();
  // The end first, so that a record which comes meanwhile is not taken for lag.
  const end = await attempt(async () =>
    (await offsetsOf(client, await existingTopic(channel), 'committed-end'))(0),
  );
  const unlessDown = <T>(work: () => Promise<T>) => (!end.ok && end.problem.retriable ? end : attempt(work));
  const [read, groups] = await Promise.all([
    unlessDown(() => letters.read()),
    Promise.all(
      names.map(async (name) => unlessDown(() => describeGroup(client, groupOf(via, groupNameOf(name))))),
    ),
  ]);
  store.transaction(() => {
    store.run('DELETE FROM cache_destinations WHERE workspace = @workspace', { workspace });
    for (const [at, group] of groups.entries()) {
      const name = names[at] ?? '';
      const commits = (group.ok && group.value?.commits) || [];
      const commit = commits.find((each) => each.topic === topic && each.partition === 0);
      store.run(
        'INSERT INTO cache_destinations VALUES (@workspace, @name, @checkedAt, @members, @lag, @deadLetters, @problem)',
        {
          workspace,
          name,
          checkedAt,
          members: group.ok ? (group.value ? (group.value.members?.length ?? null) : 0) : null,
          lag: end.ok && commit ? Math.max(Number(end.value - commit.offset), 0) : null,
          deadLetters: read.ok ? letters.count(name) : null,
          problem: toJson([end, group, read].find((reply) => !reply.ok)?.problem),
        },
      );
    }
  });
}
