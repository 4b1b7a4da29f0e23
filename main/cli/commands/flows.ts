import { Argument, type Command } from 'commander';
import type { Flow } from '../../../shared/contract/flows.ts';
import { describeFieldFlow, labelOf } from '../../../shared/wording/topology.ts';
import { fromCache } from '../cache.ts';
import { listOf, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';
import { report } from './edit.ts';
import { untilInterrupted } from './message-output.ts';

const COLUMNS: Column<Flow>[] = [
  { header: 'INPUT', cell: ({ from }) => labelOf(from) },
  { header: 'OUTPUT', cell: ({ to }) => labelOf(to) },
  { header: 'LINK', cell: ({ state }) => state },
  { header: 'GRADE', cell: ({ grade }) => grade ?? NONE },
  { header: 'FIELDS', cell: ({ fields }) => listOf(fields.map(describeFieldFlow)) },
];
const VERDICTS = { yes: true, no: false, unknown: null };

async function flows(session: Session, app: string, { infer }: { infer?: boolean }): Promise<void> {
  const { call, engine, out, cluster } = session;
  const list = () => call('flows.list', { cluster, app });
  await fromCache(session, list, 'metadata');
  if (infer) {
    await untilInterrupted(out, async (signal) => {
      for await (const { done, total, links, problems } of engine.stream(
        'flows.infer',
        { cluster, app },
        signal,
      )) {
        out.progress(links === null ? `Sampled ${done} of ${total} topics` : null);
        if (links !== null) for (const each of problems) out.problem(each, 'warning');
      }
    });
  }
  const { flows: rows, omitted } = await list();
  out.list(rows, COLUMNS, `${app} does not have both an input and an output.`);
  if (omitted > 0) out.note(`${omitted} more pairs are left out.`);
}

async function decide(
  session: Session,
  from: string,
  to: string,
  verdict: keyof typeof VERDICTS,
): Promise<number> {
  const result = await fromCache(session, () =>
    session.call('flows.set', { cluster: session.cluster, from, to, feeds: VERDICTS[verdict] }),
  );
  return report(session, result, `Whether ${from} feeds ${to}: ${verdict}.`);
}

export function addFlowCommands(program: Command): void {
  program
    .command('flows <app>')
    .description('list which of its inputs feeds which output')
    .option('--infer', 'first compare samples of the topics on both sides')
    .addHelpText('after', examples('flows billing', 'flows billing --infer --json'))
    .action(withSession(flows));
  program
    .command('feeds <from> <to>')
    .description('say for the team whether one dataset feeds another')
    .addArgument(new Argument('[verdict]').choices(Object.keys(VERDICTS)).default('yes'))
    .action(withSession(decide));
}
