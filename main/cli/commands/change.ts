// What every command that changes a cluster shares: the plan is printed, and only --yes applies it.
import type { Command } from 'commander';
import type { ChangeInput, ChangeRecord, Plan, Step } from '../../../shared/contract/changes.ts';
import { formatAge, formatCount } from '../../../shared/format.ts';
import { fail, problem, ProblemError } from '../../../shared/problem.ts';
import { sync } from '../cache.ts';
import { outlastClosedPipe } from '../closed-pipe.ts';
import { NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';

export interface ChangeOptions {
  dryRun?: boolean;
  expect?: string;
}

const MAX_LINES = 100;

function stepLine({ what, after, beforeText, afterText, note }: Step): string {
  const remark = note ? ` (${note})` : '';
  if (beforeText !== null && afterText !== null) return `  ~ ${what}: ${beforeText} -> ${afterText}${remark}`;
  const text = beforeText ?? afterText;
  return `  ${after === null ? '-' : '+'} ${what}${text === null ? '' : `: ${text}`}${remark}`;
}

const capped = (lines: string[]) =>
  lines.length > MAX_LINES
    ? [
        ...lines.slice(0, MAX_LINES),
        `  … and ${formatCount(lines.length - MAX_LINES)} more; --json lists them all.`,
      ]
    : lines;

export function planLines({
  title,
  cluster,
  steps,
  affected,
  warnings,
  noUndo,
  fingerprint,
}: Plan): string[] {
  const who = affected.map(
    ({ name, owner, how, harmed }) => `  ${harmed ? '!' : ' '} ${name}${owner ? ` (${owner})` : ''} ${how}`,
  );
  const notes = warnings.map((warning) => `Note: ${warning}`);
  if (steps.length === 0) return notes;
  return [
    `${title}, on ${cluster} (plan ${fingerprint})`,
    ...capped(steps.map(stepLine)),
    '',
    ...(who.length > 0 ? ['Affected:', ...capped(who)] : ['Nobody is known to be affected.']),
    '',
    ...notes,
    noUndo === null ? 'It can be undone.' : `It cannot be undone. ${noUndo}`,
  ];
}

export async function applyIfConfirmed(
  session: Session,
  plan: Plan,
  { dryRun, expect }: ChangeOptions,
): Promise<void> {
  const { out, call, yes } = session;
  const { id, ...shown } = plan;
  outlastClosedPipe();
  out.text(planLines(plan));
  if (plan.steps.length === 0)
    return out.result({ state: 'unchanged', ...shown }, ['There is nothing to change.']);
  if (expect !== undefined && expect !== plan.fingerprint)
    fail(
      'changed-since-plan',
      `Nothing was changed, since the plan is now ${plan.fingerprint}, and not ${expect}.`,
      'Read the new plan.',
    );
  if (dryRun || !yes) {
    out.result({ state: 'planned', ...shown }, dryRun ? ['Nothing was changed.'] : []);
    if (dryRun) return;
    fail(
      'unconfirmed',
      'Nothing was changed.',
      `To apply this, add --yes. To apply it only if it is still this plan, also add --expect ${plan.fingerprint}.`,
    );
  }
  const record = await call('changes.apply', {
    cluster: plan.cluster,
    plan: id,
    typed: plan.confirm ?? undefined,
  });
  const undo = record.noUndo === null ? [`To undo it: headwater changes undo ${record.id} --yes`] : [];
  const pending = record.steps.filter(({ confirmed }) => !confirmed).map(stepLine);
  const summary =
    record.outcome === 'done'
      ? ['Done, and read back.']
      : record.outcome === 'failed'
        ? []
        : ['Not seen on the cluster:', ...capped(pending)];
  out.result({ state: record.outcome, ...record, affected: plan.affected, warnings: plan.warnings }, [
    ...summary,
    ...undo,
  ]);
  if (record.problem) throw new ProblemError(record.problem);
  if (record.sharingProblem) {
    const { code, message, remedy } = record.sharingProblem;
    out.problem(problem(code, `The team has not been told of it yet. ${message}`, remedy), 'warning');
  }
}

/** Who is affected comes from the cache, so that is refreshed first. */
export async function freshCluster(session: Session): Promise<string> {
  const { name } = await session.call('clusters.get', { cluster: session.cluster });
  const [status] = await sync(session, name, 'none');
  if (status?.problem) throw new ProblemError(status.problem);
  return name;
}

export async function planAndApply(
  session: Session,
  change: ChangeInput,
  options: ChangeOptions,
): Promise<void> {
  const cluster = await freshCluster(session);
  await applyIfConfirmed(session, await session.call('changes.plan', { cluster, change }), options);
}

export const withChangeFlags = (command: Command): Command =>
  command
    .option('--dry-run', 'print the plan and exit with 0')
    .option('--expect <plan>', 'refuse unless the plan is still the one with this fingerprint');

/** Makes a command out of a function from its arguments to a change. */
export function changeAction<Args extends unknown[]>(
  command: Command,
  changeOf: (...args: Args) => ChangeInput,
): Command {
  return withChangeFlags(command).action(
    withSession((session, ...args: Args) =>
      planAndApply(session, changeOf(...args), command.opts<ChangeOptions>()),
    ),
  );
}

export function pairsOf(typed: string[]): [string, string][] {
  return typed.map((pair, at) => {
    const [, key, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    // Not quoted: it may be a password that lost its name.
    return key
      ? [key.trim(), value]
      : fail(
          'bad-input',
          `Setting ${at + 1} is not of the form KEY=VALUE.`,
          'Write it with no spaces around the equals sign.',
        );
  });
}

export function wholeNumber(text: string): number {
  return /^[+-]?\d+$/.test(text)
    ? Number(text)
    : fail('bad-input', `“${text}” is not a whole number.`, 'Give digits alone.');
}

const COLUMNS: Column<ChangeRecord>[] = [
  { header: 'ID', cell: ({ id }) => id },
  { header: 'WHEN', cell: ({ time }) => formatAge(time) },
  { header: 'WHO', cell: ({ user }) => user },
  { header: 'CLUSTER', cell: ({ cluster }) => cluster },
  { header: 'OUTCOME', cell: ({ outcome, undoneBy }) => (undoneBy ? 'undone' : outcome) },
  { header: 'SHARED', cell: ({ sharing }) => sharing },
  {
    header: 'WHAT',
    cell: ({ detail, action, topic, steps }) =>
      steps.length > 0 ? detail : `${action} ${topic ?? NONE}: ${detail}`,
  },
];

export function addChangeCommands(program: Command): void {
  const changes = program
    .command('changes')
    .description('list and undo the changes made to clusters, by you and by your team');
  changes
    .command('list', { isDefault: true })
    .description('newest first, as of the last sync')
    .action(
      withSession(async ({ out, call, cluster }) =>
        out.list(await call('changes.list', { cluster }), COLUMNS, 'No change is recorded.'),
      ),
    );
  withChangeFlags(changes.command('undo <id>'))
    .description('take back a change that was made from this data folder')
    .option('--overwrite', 'also where a value has been changed again since')
    .addHelpText('after', examples('changes undo 0193… --yes'))
    .action(
      withSession(async (session, id: string, options: ChangeOptions & { overwrite?: boolean }) => {
        const record = (await session.call('changes.list', { cluster: session.cluster })).find(
          (each) => each.id === id,
        );
        const cluster = await freshCluster({ ...session, cluster: record?.cluster ?? session.cluster });
        await applyIfConfirmed(
          session,
          await session.call('changes.planUndo', { cluster, id, overwrite: options.overwrite }),
          options,
        );
      }),
    );
}
