import type { Command } from 'commander';
import type { Decision } from '../../../shared/contract/governance.ts';
import { formatValue, plural } from '../../../shared/format.ts';
import { authorOf } from '../../../shared/ids.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { checkSources, findEntity, fromCache, onCluster } from '../cache.ts';
import { CLUSTER, typedName } from '../columns.ts';
import type { Column } from '../output.ts';
import { ENTITY_HELP, examples, Exit, withSession, type Session } from '../session.ts';

function valueOf({ value, redacted }: Decision): string {
  if (redacted) return '(erased)';
  return value === null ? '(cleared)' : formatValue(value);
}

const DECISION_COLUMNS: Column<Decision>[] = [
  { header: 'ID', cell: ({ id }) => id },
  { header: 'TIME', cell: ({ time }) => time.replace(/\.\d+Z$/, 'Z') },
  { header: 'BY', cell: authorOf },
  { header: 'STATE', cell: ({ state }) => state },
  { header: 'FIELD', cell: ({ field }) => field },
  { header: 'VALUE', cell: valueOf },
];

async function history(session: Session, entity: string): Promise<void> {
  const { call, out } = session;
  const found = await findEntity(session, entity);
  const decisions = await call('metadata.history', { cluster: found.cluster, entity: found.id });
  out.list(decisions, DECISION_COLUMNS, `No edit of ${entity} is known.`);
  await checkSources({ ...session, cluster: found.cluster }, ['metadata']);
}

async function conflicts(session: Session): Promise<void> {
  const { call, out, cluster } = session;
  const workspaces = await fromCache(session, () => call('governance.status', { cluster }));
  const lists = await Promise.all(
    workspaces.map(({ clusters }) => call('governance.conflicts', { cluster: cluster ?? clusters[0] ?? '' })),
  );
  const all = lists.flat();
  if (out.json) out.list(all, [], '');
  else {
    const sides = all.flatMap(({ entity, live }) =>
      live.map((side) => ({ ...side, entity, cluster: entity.cluster })),
    );
    const columns: Column<(typeof sides)[number]>[] = [
      ...(new Set(sides.map((side) => side.cluster)).size > 1 ? [CLUSTER] : []),
      { header: 'ENTITY', cell: ({ entity }) => typedName(entity) },
      ...DECISION_COLUMNS.filter(({ header }) => header !== 'ID' && header !== 'STATE'),
    ];
    out.list(sides, columns, 'No conflict is known.');
    if (all.length > 0) out.note('To settle one, set the value that you want with set, tag or untag.');
  }
  await checkSources(session, ['metadata']);
}

async function republish(session: Session): Promise<number> {
  const { call, out } = session;
  const { name: cluster } = await call('clusters.get', { cluster: session.cluster });
  const before = await call('governance.exchange', { cluster });
  if (before.readProblem) throw new ProblemError(onCluster(cluster, before.readProblem));
  const after = await call('governance.republish', { cluster });
  const edits = plural(before.missing, 'edit');
  const sent = after.publishProblem ? `Kept ${edits} to send to` : `Published ${edits} again to`;
  out.result({ ...after, republished: before.missing }, [
    before.missing === 0 ? `${after.topic} has lost no edit.` : `${sent} ${after.topic}.`,
  ]);
  if (after.publishProblem) out.problem(after.publishProblem, after.blocked > 0 ? 'error' : 'warning');
  return after.blocked > 0 ? Exit.FAILED : Exit.DONE;
}

export function addHistoryCommands(program: Command): void {
  program
    .command('history <entity>')
    .description('list every edit of an entity, newest first')
    .addHelpText('after', ENTITY_HELP + examples('history orders', 'history group:billing --json'))
    .action(withSession(history));

  program
    .command('conflicts')
    .description('list the fields whose edits disagree')
    .addHelpText('after', examples('conflicts', 'conflicts --json'))
    .action(withSession(conflicts));

  program
    .command('republish')
    .description('send again the edits that a deleted governance topic held')
    .addHelpText('after', examples('republish', 'republish --cluster prod'))
    .action(withSession(republish));
}
