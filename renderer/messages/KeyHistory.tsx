import { Square } from 'lucide-react';
import { memo, useEffect, useRef, useState } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { textIsJson } from '../../shared/payloads/payload.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { Badge, Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { Loading } from '../ui/EmptyState.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';
import { Table } from '../ui/Table.tsx';
import type { Column } from '../ui/column.ts';
import { changesBetween } from './changes.ts';
import { Conditions } from './Conditions.tsx';
import { isHidden } from './fields.ts';
import { visible } from './lines.ts';
import { sameRecord } from './MessageTable.tsx';
import { PayloadView } from './PayloadView.tsx';
import { RecordDiff } from './RecordDiff.tsx';
import { ScanProgress } from './ScanProgress.tsx';
import { Sheet } from './Sheet.tsx';
import type { Source } from './use-record.ts';
import { useTail } from './use-tail.ts';
import { Inline, Timestamp, TransactionBadge } from './values.tsx';

const MAX_VERSIONS = 1000;
const PREVIEW_BYTES = 8192;

const isTombstone = ({ value }: Message) => value.format === 'absent';

const Summary = memo(({ before, version }: { before: Message | undefined; version: Message }) => {
  if (isTombstone(version)) return <Badge tone="danger">Tombstone</Badge>;
  if (!before) return <span className="muted">Earliest found</span>;
  if (isTombstone(before)) return <Badge tone="ok">Written again</Badge>;
  const { changes, masked, partial } = changesBetween(before, version);
  const names = changes
    .filter(({ field }) => field.side === 'value')
    .map(({ field }) => field.steps.findLast((step) => typeof step === 'string') ?? 'value');
  if (names.length > 0)
    return <span className="mono truncate">{visible([...new Set(names)].slice(0, 12).join(', '))}</span>;
  return <span className="muted">{masked > 0 || partial ? 'No change in sight' : 'Same value'}</span>;
});

function Version({
  source,
  before,
  version,
}: {
  source: Source;
  before: Message | undefined;
  version: Message;
}) {
  if (before) return <RecordDiff source={source} older={before} newer={version} />;
  const { value } = version;
  return (
    <div className="diff">
      <div className="toolbar">
        <strong>{isTombstone(version) ? 'A tombstone' : 'Earliest found'}</strong>
        <span className="muted">
          Nothing to compare it with.{value.truncated && ' Only its start is shown.'}
        </span>
      </div>
      {isHidden(value) ? (
        <p className="payload-view muted">The whole value is masked.</p>
      ) : (
        <PayloadView
          payload={value}
          label="The value"
          view={textIsJson(value) ? 'json' : value.format === 'hex' ? 'hex' : 'text'}
        />
      )}
    </div>
  );
}

/** Every record of a topic with one key, from all partitions: a key moves when partitions are added. */
export function KeyHistory({
  source,
  record,
  onClose,
}: {
  source: Source;
  record: Message;
  onClose: () => void;
}) {
  const [query] = useState(() => () => ({
    ...source,
    start: { kind: 'last' as const, count: MAX_VERSIONS },
    sameKeyAs: { partition: record.partition, offset: record.offset },
    aborted: record.transaction === 'aborted' || record.transaction === 'open',
    early: true,
    previewBytes: PREVIEW_BYTES,
  }));
  const { tail, state } = useTail(query);
  const { rows, status, activity, problem, dropped } = state;
  const [picked, setPicked] = useState(record);
  const found = rows.findIndex((row) => sameRecord(row, picked));
  const index = found < 0 ? rows.length - 1 : found;
  const version = rows[index];
  const partitions = new Set(rows.map(({ partition }) => partition)).size;

  const frame = useRef<HTMLDivElement>(null);
  const hasRows = rows.length > 0;
  useEffect(() => frame.current?.querySelector<HTMLElement>('[role=grid]')?.focus(), [hasRows]);

  const columns: Column<Message>[] = [
    { id: 'time', header: 'Time', width: '198px', cell: (row) => <Timestamp message={row} /> },
    {
      id: 'place',
      header: 'Offset',
      hint: 'Partition and offset',
      width: `${36 + 8 * rows.reduce((most, row) => Math.max(most, `${row.partition}${row.offset}`.length), 4)}px`,
      numeric: true,
      cell: ({ partition, offset }) => (
        <>
          <span className="muted">{partition}:</span>
          {offset}
        </>
      ),
    },
    {
      id: 'change',
      header: 'Changed',
      width: 'minmax(110px, 1fr)',
      cell: (row, at) => (
        <span className="row">
          <TransactionBadge message={row} />
          <Summary before={rows[rows.length - 2 - at]} version={row} />
        </span>
      ),
    },
  ];
  const latestOnly = dropped > 0 || rows.length >= MAX_VERSIONS;
  return (
    <Sheet
      title="History of a key"
      subject={<Inline payload={record.key} absent="" maxChars={120} />}
      onClose={onClose}
    >
      {problem && <ProblemNotice banner problem={problem} />}
      <Conditions state={state} />
      <div ref={frame} className="split key-history">
        {!version && activity === 'running' && <Loading>Searching all partitions…</Loading>}
        {version && (
          <>
            <Table
              key={String(state.early)}
              label="Versions"
              columns={columns}
              rowCount={rows.length}
              rowAt={(at) => rows[rows.length - 1 - at]}
              initialCursor={rows.length - 1 - index}
              isSelected={(row) => row === version}
              onOpen={setPicked}
              onMove={setPicked}
            />
            <Version source={source} before={rows[index - 1]} version={version} />
          </>
        )}
      </div>
      <div className="status-bar figure">
        {activity === 'stopped' && <Status tone="warning">Stopped</Status>}
        <span>
          {latestOnly ? `The latest ${formatCount(rows.length)} versions` : plural(rows.length, 'version')},
          newest first
          {partitions > 1 && `, from ${partitions} partitions and so ordered by their timestamps`}
        </span>
        {status && <ScanProgress progress={status} running={activity === 'running'} />}
        <span className="grow" />
        {activity === 'running' ? (
          <Button small icon={Square} onClick={tail.stop}>
            Stop
          </Button>
        ) : (
          <span className="truncate">Compaction and retention remove older versions.</span>
        )}
      </div>
    </Sheet>
  );
}
