// How the catalog's rows read in a table.
import type { Acl, Group, Quota, Topic } from '../../shared/contract/catalog.ts';
import type { Entity, Metadata } from '../../shared/contract/common.ts';
import { formatBytes, formatCount, formatLag, formatQuota, formatRetention } from '../../shared/format.ts';
import { formatTimeLag, lagInWords, VERDICTS } from '../../shared/wording/lag.ts';
import { nameInStore, nounInStore, storePlaceOf } from '../../shared/store-ids.ts';
import { tableLines, type Column } from './output.ts';

export const NONE = '-';

export const orUnknown = <Value>(value: Value | null, format: (value: Value) => string = String): string =>
  value === null ? 'unknown' : format(value);

export const listOf = (items: (string | number)[]): string => items.join(', ') || NONE;

const NAMED_KINDS = ['group', 'principal', 'app', 'team', 'term', 'policy', 'tag', 'rule', 'environment'];

/** The entity as another command takes it. */
export const typedName = ({ id, kind, name }: Entity): string => {
  if (kind === 'topic' || (kind === 'field' && id.startsWith('kafka://'))) return name;
  const place = storePlaceOf(id);
  const noun = place?.dataset && nounInStore(place.dataset);
  if (place) return `${noun ?? 'store'}:${nameInStore(id)}`;
  return NAMED_KINDS.includes(kind) ? `${kind}:${name}` : id;
};

export const figure = <Row>(
  header: string,
  value: (row: Row) => number | null,
  format: (value: number) => string = formatCount,
): Column<Row> => ({ header, cell: (row) => orUnknown(value(row), format), right: true });

export const offset = <Row>(header: string, value: (row: Row) => string | null): Column<Row> => ({
  header,
  cell: (row) => orUnknown(value(row)),
  right: true,
});

/** Left out when empty: a warning says if that is for want of a right. */
export const section = <Row>(
  title: string,
  rows: Row[] | null | undefined,
  columns: Column<Row>[],
): string[] => (rows?.length ? ['', title, ...tableLines(rows, columns).map((line) => `  ${line}`)] : []);

export const CLUSTER: Column<{ cluster: string }> = { header: 'CLUSTER', cell: ({ cluster }) => cluster };

export const withConflict = ({ conflicts }: Metadata, field: string, text: string): string =>
  conflicts.includes(field) ? `${text} (conflict)` : text;

export const tagsOf = (row: Metadata): string =>
  listOf(row.tags.map((tag) => withConflict(row, `tag:${tag}`, tag)));

export const OWNER: Column<Metadata> = {
  header: 'OWNER',
  cell: (row) => withConflict(row, 'owner', row.owner ?? NONE),
};

export const OWNER_AND_TAGS: Column<Metadata>[] = [OWNER, { header: 'TAGS', cell: tagsOf }];

export function healthOf({ offline, underReplicated }: Topic): string {
  if (offline > 0) return `${formatCount(offline)} offline`;
  return underReplicated > 0 ? `${formatCount(underReplicated)} under-replicated` : 'ok';
}

/** A topic that is only compacted ignores its retention time. */
export const retentionOf = ({ cleanupPolicy, retentionMs }: Topic): string =>
  cleanupPolicy === 'compact' ? 'compacted' : orUnknown(retentionMs, formatRetention);

export const TOPIC_COLUMNS: Column<Topic>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  figure('PARTITIONS', ({ partitions }) => partitions),
  figure('RECORDS ≤', ({ recordsAtMost }) => recordsAtMost),
  figure('SIZE', ({ sizeBytes }) => sizeBytes, formatBytes),
  { header: 'RETENTION', cell: retentionOf, right: true },
  figure('GROUPS', ({ groups }) => groups),
  { header: 'HEALTH', cell: healthOf },
  ...OWNER_AND_TAGS,
];

export const GROUP_COLUMNS: Column<Group>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  { header: 'STATE', cell: ({ state }) => state },
  { header: 'TYPE', cell: ({ type }) => type },
  figure('MEMBERS', ({ members }) => members),
  { header: 'LAG', cell: (group) => (group.uncounted ? lagInWords(group) : formatLag(group)), right: true },
  { header: 'TIME LAG', cell: formatTimeLag, right: true },
  { header: 'VERDICT', cell: ({ verdict }) => VERDICTS[verdict].toLowerCase() },
  ...OWNER_AND_TAGS,
];

export const ACL_COLUMNS: Column<Acl>[] = [
  { header: 'PRINCIPAL', cell: ({ principal }) => principal },
  { header: 'PERMISSION', cell: ({ permission }) => permission },
  { header: 'OPERATION', cell: ({ operation }) => operation },
  { header: 'RESOURCE', cell: ({ resourceType }) => resourceType },
  { header: 'PATTERN', cell: ({ patternType }) => patternType },
  { header: 'NAME', cell: ({ resourceName }) => resourceName },
  { header: 'HOST', cell: ({ host }) => host },
];

export const QUOTA_COLUMNS: Column<Quota>[] = [
  { header: 'USER', cell: ({ user }) => user ?? NONE },
  { header: 'CLIENT ID', cell: ({ clientId }) => clientId ?? NONE },
  { header: 'IP', cell: ({ ip }) => ip ?? NONE },
  {
    header: 'LIMITS',
    cell: ({ values }) =>
      listOf(Object.entries(values).map(([key, value]) => `${key} ${formatQuota(key, value)}`)),
  },
];
