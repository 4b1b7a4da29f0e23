import type { Command } from 'commander';
import type { Basis, DryRun, Policy, PolicyLogLine } from '../../../shared/contract/policies.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { lastRunOf, lastRunWords, statusWords, whereItRuns } from '../../../shared/policies/wording.ts';
import { printable } from '../../../shared/printable.ts';
import { attempt, fail, problem } from '../../../shared/problem.ts';
import { checkSources, fromCache, reachedCluster } from '../cache.ts';
import { NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { collect, examples, Exit, withSession, type Session } from '../session.ts';
import { applyIfConfirmed, freshCluster, wholeNumber } from './change.ts';
import { report } from './edit.ts';
import { approvalLines, detailLines, dryRunLines, logLine } from './policy-lines.ts';

interface Leftovers {
  withdraw?: boolean;
  leave?: boolean;
}

const MAX_ROUNDS = 3;

const COLUMNS: Column<Policy>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'CLUSTER', cell: ({ cluster }) => cluster },
  { header: 'TAG', cell: ({ tag }) => tag ?? NONE },
  { header: 'ACTION', cell: ({ action }) => action ?? NONE },
  { header: 'TAGGED', cell: ({ tagged }) => String(tagged), right: true },
  { header: 'HERE', cell: statusWords },
  { header: 'RUNS ON', cell: whereItRuns },
  { header: 'LAST RUN', cell: (policy) => lastRunWords(lastRunOf(policy)) },
];

const LOG_COLUMNS: Column<PolicyLogLine>[] = [
  { header: 'WHEN', cell: ({ time }) => formatAge(time) },
  { header: 'POLICY', cell: ({ policy }) => policy },
  { header: 'WHAT', cell: (line) => `${logLine(line)}${line.inService ? ' (service)' : ''}` },
];

async function list(session: Session): Promise<void> {
  const rows = await fromCache(
    session,
    () => session.call('policies.list', { cluster: session.cluster }),
    'metadata',
  );
  session.out.list(rows, COLUMNS, 'There is no policy. To add one: headwater policy add FILE');
  await checkSources(session, ['metadata']);
}

const find = (session: Session, name: string) =>
  fromCache(session, () => session.call('policies.get', { cluster: session.cluster, name }), 'metadata');

async function show(session: Session, name: string, { yaml }: { yaml?: boolean }): Promise<void> {
  const detail = await find(session, name);
  if (yaml && detail.text === null) fail('not-found', `${name} was removed.`, 'Add it again.');
  session.out.result(detail, yaml ? (detail.text ?? '').trimEnd().split('\n') : detailLines(detail));
}

async function add(session: Session, path: string): Promise<number> {
  const file = session.engine.issueTicket({ access: 'read', path: path === '-' ? null : path });
  const result = await session.call('policies.saveFile', { cluster: await reachedCluster(session), file });
  const names = result.entities.map(({ id }) => parseId(id)?.name);
  const code = await report(session, result, `Saved ${names.join(', ')}.`);
  if (result.events.length > 0)
    session.out.note(`A text runs only where it is approved: headwater policy approve ${names[0]}`);
  return code;
}

/** Returns how many could not be applied. One that fails does not hold up the rest. */
async function applyAll(session: Session, { plans }: DryRun, expected?: string[]): Promise<number> {
  let failed = 0;
  for (const each of plans) {
    const expect = expected?.includes(each.fingerprint) ? undefined : expected?.join(' or ');
    const reply = await attempt(() => applyIfConfirmed(session, each, { dryRun: !session.yes, expect }));
    if (!reply.ok) session.out.problem(reply.problem);
    failed += Number(!reply.ok);
  }
  return failed;
}

function reportFailures({ out }: Session, { entities }: Pick<DryRun, 'entities'>): number {
  const failures = entities.filter(({ state }) => state === 'failed');
  for (const { name, detail } of failures)
    out.problem(problem('policy-failed', `${name}: ${detail}`, 'Then run the policy again.'));
  return failures.length;
}

function refuseWaiting(count: number): never {
  fail(
    'unconfirmed',
    `${plural(count, 'change')} ${count === 1 ? 'waits' : 'wait'}.`,
    'To apply, add --yes.',
  );
}

async function settleLeftovers(
  session: Session,
  name: string,
  { withdraw, leave }: Leftovers,
): Promise<number> {
  const { call, out, cluster } = session;
  const reply = await attempt(() => call('policies.get', { cluster, name }));
  if (!reply.ok || reply.value.made === 0) return Exit.DONE;
  if (leave) await call('policies.abandon', { cluster, name });
  else if (!withdraw) {
    const message = `${name} has left ${plural(reply.value.made, 'thing')} that it made.`;
    const remedy = `To withdraw: headwater policy revoke ${name} --withdraw. To keep for good, use --leave.`;
    out.problem(problem('has-leftovers', message, remedy), 'warning');
  } else {
    const dryRun = await call('policies.plan', {
      cluster: await freshCluster(session),
      name,
      of: 'withdraw',
    });
    if ((await applyAll(session, dryRun)) + reportFailures(session, dryRun) > 0) return Exit.FAILED;
    if (!session.yes && dryRun.plans.length > 0) refuseWaiting(dryRun.plans.length);
  }
  return Exit.DONE;
}

async function remove(session: Session, name: string, options: Leftovers): Promise<number> {
  const { cluster } = await find(session, name);
  await session.confirm(`Remove ${name} for the whole team?`);
  const code = await report(
    session,
    await session.call('policies.remove', { cluster, name }),
    `Removed ${name}.`,
  );
  return Math.max(code, await settleLeftovers(session, name, options));
}

async function revoke(session: Session, name: string, options: Leftovers): Promise<number> {
  const { cluster } = await find(session, name);
  session.out.result(await session.call('policies.revoke', { cluster, name }), [
    `${name} does not run here.`,
  ]);
  return settleLeftovers(session, name, options);
}

async function plan(session: Session, name: string, { latest }: { latest?: boolean }): Promise<number> {
  const of: Basis | undefined = latest ? 'latest' : undefined;
  const dryRun = await session.call('policies.plan', { cluster: await freshCluster(session), name, of });
  const plans = dryRun.plans.map(({ id, ...shown }) => shown);
  session.out.result({ ...dryRun, plans }, dryRunLines(dryRun));
  return reportFailures(session, dryRun) > 0 ? Exit.FAILED : Exit.DONE;
}

async function approve(
  session: Session,
  name: string,
  {
    scope: patterns = [],
    automatic = false,
    expect,
    forService,
  }: { scope?: string[]; automatic?: boolean; expect?: string; forService?: boolean },
): Promise<void> {
  const { call, out } = session;
  const cluster = await freshCluster(session);
  const detail = await call('policies.get', { cluster, name });
  if (forService) {
    const fingerprint = expect ?? detail.offer?.fingerprint;
    const { approval, yaml } = await call('duties.approval', {
      cluster,
      name,
      patterns,
      automatic,
      fingerprint,
    });
    // Comments, so that all of it can be pasted, and what is approved is what was read.
    const text = (detail.text ?? '')
      .trimEnd()
      .split('\n')
      .map((line) => `# ${printable(line)}`);
    out.result(approval, [...text, ...yaml.trimEnd().split('\n')]);
    return out.note(
      automatic
        ? "Nothing is approved until this is in the service's config. Its changes need policyKey there, and full mode."
        : "Nothing is approved until this is in the service's config. Without --automatic, it makes no change there.",
    );
  }
  if (detail.offer) {
    out.text(approvalLines(detail, patterns, automatic));
    await session.confirm(`Run ${name} from this computer on ${cluster}?`);
  }
  const fingerprint = expect ?? detail.offer?.fingerprint ?? '';
  out.result(await call('policies.approve', { cluster, name, fingerprint, patterns, automatic }), [
    `Approved. It runs while the window is open, or once with: headwater policy run ${name}`,
  ]);
}

async function run(session: Session, name: string, { expect }: { expect?: string[] }): Promise<number> {
  const { call, out, engine, yes } = session;
  const cluster = await freshCluster(session);
  const dryRun = () => call('policies.plan', { cluster, name, of: 'approved' });
  let failed = 0;
  // One change may lead to another.
  for (let round = 0; yes && failed === 0 && round < MAX_ROUNDS; round++) {
    const planned = await dryRun();
    if (planned.plans.length === 0) break;
    failed += await applyAll(session, planned, expect);
  }
  const stop = new AbortController();
  process.once('SIGINT', () => stop.abort());
  for await (const line of engine.stream('policies.run', { cluster, name }, stop.signal))
    if (line.level === 'error' || out.json) failed += Number(line.level === 'error' && line.change !== null);
    else out.text([logLine(line)]);
  if (stop.signal.aborted) fail('stopped', 'The run was stopped.', 'Run it again to go on from there.');
  const detail = await call('policies.get', { cluster, name });
  const { entities, pending, outside, status } = detail;
  if (!yes && pending.length > 0) await applyAll(session, await dryRun());
  const fine = entities.filter(({ state, tagged }) => tagged && state === 'ok').length;
  out.result(detail, [`${fine} of ${plural(detail.tagged, 'tagged entity', 'tagged entities')} in order.`]);
  if (outside > 0 || status === 'edited') {
    const message =
      status === 'edited'
        ? 'The approved text ran, and not the edit of it.'
        : 'Some are outside the approved scope.';
    out.problem(
      problem('not-approved', message, `To see the difference: headwater policy approve ${name}`),
      'warning',
    );
  }
  if (failed + reportFailures(session, detail) > 0) return Exit.FAILED;
  if (pending.length > 0 && !yes) refuseWaiting(pending.length);
  if (pending.length > 0) fail('unconfirmed', 'These changes have led to more.', 'Run it again.');
  return Exit.DONE;
}

async function log({ call, out, cluster }: Session, name: string | undefined, { last }: { last?: string }) {
  const limit = last === undefined ? undefined : wholeNumber(last);
  const lines = await call('policies.log', { cluster, name, limit });
  if (name !== undefined && lines.length === 0) await call('policies.get', { cluster, name });
  out.list(lines, LOG_COLUMNS, 'Nothing has been logged on this computer.');
}

const withLeftoverFlags = (command: Command): Command =>
  command
    .option('--withdraw', 'also plan taking back what it made, and with --yes do so')
    .addOption(
      command
        .createOption('--leave', 'give up what it made, which then stays for good')
        .conflicts('withdraw'),
    );

export function addPolicyCommands(program: Command): void {
  const policy = program
    .command('policy')
    .description('let tags drive access, checks, copies and archives')
    .addHelpText(
      'after',
      examples(
        'policy add analysts.yaml',
        'policy plan analysts',
        "policy approve analysts --scope 'orders*' --yes",
        "policy approve analysts --scope 'orders*' --automatic --for-service",
        'policy run analysts --yes',
        'policy remove analysts --withdraw --yes',
      ),
    );
  policy.command('list').description("the team's policies, and where each runs").action(withSession(list));
  policy
    .command('show <name>')
    .description('its text, its approval and the state of each entity')
    .option('--yaml', 'print the text alone')
    .action(withSession(show));
  policy
    .command('add <file>')
    .description('share or replace the policies of a YAML file; - is standard input')
    .action(withSession(add));
  withLeftoverFlags(policy.command('remove <name>'))
    .description('remove it for the team')
    .action(withSession(remove));
  policy
    .command('plan <name>')
    .description('the dry run: what it would change and do')
    .option('--latest', "of the team's text on all that is tagged, and not of what is approved")
    .action(withSession(plan));
  policy
    .command('approve <name>')
    .description('let this computer run its present text on the entities that have the tag now')
    .option('--scope <pattern>', 'also on whatever is tagged later and fits this; may be repeated', collect)
    .option('--automatic', 'let changes that can be undone and need no name typed apply by themselves')
    .option('--expect <fingerprint>', 'refuse unless the text and the entities are still those')
    .option('--for-service', "approve nothing here, and print the lines for a service's config")
    .action(withSession(approve));
  withLeftoverFlags(policy.command('revoke <name>'))
    .description('stop running it on this computer')
    .action(withSession(revoke));
  policy
    .command('run <name>')
    .description('run it once: --yes applies the changes that wait, and its work catches up')
    .option('--expect <plan>', 'apply only the plan with this fingerprint; may be repeated', collect)
    .action(withSession(run));
  policy
    .command('log [name]')
    .description('what policies did on this computer, newest first')
    .option('--last <n>', 'at most this many lines')
    .action(withSession(log));
}
