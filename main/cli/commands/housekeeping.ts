import type { Command } from 'commander';
import { usedShare } from '../../../shared/capacity.ts';
import type {
  Comparison,
  Disk,
  Duplicate,
  Skew,
  TroubledPartition,
  UnusedTopic,
} from '../../../shared/contract/housekeeping.ts';
import { formatBytes } from '../../../shared/format.ts';
import { formatShare } from '../../../shared/wording/producer.ts';
import { checkSources, sync } from '../cache.ts';
import { figure, listOf, NONE } from '../columns.ts';
import { tableLines, type Column } from '../output.ts';
import { Exit, withSession, type Session } from '../session.ts';
import { freshCluster } from './change.ts';

const OWNER: Column<{ owner: string | null }> = { header: 'OWNER', cell: ({ owner }) => owner ?? NONE };
const TOPIC: Column<{ topic: string }> = { header: 'TOPIC', cell: ({ topic }) => topic };

const UNUSED_COLUMNS: Column<UnusedTopic>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'STATE', cell: ({ state }) => state },
  figure('SIZE', ({ sizeBytes }) => sizeBytes, formatBytes),
  OWNER,
  { header: 'DECLARED BY', cell: ({ declaredBy }) => listOf(declaredBy) },
  { header: 'EVIDENCE', cell: ({ evidence }) => evidence },
];

const DUPLICATE_COLUMNS: Column<Duplicate>[] = [
  {
    header: 'PIPELINES',
    cell: ({ pipelines }) =>
      listOf(pipelines.map(({ name, owner }) => (owner ? `${name} (${owner})` : name))),
  },
  { header: 'INPUTS', cell: ({ inputs }) => listOf(inputs) },
  { header: 'WHY', cell: ({ why }) => why },
];

const DISK_COLUMNS: Column<Disk>[] = [
  figure('BROKER', ({ broker }) => broker, String),
  { header: 'FOLDER', cell: ({ path, offline }) => (offline ? `${path} (offline)` : path) },
  figure('SIZE', ({ totalBytes }) => totalBytes, formatBytes),
  figure('USED', usedShare, formatShare),
];

const PARTITION_COLUMNS: Column<TroubledPartition>[] = [
  TOPIC,
  figure('PARTITION', ({ partition }) => partition, String),
  { header: 'TROUBLE', cell: ({ trouble }) => trouble },
  { header: 'REPLICAS', cell: ({ replicas }) => listOf(replicas) },
  { header: 'IN SYNC', cell: ({ inSync }) => listOf(inSync) },
  OWNER,
];

const SKEW_COLUMNS: Column<Skew>[] = [
  { ...TOPIC, header: 'SKEWED TOPIC' },
  figure('LARGEST PARTITION', ({ partition }) => partition, String),
  figure('SIZE', ({ sizeBytes }) => sizeBytes, formatBytes),
  figure(
    'OF THE MEAN',
    ({ factor }) => factor,
    (factor) => `${factor.toFixed(1)}×`,
  ),
  OWNER,
];

async function compare(session: Session, topic: string, { all }: { all?: boolean }): Promise<number> {
  await sync(session, undefined, 'none');
  const { clusters, rows } = await session.call('topics.compare', { topic });
  const shown = rows.filter(({ differs }) => all || differs);
  const columns: Column<Comparison['rows'][number]>[] = [
    { header: 'NAME', cell: ({ name }) => name },
    ...clusters.map(({ cluster, visible }, at) => ({
      header: cluster,
      cell: ({ values }: { values: (string | null)[] }) => values[at] ?? (visible ? 'unknown' : NONE),
    })),
  ];
  const hidden = clusters
    .filter(({ visible }) => !visible)
    .map(({ cluster }) => `It is not visible on ${cluster}.`);
  const none =
    clusters.length - hidden.length > 1 ? 'No known value differs.' : 'There is nothing to compare it with.';
  session.out.result({ topic, clusters, rows: shown }, [
    ...(shown.length > 0 ? tableLines(shown, columns) : [none]),
    ...hidden,
  ]);
  await checkSources({ ...session, cluster: undefined }, ['topics', 'configs']);
  return rows.some(({ differs }) => differs) ? Exit.FOUND : Exit.DONE;
}

async function unused(session: Session, { days }: { days?: number }): Promise<void> {
  const { topics, problems } = await session.call('topics.unused', {
    cluster: await freshCluster(session),
    days,
  });
  session.out.list(topics, UNUSED_COLUMNS, 'No topic looks unused.');
  session.out.note(
    'A reader with no group, or in one that this login may not see, shows only in a broker log.',
  );
  for (const each of problems) session.out.problem(each, 'warning');
}

async function duplicates(session: Session): Promise<void> {
  session.out.list(
    await session.call('pipelines.duplicates', { cluster: await freshCluster(session) }),
    DUPLICATE_COLUMNS,
    'No two known pipelines look alike.',
  );
}

async function health(session: Session): Promise<number> {
  const found = await session.call('clusters.health', { cluster: await freshCluster(session) });
  const { disks, partitions, skewed } = found;
  session.out.result(found, [
    ...(disks ? tableLines(disks, DISK_COLUMNS) : ['The disks could not be read.']),
    '',
    ...(partitions.length > 0
      ? tableLines(partitions, PARTITION_COLUMNS)
      : ['Every visible partition has its preferred leader and all of its replicas in sync.']),
    ...(skewed.length > 0 ? ['', ...tableLines(skewed, SKEW_COLUMNS)] : []),
  ]);
  await checkSources(session, ['topics', 'sizes']);
  return partitions.some(({ trouble }) => trouble !== 'not-preferred') ||
    disks?.some(({ offline }) => offline)
    ? Exit.FOUND
    : Exit.DONE;
}

export function addHousekeepingCommands(program: Command, topic: Command): void {
  topic
    .command('compare <topic>')
    .description('show how a topic differs between your clusters; exits with 3 if it does')
    .option('--all', 'also what is the same')
    .action(withSession(compare));
  topic
    .command('unused')
    .description('list the topics that nothing is seen to read')
    .option('--days <count>', 'how far back to look (default: 7)', Number)
    .action(withSession(unused));
  topic
    .command('duplicates')
    .description('list pipelines that look like copies of each other')
    .action(withSession(duplicates));
  program
    .command('health')
    .description('show disks, troubled partitions and skew; exits with 3 if a replica or a disk is missing')
    .action(withSession(health));
}
