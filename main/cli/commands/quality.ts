import { Argument, InvalidArgumentError, Option, type Command } from 'commander';
import {
  HISTORY_SPANS,
  type CheckStatus,
  type HistorySpan,
  type Outcome,
  type Period,
} from '../../../shared/contract/quality.ts';
import { formatAge, plural, shellWord } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { fail } from '../../../shared/problem.ts';
import { CHECK_KINDS, parseCheck, type CheckKind } from '../../../shared/metadata/quality-checks.ts';
import {
  describeCheck,
  describeDownstream,
  describeSpan,
  STATE_LABELS,
  titleOf,
} from '../../../shared/wording/quality.ts';
import { checkSources, fromCache, sync } from '../cache.ts';
import type { Column } from '../output.ts';
import { collect, examples, Exit, withSession, type Session } from '../session.ts';
import { report } from './edit.ts';
import { runQuality } from './quality-run.ts';

interface AddFlags {
  min?: string;
  max?: string;
  value?: string[];
  key?: true;
  name?: string;
  unmask?: true;
  dryRun?: true;
}

const NO_CHECKS = 'There is no check yet. See: headwater quality add --help';
const SIGNS: Record<Period['state'], string> = { ok: '+', breach: 'X', unknown: '?', unobserved: '.' };

const placesOf = ({ samples }: Outcome) =>
  samples.length > 0
    ? ` At ${samples.map(({ partition, offset }) => `${partition}@${offset}`).join(', ')}.`
    : '';

const TOPIC: Column<CheckStatus> = { header: 'TOPIC', cell: ({ topic }) => topic };
const NAME: Column<{ name: string }> = { header: 'CHECK', cell: ({ name }) => name };
const STATE: Column<CheckStatus> = { header: 'STATE', cell: ({ state }) => STATE_LABELS[state] };
const LIST_COLUMNS: Column<CheckStatus>[] = [
  TOPIC,
  NAME,
  STATE,
  {
    header: 'CHECKED',
    cell: ({ result }) =>
      result ? `${formatAge(result.checkedAt)}${result.by === null ? '' : ` by ${result.by}`}` : '',
  },
  {
    header: 'RULE',
    cell: (row) =>
      `${titleOf(row)}${row.policy === null ? '' : ` (policy ${row.policy})`}${row.conflict ? ' (conflict)' : ''}`,
  },
];
const RESULT: Column<CheckStatus> = {
  header: 'RESULT',
  cell: ({ reason, result }) => reason + (result ? placesOf(result) : ''),
};

/** A pipeline must not pass on a check that could not tell. */
const exitFor = (results: { state: string }[]) =>
  results.some(({ state }) => state === 'breach')
    ? Exit.FOUND
    : results.every(({ state }) => state === 'ok')
      ? Exit.DONE
      : Exit.FAILED;

function number(typed: string): number {
  if (!/^\d+(\.\d+)?%?$/.test(typed)) throw new InvalidArgumentError('Write a number.');
  return parseFloat(typed);
}

async function list(session: Session, topic: string | undefined): Promise<void> {
  const { call, out, cluster } = session;
  out.list(
    await fromCache(session, () => call('quality.checks', { cluster, topic })),
    LIST_COLUMNS,
    NO_CHECKS,
  );
  await checkSources(session, ['topics', 'metadata']);
}

async function check(session: Session, topics: string[]): Promise<number> {
  const { out, cluster } = session;
  // A topic that is new since the last sync may have checks too.
  if (topics.length === 0) await sync(session, cluster, 'none');
  const updates = await fromCache(session, () => runQuality(session, { topics }));
  const rows = updates.flatMap(({ checks, downstream }) =>
    checks.map((each) => ({ ...each, downstream: each.state === 'breach' ? downstream : [] })),
  );
  if (rows.length === 0)
    fail('no-checks', 'There is no check to run.', 'Add one: headwater quality add --help');
  out.list(rows, [TOPIC, NAME, STATE, RESULT], NO_CHECKS);
  for (const { checks, downstream } of updates) {
    const breach = checks.find(({ state }) => state === 'breach');
    if (breach) out.text([`${breach.topic} is in breach. ${describeDownstream(downstream)}`]);
  }
  for (const { topic, name, result } of rows)
    if (result?.masked)
      out.note(
        `To let it read masked fields here: headwater quality approve ${shellWord(topic)} ${shellWord(name)}`,
      );
  const bare = updates.filter(({ checks }) => checks.length === 0).length;
  if (bare > 0) out.note(`${plural(bare, 'of these topics has', 'of these topics have')} no check.`);
  return exitFor(rows);
}

function checkOf(kind: CheckKind, field: string | undefined, flags: AddFlags) {
  const { min, max, value, key, name, unmask, dryRun, ...rest } = flags;
  const bound = (typed?: string) => (kind === 'volume' && typed !== undefined ? Number(typed || NaN) : typed);
  const given = { kind, field, min: bound(min), max: bound(max), values: value, side: key && 'key', ...rest };
  return parseCheck(Object.fromEntries(Object.entries(given).filter(([, each]) => each !== undefined)));
}

async function add(
  session: Session,
  topic: string,
  kind: CheckKind,
  field: string | undefined,
  flags: AddFlags,
): Promise<number> {
  const { call, engine, out, cluster } = session;
  const draft = { cluster, topic, check: checkOf(kind, field, flags), unmask: flags.unmask };
  if (flags.dryRun) {
    return fromCache(session, async () => {
      let code: number = Exit.FAILED;
      for await (const found of engine.stream('quality.try', draft, new AbortController().signal)) {
        out.result(found, [`${STATE_LABELS[found.state]}. ${found.reason}${placesOf(found)}`]);
        code = exitFor([found]);
      }
      return code;
    });
  }
  const result = await fromCache(session, () => call('quality.save', { ...draft, name: flags.name }));
  return report(
    session,
    result,
    `${result.replaced ? 'Replaced' : 'Added'} ${result.name}: ${describeCheck(draft.check)}.`,
  );
}

async function remove(session: Session, topic: string, name: string): Promise<number> {
  const result = await fromCache(session, () =>
    session.call('quality.remove', { cluster: session.cluster, topic, name }),
  );
  return report(session, result, `Removed ${name} from ${topic}.`);
}

async function approve(
  session: Session,
  topic: string,
  name: string,
  { revoke }: { revoke?: true },
): Promise<void> {
  const { call, out, cluster, confirm } = session;
  const found = (await fromCache(session, () => call('quality.checks', { cluster, topic }))).find(
    (each) => each.name === name,
  );
  if (found && !revoke)
    await confirm(
      `Let ${JSON.stringify(found.check)} read masked fields of ${topic}? The team will see whether it passes.`,
    );
  await call('quality.approve', { cluster, topic, name, digest: revoke ? null : (found?.digest ?? '') });
  out.result({ topic, name, approved: !revoke }, [
    `${name} ${revoke ? 'no longer reads' : 'may read'} masked fields on this computer.`,
  ]);
}

async function history(session: Session, topic: string, { since }: { since: HistorySpan }): Promise<void> {
  const { call, out, cluster } = session;
  const all = await fromCache(session, () => call('quality.history', { cluster, topic, span: since }));
  if (out.json)
    return out.list(
      all.flatMap(({ name, periods }) => periods.map((period) => ({ name, ...period }))),
      [],
      NO_CHECKS,
    );
  const sum = (figure: 'runs' | 'breaches'): Column<(typeof all)[number]> => ({
    header: figure.toUpperCase(),
    cell: ({ periods }) => String(sumOf(periods, (period) => period[figure])),
    right: true,
  });
  const strip: Column<(typeof all)[number]> = {
    header: `LAST ${since}, OLDEST FIRST`,
    cell: ({ periods }) => periods.map(({ state }) => SIGNS[state]).join(''),
  };
  out.list(all, [NAME, sum('runs'), sum('breaches'), strip], NO_CHECKS);
  if (all.length > 0)
    out.note('+ ok   X breach   ? unknown   . unobserved. Only runs on this computer count.');
}

async function watch(
  session: Session,
  topic: string | undefined,
  flags: { every?: string; off?: true },
): Promise<void> {
  const { call, out, cluster } = session;
  const schedule = await fromCache(session, async () => {
    if (flags.every !== undefined || flags.off)
      await call('quality.watch', { cluster, topic, every: flags.every ?? null });
    return call('quality.schedule', { cluster, topic });
  });
  const phrases = [...(schedule.every ? [`every ${describeSpan(schedule.every)}`] : []), ...schedule.others];
  out.result(schedule, [
    phrases.length > 0
      ? `While the window is open, ${topic || schedule.every ? '' : 'some '}checks run ${phrases.join(', and ')}.`
      : 'Checks run only on demand.',
  ]);
}

export function addQualityCommands(program: Command): void {
  const quality = program
    .command('quality')
    .description("keep topics' checks on freshness, volume, schema and fields, and run them");
  quality
    .command('list [topic]', { isDefault: true })
    .description('list the checks, with the latest result from here or from the team')
    .action(withSession(list));
  quality
    .command('check [topic...]')
    .description('run the checks; exit 3 on a breach, or else 1 if one cannot tell')
    .addHelpText('after', examples('quality check', 'quality check orders payments --json'))
    .action(withSession(check));
  quality
    .command('add')
    .description('add a check for the team, or replace the one of its name')
    .argument('<topic>')
    .addArgument(new Argument('<kind>').choices(CHECK_KINDS))
    .argument('[field]', 'for a field rule: value.total, value.items[].sku, key or headers.NAME')
    .option('--within <time>', 'freshness: how old the newest record may be')
    .option('--window <time>', 'volume: how far back to count')
    .option('--min <number>', 'volume and range: the least')
    .option('--max <number>', 'volume and range: the greatest')
    .option('--pattern <regex>', 'pattern: RE2 syntax; anchor it with ^ and $')
    .option('--value <text>', 'allowed: one value; repeat it', collect)
    .option('--key', 'schema: check the keys, not the values')
    .option('--records <count>', 'how many of the newest records to examine (default: 1000)', number)
    .option('--tolerate <percent>', 'the share of them that may fail (default: 0)', number)
    .option('--name <name>', 'by default its kind and field')
    .option('--unmask', 'let it read masked fields on this computer')
    .option('--dry-run', 'run it once, and save nothing')
    .addHelpText(
      'after',
      examples(
        'quality add orders freshness --within 15m',
        'quality add orders volume --window 1h --min 100 --max 50000',
        'quality add orders schema',
        "quality add orders not-null 'value.items[].sku'",
        'quality add orders range value.total --min 0 --tolerate 0.5',
        "quality add orders pattern key --pattern '^ORD-\\d+$' --dry-run",
        'quality add orders allowed value.currency --value EUR --value USD',
      ),
    )
    .action(withSession(add));
  quality
    .command('remove <topic> <check>')
    .description('remove a check for the team')
    .action(withSession(remove));
  quality
    .command('approve <topic> <check>')
    .description('let a check, as it is now, read masked fields on this computer')
    .option('--revoke', 'take that back')
    .action(withSession(approve));
  quality
    .command('history <topic>')
    .description("show how each check fared in this computer's runs")
    .addOption(new Option('--since <span>', 'how far back').choices(HISTORY_SPANS).default('24h'))
    .action(withSession(history));
  quality
    .command('watch [topic]')
    .description("show or set how often the window runs a topic's checks, or every topic's")
    .addOption(new Option('--every <time>', 'from 5s to 1h').conflicts('off'))
    .option('--off', 'run them only on demand')
    .addHelpText('after', examples('quality watch orders --every 1m', 'quality watch --off'))
    .action(withSession(watch));
}
