import type { Command } from 'commander';
import type {
  Acl,
  ConfigEntry,
  Found,
  GroupDetail,
  Partition,
  TopicDetail,
} from '../../../shared/contract/catalog.ts';
import type { TopicField } from '../../../shared/contract/schemas.ts';
import { isMemberField, isTextField, tagOf, TEXT_FIELDS } from '../../../shared/metadata/fields.ts';
import { formatBytes, formatCount, formatValue } from '../../../shared/format.ts';
import type { Problem } from '../../../shared/problem.ts';
import { formatShare } from '../../../shared/wording/schema.ts';
import { nameInStore, nounInStore } from '../../../shared/store-ids.ts';
import { checkSources, findEntity, type Source } from '../cache.ts';
import * as table from '../columns.ts';
import { groupFacts, groupSections } from '../group-report.ts';
import type { Column } from '../output.ts';
import { ENTITY_HELP, examples, withSession, type Session } from '../session.ts';
import { datasetReport, SCHEMA_COLUMNS, storeCaveats } from '../store-report.ts';
import { BEARING, INCIDENT_COLUMNS } from './inbound.ts';

const { figure, listOf, NONE, offset, orUnknown, section } = table;

/** What the cluster says about an entity. */
interface Discovered {
  /** Its line in `topics` or `groups`. */
  row?: object;
  details: object;
  facts: [string, string][];
  sections: string[];
  sources?: Source[];
  caveats?: Problem[];
}

const PARTITION_COLUMNS: Column<Partition>[] = [
  figure('PARTITION', ({ partition }) => partition, String),
  { header: 'LEADER', cell: ({ leader }) => String(leader ?? 'none'), right: true },
  { header: 'REPLICAS', cell: ({ replicas }) => listOf(replicas) },
  { header: 'IN SYNC', cell: ({ inSync }) => listOf(inSync) },
  offset('START', ({ startOffset }) => startOffset),
  offset('END', ({ endOffset }) => endOffset),
  figure('SIZE', ({ sizeBytes }) => sizeBytes, formatBytes),
];

const CONFIG_COLUMNS: Column<ConfigEntry>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'VALUE', cell: ({ value, sensitive }) => (sensitive ? '(hidden)' : (value ?? NONE)) },
];

const aclSection = (acls: Acl[]) => section('ACLs', acls, table.ACL_COLUMNS);

const aboutTopic = ({ topic, ...details }: TopicDetail): Discovered => ({
  row: topic,
  details,
  facts: [
    ['partitions', `${formatCount(topic.partitions)}, replication factor ${topic.replicationFactor}`],
    ['health', table.healthOf(topic)],
    ['records', orUnknown(topic.recordsAtMost, (count) => (count ? `at most ${formatCount(count)}` : '0'))],
    ['size', orUnknown(topic.sizeBytes, formatBytes)],
    ['retention', table.retentionOf(topic)],
    ['groups', orUnknown(topic.groups, formatCount)],
  ],
  sections: [
    ...section('Read by', details.consumers, table.GROUP_COLUMNS),
    ...section('Partitions', details.partitions, PARTITION_COLUMNS),
    ...section(
      'Config set on the topic',
      details.configs?.filter(({ source }) => source === 'topic'),
      CONFIG_COLUMNS,
    ),
    ...aclSection(details.acls),
  ],
  sources: ['topics', 'offsets', 'configs', 'sizes', 'groups', 'acls'],
});

function aboutGroup(detail: GroupDetail): Discovered {
  const { group, ...details } = detail;
  return {
    row: group,
    details,
    facts: groupFacts(detail),
    sections: [...groupSections(detail), ...aclSection(details.acls)],
    sources: ['groups', 'offsets', 'acls'],
  };
}

const aboutField = (field: TopicField): Discovered => ({
  details: field,
  facts: [
    ['type', field.type],
    ['null rate', orUnknown(field.nullRate, formatShare)],
    ['source', field.subject ?? field.source],
    ['schema tags', listOf(field.schemaTags)],
    ['schema doc', field.doc ?? NONE],
  ],
  sections: [],
  sources: [],
});

async function aboutStored({ call }: Session, id: string, cluster: string): Promise<Discovered | null> {
  if (nounInStore(id) !== 'store')
    return call('datasets.get', { cluster, entity: id }).then((found) => found && datasetReport(found, id));
  const store = (await call('stores.list', {})).find((each) => each.id === id);
  if (!store) return null;
  const facts: [string, string][] = [
    ['address', store.url],
    ['holds', orUnknown(store.summary)],
  ];
  const schemas = await call('stores.schemas', { name: store.name });
  const sections = section('Schemas', schemas, SCHEMA_COLUMNS);
  return { details: { ...store, schemas }, facts, sections, caveats: storeCaveats(store) };
}

async function discover(
  session: Session,
  { id, kind, name, cluster, visible }: Found,
): Promise<Discovered | null> {
  const { call } = session;
  if (nounInStore(id)) return aboutStored(session, id, cluster);
  // An id may name a topic of another cluster, whose namesake on this one says nothing about it.
  if (!visible) return null;
  if (kind === 'topic')
    return call('topics.get', { cluster, name }).then((found) => found && aboutTopic(found));
  if (kind === 'group')
    return call('groups.get', { cluster, name }).then((found) => found && aboutGroup(found));
  if (kind === 'field' && id.startsWith('kafka://')) {
    const { fields } = await call('fields.list', { cluster, topic: id.slice(0, id.indexOf('#')) });
    const field = fields.find((each) => each.id === id);
    return field ? aboutField(field) : null;
  }
  if (kind !== 'principal') return null;
  const details = await call('principals.get', { cluster, name });
  const sections = [...aclSection(details.acls), ...section('Quotas', details.quotas, table.QUOTA_COLUMNS)];
  return { details, facts: [], sections, sources: ['acls', 'quotas'] };
}

function writtenFacts(found: Found, fields: Record<string, unknown>): [string, string][] {
  // A table may feed a thousand partitions, which `lineage` lists.
  const isLineage = (field: string) => field.startsWith('edge:') && nounInStore(found.id) !== null;
  const others = Object.keys(fields).filter(
    (field) => !isTextField(field) && tagOf(field) === null && !isLineage(field),
  );
  return [
    ['tags', table.tagsOf(found)],
    ...[...TEXT_FIELDS, ...others].map((field): [string, string] => [
      field,
      table.withConflict(found, field, formatValue(fields[field] ?? NONE)),
    ]),
  ];
}

async function show(session: Session, entity: string): Promise<void> {
  const { call, out } = session;
  const found = await findEntity(session, entity);
  const states = await call('metadata.fields', { cluster: found.cluster, entity: found.id });
  const fields = Object.fromEntries(
    states
      .filter(({ field, value }) => value !== null && !(isMemberField(field) && value === false))
      .map(({ field, value }) => [field, value]),
  );
  const absence =
    found.id.startsWith('kafka://') || nounInStore(found.id)
      ? ' (not visible at the last sync)'
      : ' (deleted)';
  const discovered = await discover(session, found);
  const incidents = await call('dataIncidents.list', { cluster: found.cluster, entity: found.id });
  out.result({ ...found, ...discovered?.row, fields, details: discovered?.details ?? null, incidents }, [
    [
      nounInStore(found.id) ?? found.kind,
      (nameInStore(found.id) ?? found.name) + (found.visible ? '' : absence),
    ],
    ['cluster', found.cluster],
    ['id', found.id],
    ...writtenFacts(found, fields),
    ...(discovered?.facts ?? []),
  ]);
  out.text(section('Data incidents', incidents, [BEARING, ...INCIDENT_COLUMNS]));
  out.text(discovered?.sections ?? []);
  for (const caveat of discovered?.caveats ?? []) out.problem(caveat, 'warning');
  if (found.conflicts.length > 0) out.note('To see the values in conflict: headwater conflicts');
  await checkSources({ ...session, cluster: found.cluster }, ['metadata', ...(discovered?.sources ?? [])]);
}

export function addShowCommand(program: Command): void {
  program
    .command('show <entity>')
    .description('show the current values of a topic, group, table or other entity')
    .addHelpText(
      'after',
      ENTITY_HELP +
        examples(
          'show orders',
          'show group:billing',
          'show table:shop/public.customers',
          'show principal:User:billing --json',
        ),
    )
    .action(withSession(show));
}
