import { Fragment } from 'react';
import type { Item, ReportColumn, ReportRow } from '../../shared/contract/report-model.ts';
import { cellText, itemName } from '../../shared/wording/report.ts';
import { routeOf, type Route } from '../shell/navigation.ts';
import { Link } from '../ui/Link.tsx';

function ItemView({ item }: { item: Item }) {
  if (typeof item === 'string') return item;
  const { cluster, name, note, record } = item;
  const to: Route = record
    ? { page: 'topic', cluster, name, tab: 'messages', startAt: record }
    : routeOf(item);
  return (
    <>
      <Link
        to={to}
        className={record ? 'link text-link' : 'link'}
        title={record && `Open ${name} at this record`}
      >
        {itemName(item)}
      </Link>
      {note && <span className="muted"> ({note})</span>}
    </>
  );
}

interface CellProps {
  row: ReportRow;
  column: ReportColumn;
  currency?: string;
  /** There is room for a wide list to give each item a line. */
  tall?: boolean;
}

export function CellView({ row, column, currency, tall }: CellProps) {
  const cell = row.cells[column.key] ?? null;
  const items = cell !== null && typeof cell === 'object' ? [cell].flat() : [];
  const isBlank = cell === null || (Array.isArray(cell) && cell.length === 0);
  const className = row.marks?.[column.key] === 'concern' ? 'report-concern' : isBlank ? 'muted' : undefined;
  return (
    <span className={className}>
      {items.length === 0 && cellText(row, column, currency)}
      {items.map((item, at) => (
        <Fragment key={at}>
          {at > 0 && (tall && column.wide ? <br /> : ', ')}
          <ItemView item={item} />
        </Fragment>
      ))}
    </span>
  );
}
