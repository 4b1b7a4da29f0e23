import { create } from 'zustand';
import type { Dataset, DataStore } from '../../shared/contract/stores.ts';
import { describeType } from '../../shared/wording/store.ts';
import { useQuery } from '../api/use-query.ts';
import { TeamLink } from '../apps/labels.tsx';
import { iconOf, labelOf } from '../catalog/kinds.ts';
import { NoValue } from '../metadata/absence.tsx';
import { TagLine } from '../metadata/labels.tsx';
import { useMineColumn } from '../personal/labels.tsx';
import { useMineFirst } from '../personal/store.ts';
import { routeOf } from '../shell/navigation.ts';
import type { ArrayColumn } from '../ui/ArrayTable.tsx';
import { figureColumn, textColumn } from '../ui/columns.tsx';
import { EmptyState, Loading, Pending, NoMatch } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { None } from '../ui/values.tsx';
import { DESCRIPTION_COLUMN, Rows, Size } from './labels.tsx';
import { TickedTable } from './TickedTable.tsx';

/** By store, so that Back returns to the same rows. */
const useFilters = create(() => new Map<string | undefined, string>());

export const filterDatasets = (store: string | undefined, text: string): void =>
  useFilters.setState((filters) => new Map(filters).set(store, text), true);

function Name({ dataset }: { dataset: Dataset }) {
  const Icon = iconOf(dataset.kind);
  return (
    <Link to={routeOf(dataset)} title={dataset.name} className="link entity-link">
      <Icon />
      <span className="truncate">{dataset.label}</span>
    </Link>
  );
}

const COLUMNS: ArrayColumn<Dataset>[] = [
  { ...textColumn('label', 'Name', 'minmax(200px, 2fr)'), cell: (row) => <Name dataset={row} /> },
  textColumn('store', 'Store', 'minmax(80px, 0.6fr)'),
  {
    ...textColumn('type', 'Type', '128px'),
    cell: ({ type }) => <span className="soft">{labelOf(describeType(type))}</span>,
  },
  { ...figureColumn('fieldCount', 'Fields', 64), optional: true },
  {
    ...figureColumn('rows', 'Rows', 112),
    hint: 'PostgreSQL’s estimate, or the documents of an index',
    cell: (row) => <Rows dataset={row} />,
  },
  { ...figureColumn('sizeBytes', 'Size', 88), cell: (row) => <Size dataset={row} /> },
  {
    ...textColumn('owner', 'Owner', 'minmax(90px, 0.8fr)'),
    cell: ({ cluster, owner }) =>
      owner ? (
        <TeamLink cluster={cluster} name={owner} />
      ) : (
        <NoValue cluster={cluster}>
          <None />
        </NoValue>
      ),
  },
  {
    id: 'tags',
    header: 'Tags',
    hint: 'Its own, and those of its columns or fields',
    width: 'minmax(120px, 1.1fr)',
    cell: ({ tags, fieldTags }) => <TagLine tags={[...new Set([...tags, ...fieldTags])]} />,
  },
  DESCRIPTION_COLUMN,
];

function NoDatasets({ stores }: { stores: DataStore[] }) {
  if (stores.some(({ state }) => state === 'never')) return <Loading>Reading the catalog…</Loading>;
  return stores.some(({ syncedAt }) => syncedAt) ? (
    <EmptyState icon={iconOf('store')} title="No table or index was found">
      System schemas and hidden indexes are left out.
    </EmptyState>
  ) : (
    <EmptyState icon={iconOf('store')} title="No catalog has been read" />
  );
}

/** Of all `stores`, or with `store` of that one. */
export function DatasetList({
  cluster,
  store,
  stores,
}: {
  cluster?: string;
  store?: string;
  stores: DataStore[];
}) {
  const query = useFilters((filters) => filters.get(store) ?? '');
  const { data, problem } = useQuery('datasets.list', { cluster, store, query }, { keepPrevious: true });
  const rows = useMineFirst(data);
  const columns = [...useMineColumn(), ...COLUMNS.filter(({ id }) => id !== 'store' || !store)];

  function content() {
    if (!rows) return <Pending problem={problem} />;
    if (rows.length > 0)
      return <TickedTable label="Tables and indexes" columns={columns} rows={rows} filter={query} />;
    return query ? (
      <NoMatch noun="table or index" onClear={() => filterDatasets(store, '')} />
    ) : (
      <NoDatasets stores={stores} />
    );
  }

  return (
    <>
      <Toolbar>
        <Filter
          label="Filter tables and indexes"
          placeholder="Filter by name or column, or tag: owner: kind:"
          value={query}
          onChange={(text) => filterDatasets(store, text)}
        />
      </Toolbar>
      {content()}
    </>
  );
}
