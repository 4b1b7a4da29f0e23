// How a store's tables, columns and readers read in a terminal.
import type {
  DatasetDetail,
  DatasetField,
  Dataset,
  DataStore,
  StoreReader,
  StoreSchema,
} from '../../shared/contract/stores.ts';
import { formatAge, formatBytes } from '../../shared/format.ts';
import { problem, type Problem } from '../../shared/problem.ts';
import {
  describeReach,
  describeRight,
  describeRole,
  describeType,
  formatRows,
  isVirtual,
} from '../../shared/wording/store.ts';
import { figure, NONE, orUnknown, section, tagsOf } from './columns.ts';
import type { Column } from './output.ts';
import type { Session } from './session.ts';

const STALE_AFTER_MS = 15 * 60_000;

export const rowsOf = (dataset: Dataset): string =>
  isVirtual(dataset) ? NONE : orUnknown(dataset.rows, (rows) => formatRows(rows, dataset));
export const sizeOf = (dataset: Dataset): string =>
  isVirtual(dataset) ? NONE : orUnknown(dataset.sizeBytes, formatBytes);

const FIELD_COLUMNS: Column<DatasetField>[] = [
  { header: 'NAME', cell: ({ name, present }) => (present ? name : `${name} (gone)`) },
  { header: 'TYPE', cell: ({ type, primaryKey }) => (primaryKey ? `${type}, key` : type) },
  { header: 'TAGS', cell: tagsOf },
  { header: 'DESCRIPTION', cell: ({ description, comment }) => description ?? comment ?? NONE },
];

export const SCHEMA_COLUMNS: Column<StoreSchema>[] = [
  { header: 'NAME', cell: ({ name }) => name },
  figure('TABLES', ({ tables }) => tables),
  { header: 'OWNING ROLE', cell: ({ ownerRole }) => ownerRole },
  { header: 'COMMENT', cell: ({ comment }) => comment ?? NONE },
];

const READER_COLUMNS: Column<StoreReader>[] = [
  { header: 'ROLE', cell: describeRole },
  { header: 'LOGIN', cell: ({ canLogin }) => (canLogin ? 'yes' : 'no') },
  { header: 'RIGHT', cell: describeRight },
  { header: 'MAY READ', cell: describeReach },
];

/** Why a store's catalog may be old or incomplete. */
export function storeCaveats({ name, problem: failure, syncedAt, gaps }: DataStore): Problem[] {
  const read = syncedAt && formatAge(syncedAt);
  if (failure) {
    const shown = read ? `Its catalog was read ${read}.` : 'Its catalog has never been read.';
    return [{ ...failure, message: `${name}: ${failure.message} ${shown}` }];
  }
  const isStale = !syncedAt || Date.now() - Date.parse(syncedAt) > STALE_AFTER_MS;
  return [
    ...(isStale
      ? [
          problem(
            'stale',
            `${name}: ${read ? `Last read ${read}` : 'Never read'}.`,
            `To refresh: headwater store test ${name}`,
          ),
        ]
      : []),
    ...gaps.map((gap) => problem('store-gap', `${name}: ${gap}`, 'The rest of its catalog is complete.')),
  ];
}

/** Of those that could not be read. */
export async function warnOfStores({ call, out, cluster }: Session): Promise<void> {
  const failed = (await call('stores.list', { cluster })).filter(({ state }) => state === 'failed');
  for (const caveat of failed.flatMap(storeCaveats)) out.problem(caveat, 'warning');
}

export function datasetReport({ store, dataset, fields, readers }: DatasetDetail, id: string) {
  const field = fields.find((each) => each.id === id);
  const access = section('Who may read', readers, READER_COLUMNS);
  const caveats = storeCaveats(store);
  if (field) {
    const { type, nullable, primaryKey, comment } = field;
    const facts: [string, string][] = [
      ['type', type],
      ['comment', comment ?? NONE],
    ];
    return { details: { type, nullable, primaryKey, comment, readers }, facts, sections: access, caveats };
  }
  const facts: [string, string][] = dataset
    ? [
        ['type', describeType(dataset.type)],
        ['comment', dataset.comment ?? NONE],
        [dataset.schema === null ? 'documents' : 'rows', rowsOf(dataset)],
        ['size', sizeOf(dataset)],
        readers ? ['owning role', dataset.ownerRole ?? NONE] : ['readers', 'unknown'],
      ]
    : [];
  const title = store.kind === 'postgres' ? 'Columns' : 'Fields';
  const sections = [...section(title, fields, FIELD_COLUMNS), ...access];
  return { row: dataset ?? undefined, details: { fields, readers }, facts, sections, caveats };
}
