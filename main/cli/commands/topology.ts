import { InvalidArgumentError, Option, type Command } from 'commander';
import {
  GROUPINGS,
  type Impact,
  type TopologyEdge,
  type TopologyView,
} from '../../../shared/contract/topology.ts';
import { describeContact, labelOf } from '../../../shared/wording/topology.ts';
import { checkSources, findEntity, fromCache } from '../cache.ts';
import { listOf, NONE } from '../columns.ts';
import type { Column } from '../output.ts';
import { ENTITY_HELP, examples, withSession, type Session } from '../session.ts';

type Row = TopologyEdge & { fromName: string; toName: string };

const EDGE_COLUMNS: Column<Row>[] = [
  { header: 'FROM', cell: ({ fromName }) => fromName },
  { header: 'TO', cell: ({ toName }) => toName },
  { header: 'GRADE', cell: ({ grade }) => grade },
  {
    header: 'SOURCES',
    cell: ({ evidence, count }) =>
      evidence.length > 0 ? listOf([...new Set(evidence.map(({ source }) => source))]) : `${count} edges`,
  },
  { header: 'CHANGE', cell: ({ change, current }) => change ?? (current ? '' : 'ended') },
];
const OWNER_COLUMNS: Column<Impact['owners'][number]>[] = [
  { header: 'OWNER', cell: ({ owner }) => owner ?? 'unknown' },
  { header: 'CONTACT', cell: ({ contact }) => describeContact(contact) || NONE },
  { header: 'AFFECTED', cell: ({ possible }) => (possible ? 'possibly' : 'yes') },
  { header: 'DOWNSTREAM', cell: ({ names }) => listOf(names) },
];

function parseDate(text: string): string {
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : NaN;
  if (Number.isNaN(time))
    throw new InvalidArgumentError('Give a date such as 2026-03-01, or a date and a time.');
  return new Date(time).toISOString();
}

async function topology(
  session: Session,
  entity: string | undefined,
  { format, ...options }: TopologyView & { format?: 'svg' | 'mermaid' },
): Promise<void> {
  const { call, out } = session;
  const focus = entity === undefined ? null : await findEntity(session, entity);
  const view = { ...options, cluster: focus?.cluster ?? session.cluster, entity: focus?.id };
  if (format)
    session.out.document(await fromCache(session, () => call('topology.render', { ...view, format })));
  else {
    const { nodes, edges } = await fromCache(session, () =>
      call('topology.graph', { ...view, collapse: false }),
    );
    const names = new Map(nodes.map(({ id, kind, name }) => [id, kind === 'bundle' ? name : labelOf(id)]));
    out.list(
      edges.map((edge) => ({
        ...edge,
        fromName: names.get(edge.from) ?? edge.from,
        toName: names.get(edge.to) ?? edge.to,
      })),
      EDGE_COLUMNS,
      'No edge is known.',
    );
  }
  await checkSources(session, ['groups', 'metadata']);
}

async function impact(session: Session, entity: string): Promise<void> {
  const { id, cluster } = await findEntity(session, entity);
  const { owners } = await session.call('topology.impact', { cluster, entity: id });
  session.out.list(owners, OWNER_COLUMNS, `Nothing is known downstream of ${entity}.`);
  await checkSources({ ...session, cluster }, ['groups', 'metadata']);
}

export function addTopologyCommands(program: Command): void {
  program
    .command('topology [entity]')
    .description('list or draw the edges of the landscape, or of what is around an entity')
    .option('--team <name>', "only a team's, with their neighbours")
    .option('--tag <tag>', 'only what has a tag, with its neighbours')
    .option('--environment <name>', "only an environment's, with their neighbours")
    .addOption(new Option('--group-by <what>', 'bundle the nodes').choices(GROUPINGS))
    .option('--since <date>', 'mark what has come and gone since', parseDate)
    .option('--past', 'also the edges that have ended')
    .addOption(new Option('--format <format>', 'print a picture').choices(['svg', 'mermaid']))
    .addHelpText(
      'after',
      ENTITY_HELP +
        examples('topology --group-by team --format mermaid', 'topology orders --format svg > orders.svg'),
    )
    .action(withSession(topology));
  program
    .command('impact <entity>')
    .description('list the owners of everything downstream, with their contacts')
    .addHelpText('after', ENTITY_HELP + examples('impact orders', "impact 'orders#value.email' --json"))
    .action(withSession(impact));
}
