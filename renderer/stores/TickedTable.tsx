import type { Entity } from '../../shared/contract/common.ts';
import { useSelection } from '../catalog/use-selection.tsx';
import { BulkEditor } from '../metadata/BulkEditor.tsx';
import { navigate, routeOf } from '../shell/navigation.ts';
import { sortRows, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { useSort } from '../ui/table-layout.ts';
import { Table } from '../ui/Table.tsx';

interface Props<Row> {
  label: string;
  columns: ArrayColumn<Row>[];
  rows: Row[];
  /** What chose the rows. */
  filter: string;
}

/** Entities that open on a click, and that can be ticked and then edited together. */
export function TickedTable<Row extends Entity>({ label, columns, rows, filter }: Props<Row>) {
  const [sort, setSort] = useSort(label, columns);
  const sorted = sortRows(rows, columns, sort);
  const orderKey = JSON.stringify([sort, filter]);
  const selection = useSelection<Row>({
    total: rows.length,
    orderKey,
    fetchRows: ({ offset = 0, limit = Infinity }) => Promise.resolve(sorted.slice(offset, offset + limit)),
  });
  return (
    <div className="list-body">
      <Table
        rowCount={sorted.length}
        rowAt={(index) => sorted[index]}
        sort={sort}
        onSort={setSort}
        label={label}
        columns={[selection.column, ...columns]}
        orderKey={orderKey}
        isSelected={selection.has}
        onToggle={selection.toggle}
        onOpen={(row) => navigate(routeOf(row))}
      />
      <BulkEditor entities={selection.entities} onClear={selection.clear} />
    </div>
  );
}
