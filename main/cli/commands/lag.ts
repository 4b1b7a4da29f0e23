import type { Command } from 'commander';
import type { LagHistory, LagPoint } from '../../../shared/contract/lag.ts';
import { formatCount, formatDuration } from '../../../shared/format.ts';
import { formatAgeMs } from '../../../shared/wording/lag.ts';
import { parseTime } from '../../../shared/parse-time.ts';
import { fail } from '../../../shared/problem.ts';
import { checkSources, fromCache } from '../cache.ts';
import { orUnknown } from '../columns.ts';
import { groupFacts, groupSections } from '../group-report.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';

type Line = LagPoint | { time: string; until: string; lag: null; lagMs: null; source: 'gap' };

const HISTORY_COLUMNS: Column<Line>[] = [
  { header: 'TIME (UTC)', cell: ({ time }) => time.slice(0, 19).replace('T', ' ') },
  {
    header: 'LAG',
    right: true,
    cell: (line) =>
      line.lag === null ? 'unknown' : `${line.partial ? 'at least ' : ''}${formatCount(line.lag)}`,
  },
  { header: 'IN', cell: (line) => (line.lag === null ? '' : line.lagUnit) },
  { header: 'TIME LAG', cell: ({ lagMs }) => orUnknown(lagMs, formatAgeMs), right: true },
  {
    header: 'SOURCE',
    cell: ({ source, time, until }) =>
      source === 'gap' ? `gap of ${formatDuration(Date.parse(until) - Date.parse(time))}` : source,
  },
];

const linesOf = ({ points, gaps }: LagHistory): Line[] =>
  [
    ...points,
    ...gaps.map(({ from: time, until }): Line => ({ time, until, lag: null, lagMs: null, source: 'gap' })),
  ].sort((a, b) => Date.parse(a.time) - Date.parse(b.time));

async function lag(session: Session, typed: string, { since, history }: { since?: string; history?: true }) {
  const { call, out } = session;
  const nowMs = Date.now();
  const spanMs = nowMs - parseTime(since ?? '1h', nowMs);
  if (spanMs <= 0) fail('bad-input', `${since} is not in the past.`, 'Give a time such as 6h or 7d.');
  const { name: cluster } = await call('clusters.get', { cluster: session.cluster });
  const find = (name: string) => call('groups.get', { cluster, name });
  const detail = await fromCache(
    session,
    async () =>
      (await find(typed)) ??
      (await find(typed.replace(/^group:/, ''))) ??
      fail(
        'not-found',
        `No group named ${typed} is visible on ${cluster}.`,
        'List them with `headwater groups`.',
      ),
    'groups',
  );
  const { group, acls, ...details } = detail;
  if (history || since) {
    const past = await call('groups.history', { cluster, name: group.name, spanMs });
    out.list(linesOf(past), HISTORY_COLUMNS, 'Nothing is known for this time.');
    if (past.prometheus?.problem) out.problem(past.prometheus.problem, 'warning');
    else if (past.prometheus?.metric === null)
      out.note('Prometheus has no lag of this group to fill the gaps with.');
    return;
  }
  out.result({ ...group, details }, [['group', group.name], ...groupFacts(detail)]);
  out.text(groupSections(detail));
  await checkSources({ ...session, cluster }, ['groups', 'offsets']);
}

export function addLagCommand(program: Command): void {
  program
    .command('lag <group>')
    .description("show a group's verdict, members and lag on each partition, or its history")
    .option('--history', 'list its lag over the last hour')
    .option('--since <time>', 'list its lag since then: 6h, 7d or a date')
    .addHelpText('after', examples('lag billing', 'lag billing --since 24h --json'))
    .action(withSession(lag));
}
