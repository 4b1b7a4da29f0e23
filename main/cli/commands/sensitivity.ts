import type { Command } from 'commander';
import type {
  Hop,
  Leak,
  Onward,
  Ruling,
  SensitiveDataset,
  SensitivityDetail,
} from '../../../shared/contract/sensitivity.ts';
import { formatAge, plural, shellWord } from '../../../shared/format.ts';
import { ProblemError } from '../../../shared/problem.ts';
import { describeReader, describeStep, nameOf, STOP_LABELS } from '../../../shared/wording/sensitivity.ts';
import { checkSources, findEntity, fromCache, onCluster, statuses, sync } from '../cache.ts';
import { listOf } from '../columns.ts';
import type { Column } from '../output.ts';
import { ENTITY_HELP, examples, Exit, withSession, type Session } from '../session.ts';
import { report } from './edit.ts';

const DATASET_COLUMNS: Column<SensitiveDataset>[] = [
  { header: 'DATASET', cell: ({ id }) => nameOf(id) },
  { header: 'CLUSTER', cell: ({ cluster }) => cluster },
  {
    header: 'TAGS',
    cell: ({ tags, possibleTags }) =>
      listOf(tags.map((tag) => (possibleTags.includes(tag) ? `${tag} (possible)` : tag))),
  },
  { header: 'ORIGIN', cell: ({ origin }) => origin },
  { header: 'OWNER', cell: ({ owner }) => owner ?? '-' },
  { header: 'LEAKS', cell: ({ leaks }) => String(leaks), right: true },
  { header: 'FIELDS', cell: ({ fields }) => listOf(fields) },
];

const RULING_COLUMNS: Column<Ruling>[] = [
  { header: 'ENTITY', cell: ({ entity }) => nameOf(entity.id) },
  { header: 'TAG', cell: ({ tag }) => tag },
  { header: 'DECISION', cell: ({ reason }) => (reason === null ? 'cleared' : `stops here: ${reason}`) },
];

const hopLine = (hop: Hop) =>
  `${nameOf(hop.from.id)} → ${nameOf(hop.to.id)} ${describeStep(hop)}${hop.doubt ? `. ${hop.doubt}` : ''}`;
const stopText = ({ stop, reason }: Pick<Onward, 'stop' | 'reason'>) =>
  stop && `${STOP_LABELS[stop]}${reason ? `: ${reason}` : ''}`;

function onwardLine(hop: Onward): string {
  const notes = [stopText(hop), !hop.stop && !hop.certain && 'possible', hop.leaks && 'LEAK'].filter(Boolean);
  return `  ${'  '.repeat(hop.depth)}→ ${nameOf(hop.to.id)} ${describeStep(hop)}${notes.map((note) => `  [${note}]`).join('')}`;
}

function detailLines({ held, stopped, readers, readersUnknown, leaks }: SensitivityDetail): string[] {
  const section = (title: string, lines: string[]) =>
    lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];
  return [
    ...(held.length === 0 ? ['No sensitive or spreading tag is known here.'] : []),
    ...held.flatMap(({ tag, path, own, certain, trail, onward, cut }) => [
      `${tag} ${path ? `in ${path}` : 'in no field that is known'}: ${own.join(', ') || (certain ? 'inherited' : 'possibly inherited')}`,
      ...trail.map((hop) => `  ← ${hopLine(hop)}`),
      ...onward.map(onwardLine),
      ...(cut ? ['  … and further.'] : []),
    ]),
    ...section(
      'Stops before it gets here',
      stopped.map((hop) => `${hop.tag}: ${hopLine(hop)}  [${stopText(hop)}]`),
    ),
    ...section(
      'Readers',
      readers.map(
        (each) => `${nameOf(each.entity.id)}: ${describeReader(each)}  [${each.cleared ?? 'not cleared'}]`,
      ),
    ),
    ...(readersUnknown && held.length > 0 ? ['', readersUnknown] : []),
    ...section(
      'Leaks',
      leaks.map(({ id, title, accepted }) => `${id}  ${title}${accepted ? '  [accepted]' : ''}`),
    ),
  ];
}

async function sensitive(
  session: Session,
  entity: string | undefined,
  { tag }: { tag?: string },
): Promise<void> {
  const { out, call, cluster } = session;
  if (entity === undefined) {
    const datasets = await fromCache(session, () => call('sensitivity.list', { cluster, tag }));
    out.list(
      datasets,
      DATASET_COLUMNS,
      'Nothing is tagged as sensitive. To look for personal data: headwater pii scan',
    );
  } else {
    const found = await findEntity(session, entity);
    const detail = await call('sensitivity.get', { cluster: found.cluster, entity: found.id, tag });
    out.result({ id: found.id, ...detail }, detailLines(detail));
  }
  await checkSources(session, ['metadata', 'groups']);
}

function leakLines({ id, certainty, title, text, owner, tag, trail, destination, accepted }: Leak): string[] {
  return [
    `${id}  ${certainty}  ${title}`,
    `  ${text}`,
    ...trail.map((hop) => `  ${hopLine(hop)}`),
    accepted
      ? `  Accepted by ${accepted.by}, ${formatAge(accepted.time)}: ${accepted.reason}`
      : `  Owner: ${owner ?? 'unknown'}. If it may have it: headwater clear ${shellWord(destination.id)} ${shellWord(tag)}`,
    '',
  ];
}

/** A pipeline must not pass on old lineage or tags, so a cluster or a governance topic that cannot be read fails. */
async function refresh(session: Session): Promise<void> {
  await statuses(session);
  const failed = (await sync(session, session.cluster, 'none')).find(({ problem }) => problem);
  if (failed?.problem) throw new ProblemError(onCluster(failed.cluster, failed.problem));
  const unread = (await session.call('governance.status', { cluster: session.cluster })).find(
    ({ readProblem }) => readProblem,
  );
  if (unread?.readProblem) throw new ProblemError(onCluster(unread.cluster, unread.readProblem));
}

async function leaks(
  session: Session,
  options: { tag?: string; all?: boolean; certain?: boolean; cached?: boolean },
): Promise<number> {
  const { out, call, cluster } = session;
  if (!options.cached) await refresh(session);
  const found = await fromCache(session, () => call('leaks.list', { cluster, tag: options.tag }));
  const wanted = found.leaks.filter(({ certainty }) => !options.certain || certainty === 'certain');
  const open = wanted.filter(({ accepted }) => !accepted);
  for (const leak of options.all ? wanted : open) out.result(leak, leakLines(leak));
  out.note(
    `${plural(open.length, 'open leak')} and ${wanted.length - open.length} accepted, from ${plural(found.datasets, 'sensitive dataset')}.`,
  );
  for (const limit of found.limits) out.note(`Not covered: ${limit}`);
  await checkSources(session, ['metadata', 'groups']);
  return open.length > 0 ? Exit.FOUND : Exit.DONE;
}

async function accept(session: Session, leak: string, reason: string | null): Promise<number> {
  const { call, cluster } = session;
  const result = await fromCache(session, () => call('leaks.accept', { cluster, leak, reason }));
  return report(session, result, reason === null ? 'It is open again.' : 'Accepted.');
}

/** A clearance for a misspelt team or application would do nothing, and say that it had. */
const spelled = async (session: Session, entity: string) =>
  /^(team|app):(?!\/\/)/.test(entity) ? (await findEntity(session, entity)).id : entity;

async function clear(
  session: Session,
  typed: string,
  tags: string[],
  { undo }: { undo?: boolean },
): Promise<number> {
  const { call, cluster } = session;
  const entity = undo ? typed : await spelled(session, typed);
  const result = await fromCache(session, () =>
    call('sensitivity.clear', { cluster, entity, tags, cleared: !undo }),
  );
  return report(session, result, `${undo ? 'No longer cleared' : 'Cleared'} for ${tags.join(', ')}.`);
}

async function stop(
  session: Session,
  typed: string,
  tag: string,
  words: string[],
  { undo }: { undo?: boolean },
): Promise<number> {
  const { call, cluster } = session;
  const entity = undo ? typed : await spelled(session, typed);
  const reason = undo ? null : words.join(' ');
  const result = await fromCache(session, () => call('sensitivity.stop', { cluster, entity, tag, reason }));
  return report(session, result, undo ? `${tag} passes again.` : `${tag} stops there.`);
}

async function clearances(session: Session): Promise<void> {
  const rulings = await fromCache(session, () =>
    session.call('sensitivity.rulings', { cluster: session.cluster }),
  );
  session.out.list(rulings, RULING_COLUMNS, 'Nothing has been cleared, and no tag has been stopped.');
  await checkSources(session, ['metadata']);
}

export function addSensitivityCommands(program: Command): void {
  program
    .command('sensitive [entity]')
    .description('list the sensitive datasets, or follow the fields of one upstream and downstream')
    .option('--tag <tag>', 'only this tag')
    .addHelpText('after', ENTITY_HELP + examples('sensitive --tag PHI', "sensitive 'customers#value.email'"))
    .action(withSession(sensitive));
  const group = program
    .command('leaks')
    .description('sync, and find sensitive data where it is not cleared to be; exits with 3 on open leaks');
  group
    .option('--tag <tag>', 'only this tag')
    .option('--certain', 'leave out what is only permitted or possible')
    .option('--all', 'also those that were accepted')
    .option('--cached', 'do not sync first')
    .action(withSession(leaks));
  group
    .command('accept <leak> <reason...>')
    .description('accept a leak for the whole team')
    .action(
      withSession((session, leak: string, reason: string[]) => accept(session, leak, reason.join(' '))),
    );
  group
    .command('reopen <leak>')
    .description('take an acceptance back')
    .action(withSession((session, leak: string) => accept(session, leak, null)));
  group.addHelpText(
    'after',
    examples('leaks --certain --tag PII --json', 'leaks accept 3fa4c1d09b27 until the migration in March'),
  );
  program
    .command('clear <entity> <tag...>')
    .description('say that a dataset, store, app, team, principal, role or environment may have such data')
    .option('--undo', 'withdraw the clearance')
    .addHelpText(
      'after',
      ENTITY_HELP +
        examples(
          'clear team:billing PII PCI',
          'clear environment:staging PII --undo',
          'clear role:shop/analyst PII',
        ),
    )
    .action(withSession(clear));
  program
    .command('stops <entity> <tag> [reason...]')
    .description('say that a tag does not get into a dataset or a field, or out of an app')
    .option('--undo', 'let it pass again')
    .addHelpText(
      'after',
      ENTITY_HELP + examples('stops daily-totals PII only sums by country', 'stops app:reporting PII --undo'),
    )
    .action(withSession(stop));
  program.command('clearances').description('list the clearances and stops').action(withSession(clearances));
}
