import type { Command } from 'commander';
import type { DeadLetter, Destination } from '../../../shared/contract/destinations.ts';
import { destinationTrouble } from '../../../shared/wording/destination.ts';
import { formatAge, plural } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { fail, ProblemError } from '../../../shared/problem.ts';
import { statuses } from '../cache.ts';
import { CLUSTER, figure, NONE, typedName } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';

const DESTINATION_COLUMNS: Column<Destination>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'TYPE', cell: ({ type }) => type },
  { header: 'STATE', cell: ({ state }) => state },
  figure('LAG', ({ lag }) => lag),
  { header: 'LAST DELIVERY', cell: ({ lastDeliveryAt: time }) => (time ? formatAge(time) : 'never') },
  figure('DEAD LETTERS', ({ deadLetters }) => deadLetters),
  { header: 'INSTANCE', cell: ({ instance, state }) => (state === 'stopped' ? NONE : instance) },
  {
    header: 'LAST ERROR',
    cell: ({ lastError }) => (lastError ? `${formatAge(lastError.at)}: ${lastError.problem.message}` : NONE),
  },
];

function entityOf({ subject: id }: DeadLetter): string {
  const parsed = id === null ? null : parseId(id);
  return id !== null && parsed ? typedName({ ...parsed, id, cluster: '' }) : NONE;
}

const LETTER_COLUMNS: Column<DeadLetter>[] = [
  { header: 'ID', cell: ({ id }) => id },
  { header: 'ENTITY', cell: entityOf },
  { header: 'EVENT', cell: ({ field, type }) => field ?? type ?? 'current state' },
  { header: 'FAILED', cell: ({ failedAt }) => formatAge(failedAt) },
  figure('ATTEMPTS', ({ attempts }) => attempts),
  { header: 'REPLAY', cell: ({ replayAskedAt: time }) => (time ? `asked ${formatAge(time)}` : NONE) },
  { header: 'REASON', cell: ({ reason }) => reason.message },
];

async function list(session: Session, { check }: { check?: boolean }): Promise<number> {
  const { call, out, cluster } = session;
  const several = (await statuses(session)).length > 1;
  const destinations = await call('destinations.check', { cluster });
  const unread = (await call('governance.status', { cluster })).flatMap(
    ({ readProblem }) => readProblem ?? [],
  );
  // An empty list would claim that there is none.
  if (unread[0] && destinations.length === 0) throw new ProblemError(unread[0]);
  out.list(
    destinations,
    several ? [CLUSTER, ...DESTINATION_COLUMNS] : DESTINATION_COLUMNS,
    "No destination has reported. They are set under `destinations` in the service's config.",
  );
  for (const each of destinations) {
    const trouble = destinationTrouble(each);
    const remedy = each.state === 'failing' ? each.lastError?.problem.remedy : undefined;
    if (trouble) out.note([`${each.name}:`, trouble, remedy].filter(Boolean).join(' '));
  }
  const problems = [...unread, ...destinations.flatMap(({ checkProblem }) => checkProblem ?? [])];
  for (const problem of new Map(problems.map((each) => [each.message, each])).values())
    out.problem(problem, 'warning');
  const isWell = ({ state, deadLetters }: Destination) => state === 'running' && !deadLetters;
  return check && (unread.length > 0 || !destinations.every(isWell)) ? Exit.FOUND : Exit.DONE;
}

function chosen(ids: string[], { all }: { all?: boolean }): string[] | 'all' {
  if (Boolean(all) === ids.length > 0)
    fail(
      'usage',
      'Give either the ids of dead letters, or --all.',
      'To list them: headwater destinations letters NAME',
    );
  return all ? 'all' : ids;
}

async function replay({ call, out, cluster }: Session, destination: string, ids: string[], options: object) {
  const result = await call('deadLetters.replay', { cluster, destination, letters: chosen(ids, options) });
  out.result(result, [
    result.count === 0
      ? `${destination} has no dead letters.`
      : `Asked the service to send ${plural(result.count, 'dead letter')} again. Any that fails stays in the list.`,
  ]);
}

async function discard(session: Session, destination: string, ids: string[], options: object) {
  const { call, out, cluster } = session;
  const letters = chosen(ids, options);
  const what = letters === 'all' ? 'all dead letters' : plural(letters.length, 'dead letter');
  await session.confirm(`Discard ${what} of ${destination}? It will never get those events.`);
  const result = await call('deadLetters.discard', { cluster, destination, letters });
  out.result(result, [`Discarded ${plural(result.count, 'dead letter')}.`]);
}

async function forget(session: Session, destination: string) {
  await session.confirm(`Take ${destination} off the list, and discard its dead letters?`);
  await session.call('destinations.forget', { cluster: session.cluster, destination });
  session.out.result({ name: destination }, [`Forgot ${destination}.`]);
}

export function addDestinationCommands(program: Command): void {
  const destinations = program
    .command('destinations')
    .description('see where the service sends events, and deal with dead letters')
    .addHelpText(
      'after',
      examples(
        'destinations',
        'destinations --check',
        'destinations letters audit',
        'destinations replay audit --all',
        'destinations discard audit 3f9c01ab77e2 --yes',
      ),
    );
  destinations
    .command('list', { isDefault: true })
    .description('list them, with their lag, last delivery and last error')
    .option('--check', 'exit 3 unless all are running and have no dead letters')
    .action(withSession(list));
  destinations
    .command('letters <name>')
    .description('list the events that it did not take')
    .action(
      withSession(async ({ call, out, cluster }, destination: string) =>
        out.list(
          await call('deadLetters.list', { cluster, destination }),
          LETTER_COLUMNS,
          'No dead letters.',
        ),
      ),
    );
  destinations
    .command('replay <name> [ids...]')
    .description('ask the service to send dead letters again')
    .option('--all', 'all of them')
    .action(withSession(replay));
  destinations
    .command('discard <name> [ids...]')
    .description('give dead letters up for good')
    .option('--all', 'all of them')
    .action(withSession(discard));
  destinations
    .command('forget <name>')
    .description("take one that is no longer in the service's config off the list")
    .action(withSession(forget));
}
