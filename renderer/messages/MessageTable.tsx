import { memo, useLayoutEffect, useRef } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { formatBytes } from '../../shared/format.ts';
import { ROW_HEIGHT_PX, Table, type Column } from '../ui/Table.tsx';
import { Inline, localDate, Timestamp, TransactionBadge } from './values.tsx';

export const sameRecord = (a: Message, b: Message | null) =>
  a.partition === b?.partition && a.offset === b.offset;

const Value = memo(({ message }: { message: Message }) => (
  <span className="row message-value">
    <TransactionBadge message={message} />
    <span className="truncate">
      <Inline payload={message.value} absent="tombstone" maxChars={220} />
    </span>
  </span>
));

/** The day that all the rows are from, if there is one. It heads the column, which leaves room for the value. */
function commonDay(rows: Message[]): string | null {
  const first = new Date(rows[0]?.timestamp ?? NaN);
  const fromMs = first.setHours(0, 0, 0, 0);
  const toMs = new Date(fromMs).setHours(24);
  const inDay = ({ timestampMs }: Message) => Number(timestampMs) >= fromMs && Number(timestampMs) < toMs;
  return rows.every((row) => row.timestamp !== null && inDay(row)) ? localDate(first) : null;
}

function columnsFor(rows: Message[], narrow: boolean): Column<Message>[] {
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
      cell: ({ partition }) => partition,
    },
    {
      id: 'offset',
      header: 'Offset',
      width: `${20 + digits * 9}px`,
      numeric: true,
      cell: ({ offset }) => offset,
    },
    {
      id: 'key',
      header: 'Key',
      width: `${Math.ceil(20 + Math.min(keyChars, narrow ? 18 : 36) * 7.3)}px`,
      cell: ({ key }) => <Inline payload={key} absent="no key" maxChars={60} />,
    },
    {
      id: 'value',
      header: 'Value',
      width: 'minmax(110px, 1fr)',
      cell: (message) => <Value message={message} />,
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
  onSelect: (message: Message) => void;
  onLeaveTop: () => void;
  onNearEnd: () => void;
}

export function MessageTable(props: MessageTableProps) {
  const { rows, dropped, newestFirst, selected, onSelect } = props;
  const frame = useRef<HTMLDivElement>(null);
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
        columns={columnsFor(rows, selected !== null)}
        rowCount={rows.length}
        rowAt={(index) => rows[newestFirst ? rows.length - 1 - index : index]}
        isSelected={(row) => sameRecord(row, selected)}
        onOpen={onSelect}
        onMove={onSelect}
        onScroll={onScroll}
      />
    </div>
  );
}
