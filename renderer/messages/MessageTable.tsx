import { X } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { formatBytes } from '../../shared/format.ts';
import { CHAR_PX, ROW_HEIGHT_PX, Table } from '../ui/Table.tsx';
import type { Column } from '../ui/column.ts';
import { useWidth } from '../ui/use-width.ts';
import { pathOf, readField, type Field } from './fields.ts';
import { visible } from './lines.ts';
import type { Columns } from './use-columns.ts';
import type { Ticks } from './use-ticks.tsx';
import { CellValue, KeyCell, localDate, Timestamp, ValueCell } from './values.tsx';

export const sameRecord = (a: Message, b: Message | null) =>
  a.partition === b?.partition && a.offset === b.offset;

/** The day that all the rows are from, if there is one. It heads the column, which leaves room for the value. */
export function commonDay(rows: Message[]): string | null {
  const first = new Date(rows[0]?.timestamp ?? NaN);
  const fromMs = first.setHours(0, 0, 0, 0);
  const toMs = new Date(fromMs).setHours(24);
  const inDay = ({ timestampMs }: Message) => Number(timestampMs) >= fromMs && Number(timestampMs) < toMs;
  return rows.every((row) => row.timestamp !== null && inDay(row)) ? localDate(first) : null;
}

const MEASURED_ROWS = 100;
/** The least that the columns beside the value take. */
const BESIDE_VALUE_PX = 250;

function fieldColumn(field: Field, rows: Message[], onRemove: () => void): Column<Message> {
  const path = visible(pathOf(field));
  const name = path.replace(/^value\./, '');
  const cells = rows.slice(-MEASURED_ROWS).map((row) => readField(row, field));
  const values = cells.filter((cell) => 'text' in cell);
  const chars = Math.max(7, ...values.map(({ text }) => text.length));
  const numeric =
    values.some(({ kind }) => kind === 'number') &&
    values.every(({ kind }) => kind === 'number' || kind === 'literal');
  return {
    id: path,
    hint: path,
    header: (
      <span className="row tight field-header">
        <span className="truncate">{name}</span>
        <button type="button" aria-label={`Remove the column ${name}`} onClick={onRemove}>
          <X />
        </button>
      </span>
    ),
    width: `${Math.ceil(20 + Math.min(Math.max(chars, name.length + 2), 34) * CHAR_PX)}px`,
    numeric,
    cell: (row) => <CellValue cell={readField(row, field)} />,
  };
}

function columnsFor(
  rows: Message[],
  narrow: boolean,
  { fields, toggle }: Columns,
  widthPx: number,
): Column<Message>[] {
  const digits = rows.reduce((most, { offset }) => Math.max(most, offset.length), 5);
  const keyChars = rows.reduce(
    (most, { key }) => Math.max(most, key.text.length * (key.format === 'hex' ? 2 : 1)),
    7,
  );
  const day = commonDay(rows);
  const size: Column<Message> = {
    id: 'size',
    header: 'Size',
    hint: 'The value, uncompressed',
    width: '76px',
    optional: true,
    numeric: true,
    cell: ({ value }) =>
      value.format !== 'absent' && <span className="muted">{formatBytes(value.bytes)}</span>,
  };
  return [
    {
      id: 'time',
      header: day ?? 'Time',
      hint: `In your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone}`,
      width: day ? '116px' : '198px',
      cell: (message) => <Timestamp message={message} dated={!day} />,
    },
    {
      id: 'partition',
      header: 'Partition',
      width: '68px',
      numeric: true,
      // The open record names its own.
      optional: narrow,
      cell: ({ partition }) => partition,
    },
    {
      id: 'offset',
      header: 'Offset',
      width: `${20 + digits * 9}px`,
      numeric: true,
      optional: narrow,
      cell: ({ offset }) => offset,
    },
    {
      id: 'key',
      header: 'Key',
      width: `${Math.ceil(20 + Math.min(keyChars, narrow ? 20 : 36) * CHAR_PX)}px`,
      cell: (message) => <KeyCell message={message} />,
    },
    ...fields.map((field) => fieldColumn(field, rows, () => toggle(field))),
    {
      id: 'value',
      header: 'Value',
      width: 'minmax(110px, 1fr)',
      cell: (message) => <ValueCell message={message} charsInView={(widthPx - BESIDE_VALUE_PX) / CHAR_PX} />,
      optional: fields.length > 0,
    },
    ...(narrow ? [] : [size]),
  ];
}

interface MessageTableProps {
  /** Oldest first. */
  rows: Message[];
  /** How many older rows have made way for these. */
  dropped: number;
  newestFirst: boolean;
  selected: Message | null;
  columns: Columns;
  ticks: Ticks;
  onSelect: (message: Message) => void;
  onLeaveTop: () => void;
  onNearEnd: () => void;
}

export function MessageTable(props: MessageTableProps) {
  const { rows, dropped, newestFirst, selected, onSelect } = props;
  const frame = useRef<HTMLDivElement>(null);
  const widthPx = useWidth(frame) ?? Infinity;
  const droppedBefore = useRef(dropped);
  // Rows that go from the top must not move the ones being read.
  useLayoutEffect(() => {
    const gone = dropped - droppedBefore.current;
    droppedBefore.current = dropped;
    if (!newestFirst) frame.current?.querySelector('[role=grid]')?.scrollBy(0, -gone * ROW_HEIGHT_PX);
  }, [dropped, newestFirst]);

  function onScroll(scrollPx: number): void {
    if (scrollPx > 0) props.onLeaveTop();
    if (scrollPx + window.innerHeight >= rows.length * ROW_HEIGHT_PX) props.onNearEnd();
  }

  return (
    <div ref={frame} className="message-table">
      <Table
        label="Messages"
        columns={[props.ticks.column, ...columnsFor(rows, selected !== null, props.columns, widthPx)]}
        rowCount={rows.length}
        rowAt={(index) => rows[newestFirst ? rows.length - 1 - index : index]}
        isSelected={(row) => sameRecord(row, selected)}
        onOpen={onSelect}
        onMove={onSelect}
        onToggle={(row) => props.ticks.toggle(row)}
        onScroll={onScroll}
      />
    </div>
  );
}
