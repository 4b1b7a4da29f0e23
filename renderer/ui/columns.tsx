import type { ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import type { ArrayColumn } from './ArrayTable.tsx';
import type { Column } from './column.ts';
import { Count, Figure, Unknown } from './values.tsx';

/** Sortable both in a paged table, by its id, and in an ArrayTable. */
export type SortableColumn<Row> = Column<Row> & ArrayColumn<Row>;

export const figureColumn = <Key extends string>(
  key: Key,
  header: string,
  widthPx: number,
  format: (value: number) => ReactNode = (value) => <Count value={value} />,
): SortableColumn<Record<Key, number | null>> => ({
  id: key,
  header,
  width: `${widthPx}px`,
  numeric: true,
  sortable: true,
  sortBy: (row) => row[key],
  cell: (row) => <Figure value={row[key]} format={format} />,
});

export function offsetColumn<Key extends string>(
  key: Key,
  header: string,
): ArrayColumn<Record<Key, string | null>> {
  const valueOf = ({ [key]: offset }: Record<Key, string | null>) =>
    offset === null ? null : BigInt(offset);
  return {
    id: key,
    header,
    width: 'minmax(132px, 1fr)',
    numeric: true,
    sortBy: valueOf,
    cell(row) {
      const offset = valueOf(row);
      return offset === null ? <Unknown /> : formatCount(offset);
    },
  };
}

export const textColumn = <Key extends string>(
  key: Key,
  header: string,
  width: string,
): SortableColumn<Record<Key, string | null>> => ({
  id: key,
  header,
  width,
  sortable: true,
  sortBy: (row) => row[key],
  cell: (row) => <span title={row[key] ?? undefined}>{row[key]}</span>,
});

/** A row's buttons, at its end. */
export const actionsColumn = <Row,>(widthPx: number, cell: (row: Row) => ReactNode): SortableColumn<Row> => ({
  id: 'actions',
  header: <span className="visually-hidden">Actions</span>,
  width: `${widthPx}px`,
  cell: (row) => (
    <span
      className="row tight row-actions"
      onClick={(event) => event.stopPropagation()}
      onKeyDown={(event) => event.stopPropagation()}
    >
      {cell(row)}
    </span>
  ),
});
