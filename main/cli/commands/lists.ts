import { Option, type Command } from 'commander';
import { catalogMethods, type Found } from '../../../shared/contract/catalog.ts';
import type { Broker } from '../../../shared/contract/discovery.ts';
import type { Output as Result } from '../../../shared/contract/index.ts';
import { formatBytes } from '../../../shared/format.ts';
import { nounInStore } from '../../../shared/store-ids.ts';
import { formatAddress } from '../../engine/kafka/address.ts';
import { checkSources, fromCache, noteUnsampled, statuses, type Source } from '../cache.ts';
import * as table from '../columns.ts';
import type { Column } from '../output.ts';
import { examples, withSession, type Session } from '../session.ts';
import { warnOfStores } from '../store-report.ts';

type Noun = 'topics' | 'groups' | 'acls' | 'quotas';

interface List<Row> {
  sources: [Source, ...Source[]];
  columns: Column<Row>[];
  whenEmpty: string;
}

async function print<Row extends { cluster: string }>(
  session: Session,
  { sources, columns, whenEmpty }: List<Row>,
  load: () => Promise<Row[]>,
): Promise<void> {
  const rows = await fromCache(session, load, sources[0]);
  const several = (await statuses(session)).length > 1;
  // An empty list is checked first, since it may mean "unknown". Otherwise warnings come last, where they are seen.
  if (rows.length === 0) await checkSources(session, sources);
  session.out.list(rows, several ? [table.CLUSTER, ...columns] : columns, whenEmpty);
  if (rows.length > 0) await checkSources(session, sources);
}

function addList<Name extends Noun>(
  program: Command,
  noun: Name,
  list: List<Result<`${Name}.list`>['rows'][number]>,
): Command {
  const method = `${noun as Noun}.list` as const;
  const sortKeys = catalogMethods[method].input.shape.sort.unwrap().options;
  const action = (session: Session, words: string[], options: object) => {
    const filtered = words.length > 0 || 'unhealthy' in options;
    return print(session, filtered ? { ...list, whenEmpty: 'No match.' } : list, async () => {
      const input = { ...options, cluster: session.cluster, query: words.join(' ') };
      return (await session.call(method, input)).rows;
    });
  };
  return program
    .command(`${noun} [text...]`)
    .addOption(new Option('--sort <key>', 'the order of the rows').choices(sortKeys))
    .option('--descending', 'reverse the order')
    .action(withSession(action));
}

const BROKER_COLUMNS: Column<Broker>[] = [
  { header: 'ID', cell: ({ id }) => String(id), right: true },
  {
    header: 'ADDRESS',
    cell: ({ host, port }) =>
      table.orUnknown(host === null || port === null ? null : { host, port }, formatAddress),
  },
  { header: 'RACK', cell: ({ rack }) => rack ?? table.NONE },
  table.figure('LEADERS', ({ leaders }) => leaders),
  table.figure('REPLICAS', ({ replicas }) => replicas),
  table.figure('SIZE', ({ sizeBytes }) => sizeBytes, formatBytes),
  { header: 'PROBLEM', cell: ({ problem }) => problem?.message ?? table.NONE },
];

function brokers(session: Session): Promise<void> {
  const ofCluster = async ({ cluster }: { cluster: string }) =>
    (await session.call('brokers.list', { cluster })).map((broker) => ({ cluster, ...broker }));
  return print<Broker & { cluster: string }>(
    session,
    { sources: ['topics', 'sizes'], columns: BROKER_COLUMNS, whenEmpty: 'No broker is visible.' },
    async () => (await Promise.all((await statuses(session)).map(ofCluster))).flat(),
  );
}

const FOUND_COLUMNS: Column<Found>[] = [
  { header: 'ENTITY', cell: table.typedName },
  {
    header: 'KIND',
    cell: ({ id, kind, visible }) => `${nounInStore(id) ?? kind}${visible ? '' : ' (not visible)'}`,
  },
  table.OWNER,
  {
    header: 'TAGS',
    cell: (row) =>
      table.tagsOf({ ...row, tags: [...new Set([...row.tags, ...(row.field?.schemaTags ?? [])])] }),
  },
];

async function search(session: Session, words: string[]): Promise<void> {
  await print(
    session,
    { sources: ['topics', 'groups', 'metadata'], columns: FOUND_COLUMNS, whenEmpty: 'No match.' },
    () => session.call('catalog.search', { cluster: session.cluster, query: words.join(' ') }),
  );
  await warnOfStores(session);
  noteUnsampled(
    session,
    (await statuses(session)).filter(({ sampling }) => sampling.enabled),
  );
}

export function addListCommands(program: Command): void {
  program
    .command('search <text...>')
    .description('find topics, groups, tables, indexes and their fields by name or by what people wrote')
    .addHelpText(
      'after',
      '\nEvery word must match, in any case and anywhere in the text. Filters match whole values:\n' +
        'tag: owner: service: sla: sensitivity: cluster: kind:\n' +
        examples('search order', 'search tag:PII cluster:prod', `search 'owner:"Payments team"'`),
    )
    .action(withSession(search));

  addList(program, 'topics', {
    sources: ['topics', 'offsets', 'configs', 'sizes', 'groups', 'metadata'],
    columns: table.TOPIC_COLUMNS,
    whenEmpty: 'No topic is visible.',
  })
    .description('list topics, with their size, owner and tags')
    .option('--no-internal', "leave out Kafka's own topics, and names that start with _")
    .option('--unhealthy', 'only topics with offline or under-replicated partitions')
    .addHelpText(
      'after',
      examples('topics', 'topics orders tag:PII', 'topics --sort sizeBytes --descending'),
    );

  addList(program, 'groups', {
    sources: ['groups', 'offsets', 'metadata'],
    columns: table.GROUP_COLUMNS,
    whenEmpty: 'No group is visible.',
  })
    .description('list consumer groups, with their state and lag')
    .addHelpText('after', examples('groups --sort lag --descending', 'groups owner:payments --json'));

  addList(program, 'acls', { sources: ['acls'], columns: table.ACL_COLUMNS, whenEmpty: 'There are no ACLs.' })
    .description('list ACLs')
    .addHelpText('after', examples('acls', 'acls User:billing write'));

  addList(program, 'quotas', {
    sources: ['quotas'],
    columns: table.QUOTA_COLUMNS,
    whenEmpty: 'There are no quotas.',
  })
    .description('list client quotas')
    .addHelpText('after', examples('quotas', 'quotas --sort producer_byte_rate'));

  program
    .command('brokers')
    .description('list brokers, with their share of the partitions')
    .addHelpText('after', examples('brokers', 'brokers --cluster prod --json'))
    .action(withSession(brokers));
}
