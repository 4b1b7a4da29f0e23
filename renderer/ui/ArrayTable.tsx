import { type Sort, useSort } from './table-layout.ts';
import { Table, type TableProps } from './Table.tsx';
import type { Column } from './column.ts';

type SortValue = string | number | bigint | null;

export interface ArrayColumn<Row> extends Omit<Column<Row>, 'sortable'> {
  /** Makes the column sortable. Unknown values go last either way. */
  sortBy?: (row: Row) => SortValue;
}

interface ArrayTableProps<Row> extends Pick<TableProps<Row>, 'label' | 'onOpen' | 'maxRows'> {
  columns: ArrayColumn<Row>[];
  rows: Row[];
  initialSort?: Sort;
}

function compare(a: SortValue, b: SortValue, descending: boolean): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return (a < b ? -1 : a > b ? 1 : 0) * (descending ? -1 : 1);
}

export function sortRows<Row>(rows: Row[], columns: ArrayColumn<Row>[], sort: Sort | undefined): Row[] {
  const sortBy = columns.find(({ id }) => id === sort?.by)?.sortBy;
  return sort && sortBy ? rows.toSorted((a, b) => compare(sortBy(a), sortBy(b), sort.descending)) : rows;
}

/** A table over rows that are all in the page already, and sorted there. */
export function ArrayTable<Row>({ columns, rows, initialSort, ...props }: ArrayTableProps<Row>) {
  const [sort, setSort] = useSort(props.label, columns, initialSort);
  const sorted = sortRows(rows, columns, sort);
  return (
    <Table
      {...props}
      columns={columns.map((column) => ({ ...column, sortable: Boolean(column.sortBy) }))}
      rowCount={sorted.length}
      rowAt={(index) => sorted[index]}
      sort={sort}
      onSort={setSort}
    />
  );
}
