import { Option, type Command } from 'commander';
import { describeAcl, describeResource } from '../../../shared/wording/acl.ts';
import type { AccessFinding, Rights } from '../../../shared/contract/access.ts';
import { Severity } from '../../../shared/contract/diagnosis.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { splitList } from '../../../shared/wording/glossary.ts';
import { fail, problem } from '../../../shared/problem.ts';
import { describePolicy } from '../../../shared/wording/ranger.ts';
import { checkSources } from '../cache.ts';
import { listOf } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { addAclCommands, resourceOf, typeOption } from './change-acls.ts';
import { applyIfConfirmed, freshCluster, withChangeFlags, type ChangeOptions } from './change.ts';
import { report } from './edit.ts';

const RIGHTS_COLUMNS: Column<Rights>[] = [
  { header: 'PRINCIPAL', cell: ({ principal }) => principal },
  { header: 'ON', cell: describeResource },
  { header: 'ALLOWED', cell: ({ allowed }) => listOf(allowed) },
  { header: 'FROM SOME HOSTS', cell: ({ fromSomeHosts }) => listOf(fromSomeHosts) },
  { header: 'DENIED', cell: ({ denied }) => listOf(denied) },
];

const UNKNOWN_COLUMN: Column<Rights> = { header: 'PERHAPS', cell: ({ unknown = [] }) => listOf(unknown) };

/** Null where ACLs decide. */
async function guardingRanger({ call }: Session, cluster: string | undefined) {
  const ranger = await call('ranger.status', { cluster });
  return ranger?.options.decides ? ranger : null;
}

async function listRights(
  session: Session,
  cluster: string,
  rows: Rights[],
  whenEmpty: string,
): Promise<void> {
  const { out } = session;
  const ranger = await guardingRanger(session, cluster);
  if (!ranger) return out.list(rows, RIGHTS_COLUMNS, whenEmpty);
  out.list(rows, [...RIGHTS_COLUMNS, UNKNOWN_COLUMN], whenEmpty.replace('ACL', 'policy'));
  for (const gap of [...ranger.doubts, ...ranger.gaps]) out.note(`Unseen: ${gap}`);
  if (ranger.problem) out.problem(ranger.problem, 'warning');
}

async function check(
  session: Session,
  principal: string,
  operation: string,
  name: string | undefined,
  { type, host, groups }: { type: string; host?: string; groups?: string[] },
): Promise<void> {
  const { out, call, engine, cluster } = session;
  const asked = { cluster, principal, operation, ...resourceOf(type, name), host, groups };
  const refreshed = await engine.call('access.refresh', { cluster });
  const [status] = await call('sync.status', { cluster });
  const part = status?.parts.find((each) => each.part === 'acls');
  const ranger = await guardingRanger(session, cluster);
  const failure = ranger ? ranger.problem : refreshed.ok ? part?.problem : refreshed.problem;
  if (!refreshed.ok && !part?.syncedAt && !ranger)
    fail(refreshed.problem.code, refreshed.problem.message, refreshed.problem.remedy);
  const verdict = await call('access.check', asked);
  out.result(verdict, [
    verdict.allowed === null ? 'Unknown.' : verdict.allowed ? 'Allowed.' : 'Denied.',
    verdict.text,
    ...verdict.also.map((acl) => `Also fits: ${describeAcl(acl)}`),
    ...(verdict.otherPolicies ?? []).map((policy) => `See also: ${describePolicy(policy)}`),
    ...verdict.unseen.map((doubt) => `Unseen: ${doubt}`),
  ]);
  if (failure && verdict.readAt)
    out.problem(
      problem(
        'stale',
        `This is by the ${ranger ? 'policies' : 'ACLs'} of ${formatAge(verdict.readAt)}. ${failure.message}`,
        failure.remedy,
      ),
      'warning',
    );
}

function findingLines({ id, severity, title, text, owner, fix, accepted }: AccessFinding): string[] {
  const canFix = fix.create.length + fix.remove.length > 0;
  return [
    `${id}  ${severity}  ${title}`,
    `  ${text}`,
    `  Owner: ${owner ?? 'unknown'}`,
    accepted
      ? `  Accepted by ${accepted.by}, ${formatAge(accepted.time)}: ${accepted.reason}`
      : `  Fix: ${fix.advice}${canFix ? ` (headwater access fix ${id})` : ''}`,
    '',
  ];
}

/** A pipeline must not pass on old ACLs, so a refresh that could not read them fails. */
async function freshAudit(session: Session) {
  const cluster = await freshCluster(session);
  const [status] = await session.call('sync.status', { cluster });
  const ranger = await guardingRanger(session, cluster);
  const failure = (ranger ?? status?.parts.find(({ part }) => part === 'acls'))?.problem;
  // Its own error says more, where Ranger guards a cluster and has not been added.
  const result = await session.call('access.audit', { cluster });
  if (failure) fail(failure.code, failure.message, failure.remedy);
  return { ...result, isByRanger: ranger !== null };
}

async function audit(
  session: Session,
  { all, failOn }: { all?: boolean; failOn: Severity },
): Promise<number> {
  const { out } = session;
  const { findings, limits, isByRanger } = await freshAudit(session);
  const open = findings.filter(({ accepted }) => !accepted);
  for (const finding of all ? findings : open) out.result(finding, findingLines(finding));
  out.note(`${plural(open.length, 'open finding')}, ${findings.length - open.length} accepted.`);
  for (const limit of limits) out.note(`Not covered: ${limit}`);
  await checkSources(session, [isByRanger ? 'topics' : 'acls', 'groups', 'metadata']);
  return open.some(({ severity }) => Severity.options.indexOf(severity) <= Severity.options.indexOf(failOn))
    ? Exit.FOUND
    : Exit.DONE;
}

async function fix(session: Session, id: string, options: ChangeOptions): Promise<void> {
  const { cluster, findings } = await freshAudit(session);
  const { create, remove, advice } =
    findings.find((each) => each.id === id)?.fix ??
    fail(
      'not-found',
      `The audit has no finding with the id ${id}.`,
      'Take the id from `headwater access audit`.',
    );
  if (create.length + remove.length === 0)
    fail('no-fix', 'No change of ACLs is sure to fix that finding.', advice);
  await applyIfConfirmed(
    session,
    await session.call('changes.plan', { cluster, change: { kind: 'acls', create, remove } }),
    options,
  );
}

async function accept(session: Session, finding: string, reason: string | null): Promise<number> {
  const result = await session.call('access.accept', {
    cluster: await freshCluster(session),
    finding,
    reason,
  });
  return report(session, result, reason === null ? 'It is open again.' : 'Accepted.');
}

async function reach(session: Session, principal: string): Promise<void> {
  const cluster = await freshCluster(session);
  const rows = await session.call('access.reach', { cluster, principal });
  await listRights(session, cluster, rows, 'No ACL of its covers anything visible.');
}

async function who(session: Session, name: string | undefined, { type }: { type: string }): Promise<void> {
  const resource = resourceOf(type, name);
  const cluster = await freshCluster(session);
  const rows = await session.call('access.holders', { cluster, ...resource });
  await listRights(session, cluster, rows, 'No ACL covers it.');
}

export function addAccessCommands(program: Command): void {
  const access = program.command('access').description('check, audit and grant access');
  access
    .command('check <principal> <operation> [resource]')
    .description("answer as Kafka's authorizer or Ranger would, and show what decides")
    .option('--host <ip>', "the client's address (default: one that no ACL names)")
    .option('--groups <names>', 'for Ranger: all the groups that the brokers give the user', splitList)
    .addOption(typeOption())
    .addHelpText(
      'after',
      examples(
        'access check User:billing read orders --host 10.0.0.7',
        'access check billing read billing --type group',
      ),
    )
    .action(withSession(check));
  access
    .command('reach <principal>')
    .description('list what a principal may do to each visible topic and group')
    .action(withSession(reach));
  access
    .command('who [resource]')
    .description('list who may do what to one resource')
    .addOption(typeOption())
    .action(withSession(who));
  access
    .command('audit')
    .description('set the ACLs against the applications; exits with 3 on open findings')
    .option('--all', 'also those that were accepted')
    .addOption(
      new Option('--fail-on <severity>', 'the least that exits with 3')
        .choices(Severity.options)
        .default('info'),
    )
    .action(withSession(audit));
  withChangeFlags(access.command('fix <finding>'))
    .description("plan a finding's fix, and with --yes apply it")
    .action(withSession(fix));
  access
    .command('accept <finding> <reason...>')
    .description('accept a finding for the whole team')
    .action(
      withSession((session, finding: string, reason: string[]) => accept(session, finding, reason.join(' '))),
    );
  access
    .command('reopen <finding>')
    .description('take an acceptance back')
    .action(withSession((session, finding: string) => accept(session, finding, null)));
  addAclCommands(program, access);
}
