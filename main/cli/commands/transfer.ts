import { Option, type Command } from 'commander';
import { extname } from 'node:path';
import {
  METADATA_FORMATS,
  type ImportChange,
  type ImportPlan,
  type MetadataFormat,
} from '../../../shared/contract/transfer.ts';
import { formatCount, formatSome, plural } from '../../../shared/format.ts';
import { describeChange, describePlan } from '../../../shared/wording/glossary.ts';
import { fail } from '../../../shared/problem.ts';
import { fromCache, sync } from '../cache.ts';
import { outlastClosedPipe } from '../closed-pipe.ts';
import { tableLines, type Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { DELIVERY } from './edit.ts';

const MAX_CHANGES_SHOWN = 200;
const MAX_VALUE_SHOWN = 70;
const SIGNS = { add: '+', change: '~', remove: '-' };
const EXTENSIONS = new Map<string, MetadataFormat>([
  ['.csv', 'csv'],
  ['.yaml', 'yaml'],
  ['.yml', 'yaml'],
  ['.jsonl', 'jsonl'],
]);

const short = (text: string) =>
  text.replace(/\s+/g, ' ').replace(new RegExp(`^(.{${MAX_VALUE_SHOWN}}).+`, 'u'), '$1…');

const CHANGE_COLUMNS: Column<ImportChange>[] = [
  { header: 'LINE', cell: ({ line }) => String(line), right: true },
  { header: 'ENTITY', cell: ({ entity }) => entity },
  { header: 'CHANGE', cell: (change) => `${SIGNS[change.action]} ${describeChange(change).what}` },
  {
    header: 'VALUE',
    cell(change) {
      const { before, after } = describeChange(change);
      return [before, after].flatMap((text) => (text === null ? [] : short(text))).join(' → ');
    },
  },
];

function planLines(plan: ImportPlan, all: boolean): string[] {
  const shown = all ? plan.changes : plan.changes.slice(0, MAX_CHANGES_SHOWN);
  const more = plan.changes.length - shown.length;
  return [
    ...(shown.length > 0 ? tableLines(shown, CHANGE_COLUMNS) : []),
    ...(more > 0 ? [`… and ${formatCount(more)} more; --dry-run lists them all.`] : []),
    describePlan(plan),
  ];
}

function failOnBadRows({ out }: Session, { badRows }: ImportPlan): never {
  for (const { line, message, remedy } of badRows) out.note(`Line ${line}: ${message} ${remedy}`);
  const [first] = badRows;
  const lines = formatSome([...new Set(badRows.map(({ line }) => String(line)))], 20);
  const which =
    badRows.length > 1 ? `The rows on lines ${lines} are bad.` : `The row on line ${lines} is bad.`;
  fail(
    'bad-rows',
    `Nothing was imported. ${which}${out.json ? ` Line ${first?.line}: ${first?.message}` : ''}`,
    'Correct the file, and import it again.',
  );
}

/** Repeating an import that was blocked must not look like success. */
async function sendWaiting({ call, out, cluster }: Session): Promise<number> {
  const [status] = await call('governance.status', { cluster });
  if (!status || status.blocked + status.queued === 0) return Exit.DONE;
  const { blocked, publishProblem } = await call('governance.exchange', {
    cluster: cluster ?? status.clusters[0] ?? status.cluster,
  });
  if (publishProblem) {
    const message = `Earlier edits are not published yet. ${publishProblem.message}`;
    out.problem({ ...publishProblem, message }, blocked > 0 ? 'error' : 'warning');
  }
  return blocked > 0 ? Exit.FAILED : Exit.DONE;
}

async function importFile(session: Session, path: string, options: { dryRun?: boolean; replace?: boolean }) {
  const { call, out, cluster, confirm } = session;
  outlastClosedPipe();
  const file = session.engine.issueTicket({ access: 'read', path: path === '-' ? null : path });
  const request = { cluster, file, replace: options.replace };
  let plan = await fromCache(session, () => call('import.preview', request), 'metadata');
  if (plan.hasUnknownNames) {
    await sync(session, cluster, 'none');
    plan = await call('import.preview', request);
  }
  const { digest, rows, changes, badRows, warnings } = plan;
  const finish = (state: string, lines: string[], rest = {}) =>
    out.result({ state, rows, changes, badRows, warnings, ...rest }, lines);
  if (badRows.length > 0) {
    finish('refused', []);
    failOnBadRows(session, plan);
  }
  out.text(planLines(plan, options.dryRun === true));
  if (!out.json) for (const warning of warnings) out.problem(warning, 'warning');
  if (changes.length === 0) {
    finish('unchanged', []);
    return options.dryRun ? Exit.DONE : sendWaiting(session);
  }
  if (options.dryRun) {
    finish('planned', ['Nothing was changed.']);
    return Exit.DONE;
  }
  await confirm(`Make ${plural(changes.length, 'change')}?`).catch((error: unknown) => {
    finish('planned', []);
    throw error;
  });
  const { state, events, problem } = await call('import.apply', { ...request, digest });
  finish(state, [`Imported. ${DELIVERY[state]}`], { events, problem });
  if (problem) out.problem(problem, state === 'blocked' ? 'error' : 'warning');
  return state === 'blocked' ? Exit.FAILED : Exit.DONE;
}

async function exportFile(session: Session, path = '-', options: { format?: MetadataFormat }) {
  const { call, out, cluster } = session;
  const format =
    options.format ??
    EXTENSIONS.get(extname(path).toLowerCase()) ??
    (out.json && path === '-' ? 'jsonl' : 'json');
  const file = path === '-' ? undefined : session.engine.issueTicket({ access: 'write', path });
  const { text, rows, warnings } = await fromCache(
    session,
    () => call('metadata.export', { cluster, format, file }),
    'metadata',
  );
  if (text === null) out.result({ file: path, format, rows }, [`Wrote ${plural(rows, 'row')} to ${path}.`]);
  else out.document(text);
  for (const warning of warnings) out.problem(warning, 'warning');
}

export function addTransferCommands(program: Command): void {
  program
    .command('import <file>')
    .summary('preview and import metadata from CSV, JSON or YAML')
    .description(
      'Preview what a file would change, and apply all of it or nothing. A blank cell changes nothing, and (none) clears. ' +
        'A script needs --yes: without it the preview is printed, and the exit code is 1. The file - is standard input.',
    )
    .option('--dry-run', 'only print the preview')
    .option('--replace', 'let a list of tags, terms or synonyms also remove those that it lacks')
    .addHelpText(
      'after',
      examples('import owners.csv', 'import catalog.yaml --dry-run', 'import catalog.yaml --replace --yes'),
    )
    .action(withSession(importFile));

  program
    .command('export [file]')
    .description('write what people decided, with terms, tags and rules, to a file or standard output')
    .addOption(
      new Option('--format <format>', 'by default from the file’s extension, or json').choices([
        ...METADATA_FORMATS,
        'jsonl',
      ]),
    )
    .addHelpText('after', examples('export --format yaml', 'export catalog.csv'))
    .action(withSession(exportFile));
}
