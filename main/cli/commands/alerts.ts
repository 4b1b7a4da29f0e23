import { Argument, InvalidArgumentError, type Command } from 'commander';
import {
  describeCoverage,
  describeRule,
  incidentState,
  parseSpan,
  parseThreshold,
} from '../../../shared/wording/alert.ts';
import { AlertKind, type AlertRule, type Incident } from '../../../shared/contract/alerts.ts';
import { formatAge } from '../../../shared/format.ts';
import { fail, problem } from '../../../shared/problem.ts';
import { checkSources, onCluster, statuses, sync } from '../cache.ts';
import { CLUSTER } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { runQuality } from './quality-run.ts';

interface Flags {
  over?: string;
  for?: string;
  clearAfter?: string;
}

const ID: Column<{ id: number }> = { header: 'ID', cell: ({ id }) => String(id), right: true };

const RULE_COLUMNS: Column<AlertRule>[] = [
  ID,
  CLUSTER,
  { header: 'WHEN', cell: describeRule },
  { header: 'LAST CHECK', cell: describeCoverage },
];

const INCIDENT_COLUMNS: Column<Incident>[] = [
  CLUSTER,
  { header: 'STATE', cell: incidentState },
  { header: 'SINCE', cell: ({ since }) => formatAge(since) },
  { header: 'INCIDENT', cell: ({ title, service }) => (service ? `${title} (service)` : title) },
  {
    header: 'DETAIL',
    cell: ({ detail, unknownWhy }) => (unknownWhy ? `${detail} Now: ${unknownWhy}` : detail),
  },
];

function ruleId(typed: string): number {
  if (!/^\d{1,15}$/.test(typed))
    throw new InvalidArgumentError('A rule is named by its number in `alerts rules`.');
  return Number(typed);
}

const settingsOf = (kind: AlertKind, flags: Flags) => ({
  threshold: flags.over === undefined ? undefined : parseThreshold(kind, flags.over),
  forMs: flags.for === undefined ? undefined : parseSpan(flags.for),
  clearMs: flags.clearAfter === undefined ? undefined : parseSpan(flags.clearAfter),
});

const report = ({ out }: Session, rule: AlertRule) =>
  out.result(rule, [`Rule ${rule.id} on ${rule.cluster}: ${describeRule(rule)}.`, describeCoverage(rule)]);

async function list(session: Session, { all }: { all?: boolean }): Promise<void> {
  const { call, out, cluster } = session;
  await statuses(session);
  const incidents = await call('alerts.incidents', { cluster, state: all ? 'all' : 'open' });
  const hasRules = (await call('alerts.rules', { cluster })).length > 0;
  const none = all ? 'There has been no incident.' : 'No incident is open.';
  out.list(
    incidents,
    INCIDENT_COLUMNS,
    hasRules ? none : 'There is no rule yet. See: headwater alerts add --help',
  );
  // That the cluster cannot be read may be the very incident.
  if (hasRules && incidents.length === 0) await checkSources(session, ['topics']);
}

async function check(session: Session): Promise<number> {
  const { call, out, cluster } = session;
  const rules = async () => (await call('alerts.rules', { cluster })).filter(({ enabled }) => enabled);
  await statuses(session);
  if ((await rules()).length === 0)
    fail('no-rules', 'There is no alert rule to check.', 'Add one: headwater alerts add --help');
  const failed = (await sync(session, cluster, 'none')).filter((status) => status.problem);
  if ((await rules()).some(({ kind }) => kind === 'quality')) await runQuality(session, { alerting: true });
  await call('alerts.check', { cluster });
  const open = (await call('alerts.incidents', { cluster })).filter(({ service }) => !service);
  out.list(open, INCIDENT_COLUMNS, 'No incident is open.');
  for (const status of failed)
    if (status.problem) out.problem(onCluster(status.cluster, status.problem), 'warning');
  for (const rule of await rules()) {
    if (rule.coverage?.matched && !rule.coverage.unknown) continue;
    const message = `Rule ${rule.id}: ${describeCoverage(rule)}`;
    out.problem(problem('rule-blind', message, 'It raises nothing for what it cannot see.'), 'warning');
  }
  return open.length > 0 ? Exit.FOUND : failed.length > 0 ? Exit.FAILED : Exit.DONE;
}

async function add(
  session: Session,
  kind: AlertKind,
  target: string | undefined,
  flags: Flags,
): Promise<void> {
  const { call, cluster } = session;
  report(session, await call('alerts.add', { cluster, kind, target, ...settingsOf(kind, flags) }));
}

async function edit(session: Session, id: number, flags: Flags & { name?: string; on?: true; off?: true }) {
  const { kind } = await session.call('alerts.edit', { id });
  const enabled = flags.on ?? (flags.off && false);
  report(
    session,
    await session.call('alerts.edit', { id, target: flags.name, enabled, ...settingsOf(kind, flags) }),
  );
}

const withSettings = (command: Command) =>
  command
    .option('--over <limit>', 'records for lag; a time such as 15m for lag-time and silence')
    .option(
      '--for <time>',
      'how long it must last to open an incident (default: 1m; 0 for silence and quality)',
    )
    .option('--clear-after <time>', 'how long all must be well to close it (default: 5m)');

export function addAlertCommands(program: Command): void {
  const alerts = program.command('alerts').description('list incidents, and keep the rules that open them');
  alerts
    .command('list', { isDefault: true })
    .description('list the open incidents, as of the last refresh')
    .option('--all', 'also the past ones')
    .action(withSession(list));
  alerts
    .command('check')
    .description('refresh, check every rule, and exit 3 if an incident is open')
    .action(withSession(check));
  alerts
    .command('rules')
    .description('list the rules, with what each covers')
    .action(
      withSession(async ({ call, out, cluster }) =>
        out.list(await call('alerts.rules', { cluster }), RULE_COLUMNS, 'There is no rule yet.'),
      ),
    );
  withSettings(alerts.command('add'))
    .description('add a rule, on this laptop')
    .addArgument(new Argument('<kind>').choices(AlertKind.options))
    .argument('[name]', 'a group, topic or application; * and ? are wildcards (default: all)')
    .addHelpText(
      'after',
      examples(
        'alerts add lag billing --over 10000 --for 5m',
        "alerts add lag-time 'payments-*' --over 15m",
        'alerts add silence orders --over 10m',
        'alerts add unreachable',
        "alerts add quality 'orders*'",
      ),
    )
    .action(withSession(add));
  withSettings(alerts.command('edit'))
    .description('change a rule, or turn it off')
    .argument('<id>', 'its number', ruleId)
    .option('--name <name>', 'what it covers')
    .option('--on', 'check it again')
    .option('--off', 'stop checking it, and close its incidents')
    .action(withSession(edit));
  alerts
    .command('remove')
    .description('remove a rule, and close its incidents')
    .argument('<id>', 'its number', ruleId)
    .action(
      withSession(async ({ call, out }, id: number) => {
        await call('alerts.remove', { id });
        out.result({ id, removed: true }, [`Removed rule ${id}.`]);
      }),
    );
}
