import type { SqlHeading } from '../../shared/contract/sql.ts';
import { printable } from '../../shared/printable.ts';
import { cellText, isNumberColumn, sqlJsonLine } from '../../shared/payloads/sql-rows.ts';
import { navigate } from '../shell/navigation.ts';
import { CopyButton } from '../ui/Button.tsx';
import { CHAR_PX, Table } from '../ui/Table.tsx';
import type { Column } from '../ui/column.ts';

const MEASURED_ROWS = 200;
const MAX_SHOWN_CHARS = 1000;
const PADDING_PX = 28;
const MAX_COLUMN_PX = 420;

function Cell({ cell = 'null' }: { cell: string | undefined }) {
  const text = cellText(cell);
  if (!text) return <span className="sql-null">{text === null ? 'NULL' : 'empty'}</span>;
  const shown = text.length > MAX_SHOWN_CHARS ? `${text.slice(0, MAX_SHOWN_CHARS)}…` : text;
  return <span className="mono">{printable(shown)}</span>;
}

export function ResultGrid({
  cluster,
  heading,
  rows,
}: {
  cluster: string;
  heading: SqlHeading;
  rows: string[][];
}) {
  const { record } = heading;
  const measured = rows.slice(0, MEASURED_ROWS);
  const columns = heading.columns.map((name, at): Column<string[]> => {
    const widthPx = Math.ceil(
      Math.max(name.length, ...measured.map((row) => row[at]?.length ?? 0), 6) * CHAR_PX + PADDING_PX,
    );
    return {
      id: String(at),
      header: name,
      hint: name,
      width: widthPx > MAX_COLUMN_PX ? `minmax(${MAX_COLUMN_PX}px, 20fr)` : `${widthPx}px`,
      numeric: isNumberColumn(measured, at) || undefined,
      cell: (row) => <Cell cell={row[at]} />,
    };
  });
  columns.push({
    id: 'copy',
    header: <span className="visually-hidden">Copy</span>,
    width: 'minmax(44px, 1fr)',
    cell: (row) => (
      <span className="sql-copy" onClick={(event) => event.stopPropagation()}>
        <CopyButton label="Copy the row as JSON" text={() => sqlJsonLine(heading.columns, row)} />
      </span>
    ),
  });

  function open(row: string[]): void {
    const [partition, offset] = record ? [row[record.partition], row[record.offset]] : [];
    // A LEFT JOIN has rows with no record.
    if (!record || !offset || offset === 'null') return;
    const startAt = { partition: Number(partition), offset };
    navigate({ page: 'topic', cluster, name: record.topic, tab: 'messages', startAt });
  }

  return (
    <div className="sql-grid" data-opens={record ? true : undefined}>
      <Table
        label="Result"
        transient
        columns={columns}
        rowCount={rows.length}
        rowAt={(at) => rows[at]}
        onOpen={open}
      />
    </div>
  );
}
