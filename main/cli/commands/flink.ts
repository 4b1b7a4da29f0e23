import { InvalidArgumentError, Option, type Command } from 'commander';
import { mkdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { TREATMENTS, type Treatment } from '../../../shared/contract/copies.ts';
import type { FlinkJob, JobScript, JobSpecInput } from '../../../shared/contract/flink.ts';
import {
  BUILD_COMMANDS,
  concernsOf,
  describeFlow,
  FUNCTIONS_FILE,
  isOnFlink,
  JOB_STATE_LABELS,
} from '../../../shared/wording/flink.ts';
import { formatAge } from '../../../shared/format.ts';
import { problem } from '../../../shared/problem.ts';
import { checkSources, reachedCluster, sync } from '../cache.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { changeAction, type ChangeOptions } from './change.ts';

interface Flags {
  from: 'earliest' | 'latest';
  kafka?: string;
  schemaRegistry?: string;
  out?: string;
  replace?: true;
  dryRun?: true;
}
type Fields = Record<string, Treatment>;
type Servers = ChangeOptions & { endpoint?: string; gateway?: string };

const COLUMNS: Column<FlinkJob>[] = [
  { header: 'JOB', cell: ({ name }) => name },
  { header: 'KIND', cell: ({ kind }) => kind },
  { header: 'FLOW', cell: describeFlow },
  { header: 'STATE', cell: ({ state }) => JOB_STATE_LABELS[state] },
  {
    header: 'CHECKED',
    cell: ({ checkedAt, checkedBy }) => (checkedAt ? `${formatAge(checkedAt)} by the ${checkedBy}` : ''),
  },
  { header: 'DETAIL', cell: (job) => [job.reason, ...concernsOf(job)].join(' ') },
];

const BUILD_HELP = `
Build the functions once, in that folder, and restart Flink:
${BUILD_COMMANDS.map((line) => `  ${line}`).join('\n')}`;

function field(typed: string, earlier: Fields = {}): Fields {
  const [, path = typed, treatment = 'hash'] = /^(.*)=(\w*)$/s.exec(typed) ?? [];
  const known = TREATMENTS.find((each) => each === treatment);
  if (!known) throw new InvalidArgumentError(`Write PATH=${TREATMENTS.join('|')}.`);
  return { ...earlier, [path]: known };
}

const commonOf = (name: string, { from, kafka, schemaRegistry }: Flags) => ({
  name,
  from,
  bootstrap: kafka,
  registry: schemaRegistry,
});

/** The job's script, or with no name the functions. Returns the file's path. */
async function save({ call, engine, cluster }: Session, folder: string, name?: string): Promise<string> {
  const path = resolve(folder, name === undefined ? FUNCTIONS_FILE : `${name}.sql`);
  // If this fails, so does the write, which says why.
  await mkdir(folder, { recursive: true }).catch(() => {});
  await call('flink.save', { cluster, name, ticket: engine.issueTicket({ access: 'write', path }) });
  return path;
}

async function print(session: Session, script: JobScript, folder: string | undefined): Promise<void> {
  const { out } = session;
  if (folder === undefined) out.result(script, script.sql.trimEnd().split('\n'));
  else {
    const files = [await save(session, folder, script.name), await save(session, folder)];
    out.result({ ...script, files }, [`Wrote ${files.join(' and ')}.`, ...BUILD_HELP.split('\n')]);
  }
  for (const { variable, holds } of script.needs) out.note(`Flink needs ${variable}: ${holds}`);
  for (const warning of script.warnings) out.problem(problem('flink-warning', warning, ''), 'warning');
}

async function create(
  session: Session,
  spec: JobSpecInput,
  { out: folder, replace, dryRun }: Flags,
): Promise<void> {
  const { call } = session;
  const cluster = await reachedCluster(session);
  // A job is made from the catalog's fields, formats and tags.
  await sync(session, cluster, 'none');
  const preview = await call('flink.preview', { cluster, spec });
  if (dryRun) return print(session, preview, undefined);
  const { unmasks } = preview;
  if (unmasks.length > 0)
    await session.confirm(
      `The job lays open the masked ${unmasks.join(', ')}, which the activity log records. Make it?`,
    );
  await print(session, await call('flink.create', { cluster, spec, replace, unmask: unmasks }), folder);
  session.out.note(
    `To start it: headwater flink submit ${spec.name} --yes, or Flink's sql-client.sh -f with the script.`,
  );
}

async function list(session: Session): Promise<number> {
  const { call, out, cluster } = session;
  await sync(session, cluster, 'none');
  const jobs = await call('flink.jobs', { cluster });
  out.list(jobs, COLUMNS, 'There is no Flink job yet. See: headwater flink --help');
  await checkSources(session, ['metadata']);
  return jobs.some(({ state, unmasks }) => state.startsWith('fail') || unmasks.length > 0)
    ? Exit.FOUND
    : Exit.DONE;
}

async function remove(session: Session, name: string): Promise<void> {
  const { call, out } = session;
  const cluster = await reachedCluster(session);
  await sync(session, cluster, 'none');
  const job = (await call('flink.jobs', { cluster })).find((each) => each.name === name);
  if (job && (isOnFlink(job) || job.state === 'unknown'))
    await session.confirm(`${name} may still run on Flink, and removing it does not stop it. Remove it?`);
  await call('flink.remove', { cluster, name });
  out.result({ name, removed: true }, [`Removed ${name} from the catalog.`]);
}

export function addFlinkCommands(program: Command): void {
  const flink = program.command('flink').description('make Flink SQL jobs from the catalog, and follow them');
  const maker = (usage: string, description: string, ...lines: string[]) =>
    flink
      .command(usage)
      .description(description)
      .addOption(
        new Option('--from <where>', 'where it first starts')
          .choices(['earliest', 'latest'])
          .default('earliest'),
      )
      .option('--kafka <hosts>', 'the brokers, if Flink reaches them at another address')
      .option('--schema-registry <url>', 'likewise')
      .option(
        '--out <folder>',
        "write the script and the functions' source there, instead of printing the script",
      )
      .option('--replace', 'replace a job of that name')
      .addOption(new Option('--dry-run', 'print the script, and put nothing in the catalog').conflicts('out'))
      .addHelpText('after', examples(...lines));

  flink
    .command('list')
    .description('list the jobs and their states; exits with 3 if one fails or lays open a masked field')
    .addHelpText('after', examples('endpoint add flink http://jobmanager:8081', 'flink list --json'))
    .action(withSession(list));
  maker(
    'detect <name> <topic...>',
    'make a job that looks for personal data in every record',
    "flink detect pii-watch 'orders.*' --out jobs",
  ).action(
    withSession((session, name: string, topics: string[], flags: Flags) =>
      create(session, { ...commonOf(name, flags), kind: 'detect', topics }, flags),
    ),
  );
  maker(
    'pseudonymise <name> <topic> <target>',
    'make a job that copies a topic with its masked fields treated',
    'flink pseudonymise safe-orders orders orders.safe --field value.card=drop --field key',
  )
    .option('--field <path[=treatment]>', 'hash, redact or drop this field; may be repeated', field)
    .addOption(
      new Option('--otherwise <treatment>', 'for every other masked field')
        .choices(TREATMENTS)
        .default('hash'),
    )
    .action(
      withSession(
        (
          session,
          name: string,
          topic: string,
          target: string,
          flags: Flags & { field?: Fields; otherwise: Treatment },
        ) => {
          const { field: fields, otherwise } = flags;
          return create(
            session,
            { ...commonOf(name, flags), kind: 'pseudonymise', topic, target, fields, otherwise },
            flags,
          );
        },
      ),
    );
  maker(
    'filter <name> <saved-query> <target>',
    "make a job that writes a saved query's rows to a topic",
    "sql 'SELECT * FROM orders WHERE value.total > 1000' --save large",
    'flink filter large-orders large orders.large > large-orders.sql',
  ).action(
    withSession((session, name: string, query: string, target: string, flags: Flags) =>
      create(session, { ...commonOf(name, flags), kind: 'filter', query, target }, flags),
    ),
  );
  flink
    .command('script <name>')
    .description("print a job's script")
    .option('--out <folder>', "write it there instead, with the functions' source")
    .action(
      withSession(async (session, name: string, { out }: { out?: string }) =>
        print(session, await session.call('flink.script', { cluster: session.cluster, name }), out),
      ),
    );
  flink
    .command('functions <folder>')
    .description('write the Java source of the functions that every job needs')
    .addHelpText('after', BUILD_HELP)
    .action(
      withSession(async (session, folder: string) => {
        const file = await save(session, folder);
        session.out.result({ files: [file] }, [`Wrote ${file}.`, ...BUILD_HELP.split('\n')]);
      }),
    );
  const onFlink = (usage: string, description: string) =>
    flink
      .command(usage)
      .description(description)
      .option('--endpoint <name>', 'which Flink (needless with one)');
  changeAction(
    onFlink('submit <name>', 'start a job through the SQL Gateway')
      .option('--gateway <name>', 'which SQL Gateway (needless with one)')
      .addHelpText(
        'after',
        examples('endpoint add flink-gateway http://gateway:8083', 'flink submit safe-orders --yes'),
      ),
    (job: string, { endpoint, gateway }: Servers) => ({ kind: 'flink-submit', job, endpoint, gateway }),
  );
  changeAction(onFlink('stop <name>', 'cancel a job'), (job: string, { endpoint }: Servers) => ({
    kind: 'flink-stop',
    job,
    endpoint,
  }));
  flink
    .command('remove <name>')
    .description('take a job out of the catalog; its findings stay')
    .action(withSession(remove));
}
