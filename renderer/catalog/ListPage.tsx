import { SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Part } from '../../shared/contract/discovery.ts';
import { formatCount } from '../../shared/format.ts';
import { Absence } from '../clusters/Absence.tsx';
import { Caveats } from '../clusters/Caveats.tsx';
import { Freshness } from '../clusters/Freshness.tsx';
import { CLUSTER_COLUMN } from '../clusters/cluster-column.tsx';
import { ScopeSelect } from '../clusters/ScopeSelect.tsx';
import { useHasSeveralClusters } from '../clusters/store.ts';
import { useMineColumn } from '../personal/labels.tsx';
import { SavedSearches } from '../personal/SavedSearches.tsx';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Pending } from '../ui/EmptyState.tsx';
import { Filter } from '../ui/inputs.tsx';
import { Page, Toolbar } from '../ui/layout.tsx';
import { Table, type TableProps } from '../ui/Table.tsx';
import type { Column } from '../ui/column.ts';
import './catalog.css';
import type { ListName } from './list-sort.ts';
import { changeList, keepPlace, placeIn } from './list-store.ts';
import type { List, RowOf } from './use-list.ts';

interface ListPageProps<Name extends ListName> extends Pick<
  TableProps<RowOf<Name>>,
  'columns' | 'onOpen' | 'onToggle' | 'isSelected'
> {
  title: string;
  icon: LucideIcon;
  list: List<Name>;
  placeholder: string;
  /** The other parts of a refresh that the columns show. */
  alsoShows?: Part[];
  controls?: ReactNode;
  empty: ReactNode;
  /** Floats above the rows. */
  children?: ReactNode;
}

function Rows<Name extends ListName>({ title, list, columns, empty, ...handlers }: ListPageProps<Name>) {
  const { name, cluster, total, query, orderKey } = list;
  const several = useHasSeveralClusters();
  const marks = useMineColumn() as Column<object>[];
  if (total === undefined) return <Pending problem={list.problem} />;
  if (total === 0) {
    const clear = <Button onClick={() => changeList(name, { query: '' })}>Clear the filter</Button>;
    return (
      <Absence cluster={cluster} part={name}>
        {query.trim() ? (
          <EmptyState icon={SearchX} title={`Nothing matches “${query.trim()}”`} action={clear} />
        ) : (
          empty
        )}
      </Absence>
    );
  }
  const afterName = columns.findIndex(({ sortable }) => sortable) + 1;
  const shown = several && !cluster ? columns.toSpliced(afterName, 0, CLUSTER_COLUMN) : columns;
  const isOwnable = name === 'topics' || name === 'groups';
  const place = placeIn(name, orderKey);

  return (
    <Table
      {...handlers}
      label={title}
      columns={isOwnable ? shown.toSpliced(afterName - 1, 0, ...marks) : shown}
      rowCount={total}
      rowAt={list.rowAt}
      onRange={list.onRange}
      sort={list.sort}
      onSort={(sort) => changeList(name, { sort })}
      orderKey={orderKey}
      initialScrollPx={place.px}
      onScroll={(px) => keepPlace(name, orderKey, { px })}
      initialCursor={place.cursor}
      onCursor={(cursor) => keepPlace(name, orderKey, { cursor })}
    />
  );
}

export function ListPage<Name extends ListName>(props: ListPageProps<Name>) {
  const { title, icon, list, placeholder, alsoShows = [], controls, children } = props;
  const { name, cluster, total, query } = list;
  // With one cluster in view and no rows, the reason stands where the rows would be.
  const isExplained = !useHasSeveralClusters() || cluster !== undefined ? total === 0 && !query : false;
  const count = total ? <span className="tab-count">{formatCount(total)}</span> : null;
  return (
    <Page title={title} icon={icon} badges={count} actions={<Freshness cluster={cluster} />}>
      <Toolbar>
        <Filter
          label={`Filter ${title}`}
          placeholder={placeholder}
          value={query}
          onChange={(query) => changeList(name, { query })}
        />
        <SavedSearches search={{ in: name, query }} />
        <ScopeSelect />
        <span className="grow" />
        {controls}
      </Toolbar>
      <Caveats
        cluster={cluster}
        parts={isExplained ? [] : [name, ...alsoShows]}
        withEdits={name === 'topics' || name === 'groups'}
      />
      <div className="list-body">
        <Rows {...props} />
        {children}
      </div>
    </Page>
  );
}
