import type { Command } from 'commander';
import { collisionVerdict, describeCollision } from '../../../shared/metadata/app-fields.ts';
import type { AppRow, Registered } from '../../../shared/contract/apps.ts';
import { lagInWords } from '../../../shared/wording/lag.ts';
import { fail, problem } from '../../../shared/problem.ts';
import { checkSources, fromCache, reachedCluster } from '../cache.ts';
import { listOf, NONE, OWNER } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';
import { report } from './edit.ts';

const COLUMNS: Column<AppRow>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'TYPE', cell: ({ type }) => type ?? NONE },
  { header: 'ENVIRONMENT', cell: ({ environment }) => environment ?? NONE },
  OWNER,
  { header: 'HEALTH', cell: ({ health }) => health },
  { header: 'KNOWN AS', cell: ({ registered, grade }) => (registered ? 'registered' : grade) },
  { header: 'INPUTS', cell: ({ inputs }) => listOf(inputs) },
  { header: 'OUTPUTS', cell: ({ outputs }) => listOf(outputs) },
];

async function list(session: Session, words: string[]): Promise<void> {
  const { call, out, cluster } = session;
  const rows = await fromCache(
    session,
    () => call('apps.list', { cluster, query: words.join(' ') }),
    'metadata',
  );
  out.list(
    rows,
    COLUMNS,
    words.length > 0
      ? 'No application matches.'
      : 'No application is known. To add some: headwater app register FILE',
  );
  await checkSources(session, ['metadata']);
}

async function show(session: Session, name: string): Promise<void> {
  const { call, out, cluster } = session;
  const read = async () =>
    (await call('apps.get', { cluster, name })) ??
    fail('not-found', `There is no application called ${name}.`, 'To list them: headwater apps');
  const detail = await fromCache(session, read, 'metadata');
  const { row, contact, groups, health, collisions } = detail;
  const facts = {
    Name: row.name,
    Type: row.type,
    Version: row.version,
    Deployment: row.deployment,
    Environment: row.environment,
    Owner: row.owner,
    Contact: Object.values(contact ?? {}).filter((each) => each !== null),
    Tags: row.tags,
    Health: `${health.state}. ${health.reason}`,
    Inputs: row.inputs,
    Outputs: row.outputs,
    Groups: row.groups,
    Lag: groups.length > 0 ? lagInWords(row) : null,
    Principals: row.principals,
    'Client ids': row.clientIds,
    'Transactional ids': row.transactionalIds,
    Runners: row.runners,
  };
  out.result(
    detail,
    Object.entries(facts).map(([label, value]) => `${label.padEnd(18)} ${listOf([value ?? []].flat())}`),
  );
  for (const { owner, source } of detail.ownerCandidates)
    out.note(`${source} says that its owner is ${owner}.`);
  for (const each of collisions) out.note(describeCollision(each));
}

export async function reportRegistered(session: Session, result: Registered): Promise<number> {
  const { out } = session;
  const named = (outcome: string, verb: string) => {
    const names = result.apps.flatMap((app) => (app.outcome === outcome ? app.name : []));
    return names.length === 0
      ? []
      : `${verb} ${names.length > 5 ? `${names.length} applications` : names.join(', ')}.`;
  };
  const code = await report(
    session,
    result,
    [named('new', 'Registered'), named('changed', 'Updated')].flat().join(' '),
  );
  for (const each of result.warnings) out.problem(each, 'warning');
  for (const each of result.collisions)
    out.problem(problem('collision', describeCollision(each), collisionVerdict(each)), 'warning');
  for (const each of result.rejected) out.problem(each);
  return result.rejected.length > 0 ? Exit.FAILED : code;
}

async function register(session: Session, path: string, { replace }: { replace?: boolean }): Promise<number> {
  const file = session.engine.issueTicket({ access: 'read', path: path === '-' ? null : path });
  const cluster = await reachedCluster(session);
  return reportRegistered(
    session,
    await session.call('apps.registerFile', { cluster, file, lists: replace ? 'replace' : 'update' }),
  );
}

async function deregister(session: Session, names: string[]): Promise<number> {
  const result = await fromCache(
    session,
    () => session.call('apps.deregister', { cluster: session.cluster, names }),
    'metadata',
  );
  return report(session, result, `De-registered ${names.join(', ')}.`);
}

async function allow(
  { call, out }: Session,
  hosts: string[],
  { remove }: { remove?: boolean },
): Promise<void> {
  const all =
    hosts.length > 0
      ? await call('runners.allow', { hosts, allowed: !remove })
      : await call('runners.hosts', {});
  out.list(
    all.map((host) => ({ host })),
    [{ header: 'HOST', cell: ({ host }) => host }],
    'This laptop asks no host for health.',
  );
}

export function addAppCommands(program: Command): void {
  program
    .command('apps [query...]')
    .description('list applications, registered or found')
    .addHelpText(
      'after',
      examples('apps', 'apps owner:payments env:production', 'apps health:degraded --json'),
    )
    .action(withSession(list));
  const app = program.command('app').description('register, show or de-register applications');
  app
    .command('register <file>')
    .description("register from JSON or YAML in Lenses' shape, one or many; - is standard input")
    .option('--replace', 'also remove what people added by hand to the lists that the file gives')
    .action(withSession(register));
  app.command('show <name>').description('show one').action(withSession(show));
  app
    .command('deregister <names...>')
    .description('take them out of the catalog, for the team too')
    .action(withSession(deregister));
  app
    .command('allow [hosts...]')
    .description("list or change the hosts that this laptop may ask for a runner's health")
    .option('--remove', 'stop asking them')
    .action(withSession(allow));
}
