import type { Command } from 'commander';
import type { DataIncident } from '../../../shared/contract/inbound.ts';
import { describeState, describeUnplaced, MAP_REMEDY } from '../../../shared/metadata/data-incidents.ts';
import { formatAge, formatCount, formatSome } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { problem, ProblemError } from '../../../shared/problem.ts';
import { shortened } from '../../../shared/wording/topology.ts';
import { checkSources, findEntity, fromCache, onCluster, statuses } from '../cache.ts';
import { CLUSTER, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { ENTITY_HELP, examples, Exit, withSession, type Session } from '../session.ts';
import { report } from './edit.ts';

export const BEARING: Column<DataIncident> = {
  header: 'WHERE',
  cell: ({ bearing }) => (!bearing?.distance ? 'here' : bearing.possible ? 'possibly upstream' : 'upstream'),
};

export const INCIDENT_COLUMNS: Column<DataIncident>[] = [
  { header: 'STATE', cell: describeState },
  { header: 'SEVERITY', cell: ({ severity }) => severity ?? NONE },
  { header: 'OPENED', cell: ({ openedAt }) => formatAge(openedAt) },
  {
    header: 'TABLES',
    cell: ({ tables }) =>
      formatSome(
        tables.map(({ name }) => name),
        2,
      ) || NONE,
  },
  {
    header: 'DOWNSTREAM',
    cell: ({ downstream, state }) =>
      downstream === null ? (state === 'open' ? 'unknown' : NONE) : formatCount(downstream),
    right: true,
  },
  { header: 'INCIDENT', cell: ({ title }) => shortened(title, 70) },
  { header: 'ID', cell: ({ id }) => parseId(id)?.name.replace(/^[^/]*\//, '') ?? id },
];

/** A script must not be given the all-clear by an old cache. */
async function readTopics(session: Session): Promise<void> {
  for (const { cluster } of await statuses(session)) {
    const { readProblem } = await session.call('governance.exchange', { cluster });
    if (readProblem) throw new ProblemError(onCluster(cluster, readProblem));
  }
}

async function list(
  session: Session,
  entity: string | undefined,
  { all, check }: { all?: true; check?: true },
) {
  const { call, out } = session;
  if (check) await readTopics(session);
  const found = entity === undefined ? undefined : await findEntity(session, entity);
  const question = {
    cluster: found?.cluster ?? session.cluster,
    entity: found?.id,
    state: all ? 'all' : 'open',
  } as const;
  const incidents = await fromCache(session, () => call('dataIncidents.list', question), 'metadata');
  const none = all ? 'No data incident has been reported.' : 'No data incident is open.';
  out.list(incidents, [found ? BEARING : CLUSTER, ...INCIDENT_COLUMNS], none);
  const open = incidents.filter(({ state }) => state === 'open');
  for (const reason of new Set(open.flatMap(({ tables }) => tables.map(describeUnplaced))))
    if (reason) out.problem(problem('unplaced-table', reason, MAP_REMEDY), 'warning');
  await checkSources(session, ['metadata']);
  return check && open.length > 0 ? Exit.FOUND : Exit.DONE;
}

async function close(session: Session, id: string): Promise<number> {
  const { call, cluster } = session;
  const result = await fromCache(session, () => call('dataIncidents.close', { cluster, id }), 'metadata');
  return report(session, result, `Closed ${id} for the team. Monte Carlo is not told.`);
}

const EXAMPLES = examples('incidents', 'incidents app:billing --check', 'incidents --all --json');

export function addInboundCommands(program: Command): void {
  const incidents = program
    .command('incidents')
    .description('the data incidents that Monte Carlo has reported')
    .addHelpText('after', EXAMPLES);
  incidents
    .command('list [entity]', { isDefault: true })
    .description('list the open ones as of the last sync, or those on an entity or upstream of it')
    .option('--all', 'also the closed ones')
    .option('--check', 'read the governance topic first, and exit 3 if one is open')
    .addHelpText('after', ENTITY_HELP + EXAMPLES)
    .action(withSession(list));
  incidents
    .command('close <id>')
    .description("close one for the team, when Monte Carlo's own closing did not arrive")
    .action(withSession(close));
}
