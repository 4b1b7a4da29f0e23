import type { Command } from 'commander';
import type { Instance } from '../../../shared/contract/duties.ts';
import { dutyRoll, dutyWords, heldBy, INSTANCE_STATES } from '../../../shared/wording/duty.ts';
import { formatAge } from '../../../shared/format.ts';
import { problem, ProblemError, type Problem } from '../../../shared/problem.ts';
import { onCluster, statuses } from '../cache.ts';
import { CLUSTER, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, Exit, withSession, type Session } from '../session.ts';

const COLUMNS: Column<Instance>[] = [
  { header: 'INSTANCE', cell: ({ name }) => name },
  CLUSTER,
  { header: 'STATE', cell: ({ state }) => INSTANCE_STATES[state] },
  { header: 'VERSION', cell: ({ version }) => version },
  { header: 'LAST HEARD', cell: ({ heardAt }) => formatAge(heardAt) },
  { header: 'HOLDS', cell: (instance) => heldBy(instance).map(dutyWords).join('; ') || NONE },
];

function troublesOf(instances: Instance[]): Problem[] {
  const running = instances.filter(({ state }) => state === 'running');
  if (running.length === 0)
    return [
      problem('no-instance', 'No instance of the service is known to run.', 'Start one: headwater serve'),
    ];
  return [
    ...running.flatMap(({ name, problems }) =>
      problems
        .filter(({ current }) => current)
        .map(({ about, message, remedy }) =>
          problem('duty-problem', `${name}: ${about}: ${message}`, remedy),
        ),
    ),
    ...dutyRoll(instances)
      .filter(({ state }) => state === 'unheld')
      .map(({ label }) =>
        problem('duty-unheld', `Nobody holds ${label}.`, 'A handover takes up to the session timeout.'),
      ),
  ];
}

async function list(session: Session, { check }: { check?: boolean }): Promise<number> {
  const { call, out, cluster } = session;
  const seen = new Set<string>();
  const troubles: Problem[] = [];
  // An instance in an old cache would pass for silent.
  for (const { cluster: name } of await statuses(session)) {
    if (seen.has(name)) continue;
    const { readProblem, clusters } = await call('governance.exchange', { cluster: name });
    if (readProblem) throw new ProblemError(onCluster(name, readProblem));
    for (const member of clusters) seen.add(member);
    const instances = await call('duties.instances', { cluster: name });
    if (check || instances.length > 0)
      troubles.push(...troublesOf(instances).map((each) => onCluster(name, each)));
  }
  out.list(
    await call('duties.instances', { cluster }),
    COLUMNS,
    'No service is known. To start one: headwater serve',
  );
  for (const trouble of troubles) out.problem(trouble, 'warning');
  return check && troubles.length > 0 ? Exit.FOUND : Exit.DONE;
}

export function addDutyCommands(program: Command): void {
  program
    .command('instances')
    .description("list the service's instances, what each holds, and which have gone silent")
    .option('--check', 'exit 3 if none runs, a duty is held by nobody, or one has a problem')
    .addHelpText('after', examples('instances', 'instances --check --json'))
    .action(withSession(list));
}
