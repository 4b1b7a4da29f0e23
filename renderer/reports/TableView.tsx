import { useState } from 'react';
import type { ReportColumn, ReportRow, ReportTable } from '../../shared/contract/report-model.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { cellText, isNumberType, shownColumns } from '../../shared/wording/report.ts';
import { ArrayTable, type ArrayColumn } from '../ui/ArrayTable.tsx';
import { Button } from '../ui/Button.tsx';
import { Input } from '../ui/inputs.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { routeOf, navigate } from '../shell/navigation.ts';
import { CellView } from './cells.tsx';

const MAX_ROWS = 14;
/** The total is the last row, and should not have to be scrolled to. */
const MAX_ROWS_WITH_TOTAL = 40;
const CARDS_AT_ONCE = 20;

interface TableProps {
  table: ReportTable;
  rows: ReportRow[];
  currency?: string;
}

function widthOf({ type, wide, label }: ReportColumn): string {
  if (isNumberType(type) || type === 'flag') return `${Math.max(96, label.length * 7 + 32)}px`;
  if (type === 'time') return '160px';
  return wide || type === 'list' ? 'minmax(150px, 2fr)' : 'minmax(96px, 1fr)';
}

function openFirstLink({ cells }: ReportRow, columns: ReportColumn[]): void {
  const first = cells[columns[0]?.key ?? ''];
  if (first && typeof first === 'object' && !Array.isArray(first)) navigate(routeOf(first));
}

function Grid({ table, rows, currency }: TableProps) {
  const shown = shownColumns(table);
  const { total } = table;
  const withTotal = total && rows.length === table.rows.length;
  const columns = shown.map((column): ArrayColumn<ReportRow> => ({
    id: column.key,
    header: column.label,
    hint: column.hint,
    width: widthOf(column),
    numeric: isNumberType(column.type),
    cell(row) {
      const view = <CellView row={row} column={column} currency={currency} />;
      return row === total ? <strong>{column.key in row.cells && view}</strong> : view;
    },
    // Null sorts last either way, and the total was last to begin with.
    sortBy(row) {
      const cell = row.cells[column.key] ?? null;
      if (row === total || cell === null) return null;
      return typeof cell === 'number' ? cell : cellText(row, column).toLowerCase();
    },
  }));
  return (
    <Card>
      <ArrayTable
        label={table.title}
        columns={columns}
        rows={withTotal ? [...rows, total] : rows}
        maxRows={total ? MAX_ROWS_WITH_TOTAL : MAX_ROWS}
        onOpen={(row) => openFirstLink(row, shown)}
      />
    </Card>
  );
}

function Cards({ table, rows, currency }: TableProps) {
  const [count, setCount] = useState(CARDS_AT_ONCE);
  const [first, ...rest] = shownColumns(table);
  return (
    <div className="stack">
      {rows.slice(0, count).map((row, at) => (
        <article key={at} className="card report-card" aria-label={first && cellText(row, first)}>
          <h3>{first && <CellView row={row} column={first} />}</h3>
          <dl>
            {rest.map((column) => (
              <div key={column.key}>
                <dt title={column.hint}>{column.label}</dt>
                <dd>
                  <CellView row={row} column={column} currency={currency} tall />
                </dd>
              </div>
            ))}
          </dl>
        </article>
      ))}
      {rows.length > count && (
        <div>
          <Button onClick={() => setCount(count + CARDS_AT_ONCE)}>
            Show more ({formatCount(rows.length - count)} left)
          </Button>
        </div>
      )}
    </div>
  );
}

export function TableView({ table, currency }: Omit<TableProps, 'rows'>) {
  const [filter, setFilter] = useState('');
  const wanted = filter.trim().toLowerCase();
  const words = shownColumns(table).filter(({ type }) => !isNumberType(type));
  const rows = wanted
    ? table.rows.filter((row) => words.some((column) => cellText(row, column).toLowerCase().includes(wanted)))
    : table.rows;
  const View = table.layout === 'cards' ? Cards : Grid;
  const isLong = table.rows.length > (table.layout === 'cards' ? 3 : MAX_ROWS);
  return (
    <Section
      title={table.title}
      aside={
        (isLong || filter !== '') && (
          <>
            <span className="muted">{plural(rows.length, 'row')}</span>
            <Input
              className="report-filter"
              aria-label={`Filter ${table.title}`}
              placeholder="Filter"
              value={filter}
              onChange={({ target }) => setFilter(target.value)}
            />
          </>
        )
      }
    >
      {table.note && rows.length > 0 && <p className="muted">{table.note}</p>}
      {rows.length > 0 ? (
        <View table={table} rows={rows} currency={currency} />
      ) : (
        <p className="card card-body muted">
          {table.rows.length > 0 ? 'No row matches the filter.' : table.empty}
        </p>
      )}
    </Section>
  );
}
