import { Equal } from 'lucide-react';
import { useMemo, useState } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import { formatCount, formatDuration, plural } from '../../shared/format.ts';
import { EmptyState, Loading } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { changesBetween, type Change } from './changes.ts';
import './diff.css';
import { pathOf, treeOf, type Cell } from './fields.ts';
import { changedLines } from './line-changes.ts';
import { visible } from './lines.ts';
import { useRecord, type Source } from './use-record.ts';
import { CellValue, Timestamp } from './values.tsx';

const COMPARED_BYTES = 1024 * 1024;
const MAX_SHOWN = 1000;
const LINE_CHARS = 2000;
const SIGNS = { added: '+', removed: '−', same: ' ', gap: ' ' };
const WAYS = [
  { value: 'fields', label: 'By field' },
  { value: 'lines', label: 'By line' },
] as const;

interface Pair {
  older: Message;
  newer: Message;
}

const Rest = ({ count }: { count: number }) =>
  count > MAX_SHOWN && <p className="diff-rest muted">and {formatCount(count - MAX_SHOWN)} more</p>;

const Heading = ({ record }: { record: Message }) => (
  <th scope="col">
    <span className="figure">
      Partition {record.partition}, offset {record.offset}
    </span>
    <Timestamp message={record} />
  </th>
);

const Version = ({ cell, kind }: { cell: Cell; kind: 'added' | 'removed' }) => (
  <td data-change={cell.kind === 'missing' ? undefined : kind}>
    {cell.kind === 'missing' ? (
      <span className="payload-word">not there</span>
    ) : (
      <CellValue cell={cell} quoted />
    )}
  </td>
);

const FieldChanges = ({ older, newer, changes }: Pair & { changes: Change[] }) => (
  <>
    <table className="diff-fields" aria-label="Changed fields">
      <thead>
        <tr>
          <th scope="col">Field</th>
          <Heading record={older} />
          <Heading record={newer} />
        </tr>
      </thead>
      <tbody>
        {changes.slice(0, MAX_SHOWN).map(({ field, before, after }, index) => (
          <tr key={index}>
            <th scope="row" className="mono">
              {visible(pathOf(field))}
            </th>
            <Version cell={before} kind="removed" />
            <Version cell={after} kind="added" />
          </tr>
        ))}
      </tbody>
    </table>
    <Rest count={changes.length} />
  </>
);

function LineChanges({ older, newer }: Pair) {
  const lines = useMemo(() => changedLines(older.value, newer.value), [older, newer]);
  if (!lines)
    return <p className="diff-rest muted">The values have too little in common to compare by line.</p>;
  if (lines.length === 0) return <EmptyState icon={Equal} title="No line of the value differs" />;
  return (
    <div className="diff-lines mono">
      {lines.slice(0, MAX_SHOWN).map(({ kind, text }, index) => (
        <div key={index} data-change={kind}>
          <span>{SIGNS[kind]}</span>
          {visible(text.slice(0, LINE_CHARS))}
          {text.length > LINE_CHARS && '…'}
        </div>
      ))}
      <Rest count={lines.length} />
    </div>
  );
}

export function RecordDiff({ source, ...rows }: Pair & { source: Source }) {
  const first = useRecord(source, rows.older, COMPARED_BYTES);
  const second = useRecord(source, rows.newer, COMPARED_BYTES);
  const [older, newer] = [first.record, second.record];
  const { changes, masked, partial } = useMemo(() => changesBetween(older, newer), [older, newer]);
  const [chosen, setChosen] = useState<'fields' | 'lines'>();
  const way = chosen ?? (treeOf(older.value) && treeOf(newer.value) ? 'fields' : 'lines');
  if (first.loading || second.loading) return <Loading />;
  const problem = first.problem ?? second.problem;
  const dated = older.timestampMs !== null && newer.timestampMs !== null;
  const apartMs = Math.abs(Number(newer.timestampMs) - Number(older.timestampMs));
  return (
    <div className="diff">
      <div className="toolbar">
        <strong>{plural(changes.length, 'difference')}</strong>
        <span className="muted truncate grow">
          {dated && `${formatDuration(apartMs)} apart`}
          {masked > 0 && ` · ${plural(masked, 'masked field')} not compared`}
        </span>
        <Segmented label="Compare" options={WAYS} value={way} onChange={setChosen} />
      </div>
      {problem && <ProblemNotice banner problem={problem} />}
      {partial && (
        <Notice
          banner
          tone="warning"
          title="Only the start of these records is compared, so more may differ."
        />
      )}
      <div className="diff-body" tabIndex={0}>
        {way === 'lines' && <LineChanges older={older} newer={newer} />}
        {way === 'fields' && changes.length > 0 && (
          <FieldChanges older={older} newer={newer} changes={changes} />
        )}
        {way === 'fields' && changes.length === 0 && (
          <EmptyState icon={Equal} title="No field that was compared differs" />
        )}
      </div>
    </div>
  );
}
