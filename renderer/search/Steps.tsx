import type { TopicMessage } from '../../shared/contract/messages.ts';
import { formatDuration } from '../../shared/format.ts';
import { commonDay } from '../messages/MessageTable.tsx';
import { KeyCell, Timestamp, ValueCell } from '../messages/values.tsx';
import { Table } from '../ui/Table.tsx';
import type { Column } from '../ui/column.ts';

interface StepsProps {
  /** By time. */
  rows: TopicMessage[];
  selected: TopicMessage | null;
  onSelect: (row: TopicMessage) => void;
}

export function Steps({ rows, selected, onSelect }: StepsProps) {
  const day = commonDay(rows);
  const topicChars = rows.reduce((most, { topic }) => Math.max(most, topic.length), 8);
  function gap({ timestampMs }: TopicMessage, index: number) {
    const before = rows[index - 1]?.timestampMs;
    if (!before || !timestampMs) return null;
    const gapMs = Number(timestampMs) - Number(before);
    return <span className={gapMs < 1000 ? 'muted' : undefined}>+{formatDuration(gapMs)}</span>;
  }
  const columns: Column<TopicMessage>[] = [
    {
      id: 'time',
      header: day ?? 'Time',
      width: day ? '116px' : '198px',
      cell: (row) => <Timestamp message={row} dated={!day} />,
    },
    { id: 'gap', header: 'Gap', hint: 'Since the record above', width: '88px', numeric: true, cell: gap },
    {
      id: 'topic',
      header: 'Topic',
      width: `${20 + 7 * Math.min(topicChars, 36)}px`,
      cell: ({ topic }) => topic,
    },
    { id: 'key', header: 'Key', width: '160px', optional: true, cell: (row) => <KeyCell message={row} /> },
    {
      id: 'value',
      header: 'Value',
      width: 'minmax(110px, 1fr)',
      optional: true,
      cell: (row) => <ValueCell message={row} />,
    },
  ];
  return (
    <Table
      label="Matches"
      columns={columns}
      rowCount={rows.length}
      rowAt={(index) => rows[index]}
      isSelected={(row) => row === selected}
      cursorAt={selected ? rows.indexOf(selected) : undefined}
      onOpen={onSelect}
      onMove={onSelect}
    />
  );
}
