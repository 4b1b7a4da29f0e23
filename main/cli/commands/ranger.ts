import { Option, type Command } from 'commander';
import type {
  PushPlan,
  RangerOptions,
  RangerPolicy,
  RangerStatus,
  TagChange,
} from '../../../shared/contract/ranger.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { splitList } from '../../../shared/wording/glossary.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { describePolicies, describePolicy, describeRead } from '../../../shared/wording/ranger.ts';
import { NONE } from '../columns.ts';
import { tableLines, type Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { freshCluster, withChangeFlags, type ChangeOptions } from './change.ts';
import { addEndpoint, withEndpointOptions, type EndpointOptions } from './endpoints.ts';

type Flags = Pick<RangerOptions, 'service' | 'groupsFrom' | 'decides' | 'teams'>;
type PushFlags = ChangeOptions & { tags?: string[]; fieldTags: boolean; withdraw?: boolean };

const CHANGE_COLUMNS: Column<TagChange>[] = [
  { header: 'TOPIC', cell: ({ topic }) => topic },
  { header: 'TAG', cell: ({ action, tag }) => `${action === 'add' ? '+' : '-'} ${tag}` },
  {
    header: 'POLICIES ON THAT TAG',
    cell: ({ policies }) => (policies.length > 0 ? describePolicies(policies) : NONE),
  },
];

const optionsOf = ({ service, groupsFrom, decides, teams }: Flags): RangerOptions => ({
  service,
  groupsFrom,
  decides,
  teams,
});

const unseenLines = ({ doubts, gaps }: RangerStatus) => [...doubts, ...gaps].map((each) => `Unseen: ${each}`);

function show({ out }: Session, status: RangerStatus): number {
  const { origin, readAt, problem } = status;
  out.result(status, [
    `${describeRead(status)}${readAt ? `. ${origin === 'files' ? 'Imported' : 'Read'} ${formatAge(readAt)}` : ''}.`,
    ...unseenLines(status),
  ]);
  if (problem) out.problem(problem);
  return problem ? Exit.FAILED : Exit.DONE;
}

const refresh = async (session: Session) =>
  show(session, await session.call('ranger.refresh', { cluster: session.cluster }));

async function add(session: Session, url: string, flags: EndpointOptions & Flags): Promise<number> {
  const { call, out, cluster } = session;
  const code = await addEndpoint(session, 'ranger', url, { ...flags, ranger: optionsOf(flags) });
  if (code !== Exit.DONE) return code;
  // The teams' members go to the governance topic now.
  for (const line of unseenLines(await call('ranger.refresh', { cluster }))) out.note(line);
  if (!flags.teams)
    out.note("A group that has a team's name gives that team its members. For others, use --teams.");
  return code;
}

async function importFiles(
  session: Session,
  paths: string[],
  flags: Flags,
  command: Command,
): Promise<number> {
  const { engine, call, cluster } = session;
  const files = paths.map((path) => engine.issueTicket({ access: 'read', path: path === '-' ? null : path }));
  const isGiven = Object.keys(flags).some((flag) => command.getOptionValueSource(flag) === 'cli');
  return show(
    session,
    await call('ranger.import', { cluster, files, options: isGiven ? optionsOf(flags) : undefined }),
  );
}

const policyLines = (policy: RangerPolicy): string[] => [
  `${describePolicy(policy)}, on ${policy.on}`,
  ...policy.terms.map(({ effect, text }) => `  ${effect.padEnd(6)} ${text}`),
];

async function policies({ call, out, cluster }: Session, resourceName: string | undefined): Promise<void> {
  const status = await call('ranger.refresh', { cluster });
  if (status.problem && !status.read) throw new ProblemError(status.problem);
  const all = await call('ranger.policies', { cluster, resourceName });
  for (const policy of all) out.result(policy, policyLines(policy));
  if (all.length === 0)
    out.note(resourceName ? `No policy covers ${resourceName}.` : 'No policy is enabled.');
  for (const line of unseenLines(status)) out.note(line);
  if (status.problem) out.problem(status.problem, 'warning');
}

const planLines = ({ changes, warnings }: PushPlan): string[] => [
  ...(changes.length > 0 ? tableLines(changes, CHANGE_COLUMNS) : []),
  ...warnings.map((warning) => `Warning: ${warning}`),
];

async function push(session: Session, { dryRun, expect, ...scope }: PushFlags): Promise<void> {
  const { call, out, yes } = session;
  const cluster = await freshCluster(session);
  const plan = await call('ranger.planPush', { cluster, ...scope });
  const { fingerprint, service, changes } = plan;
  out.text(planLines(plan));
  if (changes.length === 0)
    return out.result({ state: 'unchanged', ...plan }, [`${service} has these tags already.`]);
  if (dryRun || !yes) {
    out.result({ state: 'planned', ...plan }, dryRun ? ['Nothing was pushed.'] : []);
    if (dryRun) return;
    fail(
      'unconfirmed',
      'Nothing was pushed.',
      `To push, add --yes. To push only this plan, also add --expect ${fingerprint}.`,
    );
  }
  const done = await call('ranger.push', { cluster, ...scope, fingerprint: expect ?? fingerprint });
  out.result({ state: 'done', ...done }, [
    `Pushed ${plural(changes.length, 'change')} to ${service}, and read them back.`,
  ]);
}

const withRangerOptions = (command: Command): Command =>
  command
    .addOption(
      new Option(
        '--groups-from <where>',
        "say ranger if the brokers give each user the same groups as Ranger's",
      )
        .choices(['brokers', 'ranger'])
        .default('brokers'),
    )
    .option(
      '--teams <patterns>',
      "the groups that become teams (default: those with a team's name)",
      splitList,
    )
    .option('--no-decides', 'its policies do not guard this cluster');

export function addRangerCommands(program: Command): void {
  const ranger = program
    .command('ranger')
    .description("read Apache Ranger's policies and groups, and push tags to it");
  withRangerOptions(withEndpointOptions(ranger.command('add <url>')))
    .description("save a cluster's Ranger, and read it")
    .option('--service <name>', 'its Kafka service (needless with one)')
    .addHelpText(
      'after',
      examples("ranger add https://ranger:6182 --user admin --password-env RANGER_PASSWORD --teams 'data-*'"),
    )
    .action(withSession(add));
  const importing = withRangerOptions(ranger.command('import <files...>'))
    .description("read a plugin's policy, tag, role and user files, in place of a server")
    .addHelpText('after', examples('ranger import kafka_prod_kafka.json kafka_prod_kafka_tag.json'));
  importing.action(
    withSession((session, paths: string[]) => importFiles(session, paths, importing.opts(), importing)),
  );
  ranger
    .command('status')
    .description('read it now, and say what cannot be seen')
    .action(withSession(refresh));
  ranger
    .command('policies [topic]')
    .description('list its policies, or those that cover a topic')
    .action(withSession(policies));
  withChangeFlags(ranger.command('push'))
    .description("plan a push of the topics' tags, and with --yes make it")
    .option(
      '--tags <patterns>',
      'those that may be pushed (default: sensitive ones, and any that grant no access)',
      splitList,
    )
    .option('--no-field-tags', 'a tag on a field does not count for its topic')
    .option('--withdraw', 'take back the tags that Headwater pushed')
    .addHelpText('after', examples('ranger push --dry-run', "ranger push --tags 'PII,retention-*' --yes"))
    .action(withSession(push));
  ranger
    .command('remove')
    .description('forget it; the tags that were pushed stay there')
    .action(
      withSession(async ({ call, out, cluster }) => {
        await call('ranger.remove', { cluster });
        out.result({ removed: true }, ['Removed. Access is judged by ACLs again.']);
      }),
    );
}
