import { InvalidArgumentError, Option, type Command } from 'commander';
import type { Edge, Graph, LineageNode } from '../../../shared/contract/lineage.ts';
import { formatAge } from '../../../shared/format.ts';
import { parseId } from '../../../shared/ids.ts';
import { nameInStore } from '../../../shared/store-ids.ts';
import { checkSources, findEntity } from '../cache.ts';
import { listOf, OWNER_AND_TAGS, typedName } from '../columns.ts';
import type { Column } from '../output.ts';
import { ENTITY_HELP, examples, withSession, type Session } from '../session.ts';

const DIRECTIONS = ['upstream', 'downstream'] as const;
type Direction = (typeof DIRECTIONS)[number];

/** An entity that the data reaches or comes from, with the edges that lead to it from the focus. */
type Reached = LineageNode & { direction: Direction; distance: number; edges: Edge[] };

function reached({ focus, nodes, edges }: Graph, direction: Direction): Reached[] {
  const leadingTo = Map.groupBy(edges, ({ from, to }) => (direction === 'downstream' ? to : from));
  return nodes
    .filter(({ id }) => id !== focus)
    .map((node) => ({
      ...node,
      direction,
      distance: Math.abs(node.distance ?? 0),
      edges: leadingTo.get(node.id) ?? [],
    }));
}

function describeEdge({ from, to, grade, evidence }: Edge, direction: Direction): string {
  const neighbour = direction === 'downstream' ? from : to;
  const lastSeen = evidence
    .map((each) => each.lastSeen)
    .sort()
    .at(-1);
  const age = lastSeen && !evidence.some(({ current }) => current) ? `, last ${formatAge(lastSeen)}` : '';
  return `${nameInStore(neighbour) ?? parseId(neighbour)?.name ?? neighbour} (${grade}${age})`;
}

const COLUMNS: Column<Reached>[] = [
  { header: 'DIRECTION', cell: ({ direction }) => direction },
  { header: 'STEPS', cell: ({ distance }) => String(distance), right: true },
  {
    header: 'ENTITY',
    cell: (node) =>
      typedName(node) + (node.visible ? '' : ' (not visible)') + (node.possible ? ' (possible)' : ''),
  },
  {
    header: 'VIA',
    cell: ({ edges, direction }) => listOf(edges.map((edge) => describeEdge(edge, direction))),
  },
  ...OWNER_AND_TAGS,
];

type Options = Partial<Record<Direction, boolean>> & { depth?: number };

async function lineage(session: Session, entity: string, { depth, ...chosen }: Options): Promise<void> {
  const { call, out } = session;
  const only = DIRECTIONS.find((direction) => chosen[direction]);
  const directions = only ? [only] : DIRECTIONS;
  const { id, cluster } = await findEntity(session, entity);
  const walks = directions.map(async (direction) =>
    reached(await call('lineage.graph', { cluster, entity: id, direction, depth }), direction),
  );
  const rows = (await Promise.all(walks)).flat();
  out.list(rows, COLUMNS, `Nothing is known ${directions.join(' or ')} of ${entity}.`);
  await checkSources({ ...session, cluster }, ['groups', 'metadata']);
}

function parseDepth(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a number of steps, 1 or more.');
}

export function addLineageCommand(program: Command): void {
  program
    .command('lineage <entity>')
    .description('list where its data comes from and where it goes')
    .addOption(new Option('--upstream', 'only where it comes from').conflicts('downstream'))
    .option('--downstream', 'only where it goes')
    .option('--depth <steps>', 'stop after this many steps', parseDepth)
    .addHelpText(
      'after',
      ENTITY_HELP + examples('lineage orders --downstream', 'lineage group:billing --upstream --json'),
    )
    .action(withSession(lineage));
}
