import { X } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import { formatBytes, formatCount } from '../../shared/format.ts';
import type { Reply } from '../../shared/problem.ts';
import { api } from '../api/client.ts';
import { Button, CopyButton, IconButton } from '../ui/Button.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Properties, Property } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { bytesOf, hexOf, textOf } from './lines.ts';
import { PayloadView, type View } from './PayloadView.tsx';
import { Inline, Timestamp, TransactionBadge } from './values.tsx';

const DETAIL_PREVIEW_BYTES = 256 * 1024;
/** Records that the arrow keys only pass over are not fetched. */
const SETTLE_MS = 120;
const HEADER_CHARS = 2000;
const VIEW_LABELS = { json: 'JSON', text: 'Text', hex: 'Hex' };
const SIDES = [
  { value: 'value', label: 'Value' },
  { value: 'key', label: 'Key' },
] as const;

export type Side = 'value' | 'key';

/** A forced format may have lost bytes, and says so in its note. */
const isExact = ({ key, value, headers, headerCount }: Message) =>
  headers.length === headerCount &&
  [key, value, ...headers.flatMap((each) => [each.key, each.value])].every(
    (each) => !each.truncated && !each.note,
  );

/** The row itself if it holds the whole record, and otherwise more of it from the broker. */
function useRecord(cluster: string, topic: string, row: Message) {
  const [wanted, setWanted] = useState({ whole: false });
  const [loaded, setLoaded] = useState<{ wanted: object; reply: Reply<Message> } | null>(null);
  const { partition, offset } = row;
  const exact = isExact(row);
  useEffect(() => {
    if (exact) return;
    let current = true;
    const previewBytes = wanted.whole ? undefined : DETAIL_PREVIEW_BYTES;
    const timer = setTimeout(async () => {
      const reply = await api.call('messages.get', { cluster, topic, partition, offset, previewBytes });
      if (current) setLoaded({ wanted, reply });
    }, SETTLE_MS);
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [cluster, topic, partition, offset, exact, wanted]);
  return {
    record: loaded?.reply.ok ? loaded.reply.value : row,
    problem: loaded?.reply.ok === false ? loaded.reply.problem : null,
    loading: !exact && loaded?.wanted !== wanted,
    whole: wanted.whole,
    loadWhole: () => setWanted({ whole: true }),
  };
}

function Headers({ record: { headers, headerCount } }: { record: Message }) {
  if (headerCount === 0) return null;
  return (
    <section aria-label="Headers" className="message-headers">
      <h3>Headers</h3>
      <dl>
        {headers.map(({ key, value }, index) => (
          <div key={index}>
            <dt>
              <Inline payload={key} absent="" maxChars={HEADER_CHARS} />
            </dt>
            <dd>
              <span className="grow">
                <Inline payload={value} absent="null" maxChars={HEADER_CHARS} />
              </span>
              {value.bytes > 0 && !value.truncated && (
                <CopyButton text={value.text} label="Copy this header" />
              )}
            </dd>
          </div>
        ))}
      </dl>
      {headers.length < headerCount && (
        <p className="muted">and {formatCount(headerCount - headers.length)} more</p>
      )}
    </section>
  );
}

function describeNothing(side: Side, { format }: Payload): string {
  if (format !== 'absent') return `The ${side} is empty: it is there, and has no bytes.`;
  return side === 'key'
    ? 'This record has no key.'
    : 'A tombstone: the value is null. Compaction takes it as a delete.';
}

interface MessageDetailProps {
  cluster: string;
  topic: string;
  row: Message;
  side: Side;
  onSide: (side: Side) => void;
  onClose: () => void;
}

export function MessageDetail({ cluster, topic, row, side, onSide, onClose }: MessageDetailProps) {
  const { record, problem, loading, whole, loadWhole } = useRecord(cluster, topic, row);
  const [chosen, setChosen] = useState<Partial<Record<Side, View>>>({});
  const payload = record[side];
  const { format, note } = row[side];
  const view = chosen[side] ?? (format === 'json' || format === 'hex' ? format : 'text');
  const views: View[] = [format, payload.format].includes('json') ? ['json', 'text', 'hex'] : ['text', 'hex'];
  const copied = () =>
    view !== 'hex' ? textOf(payload) : payload.format === 'hex' ? payload.text : hexOf(bytesOf(payload));
  const hasMore =
    payload.truncated ||
    record.headers.length < record.headerCount ||
    record.headers.some((each) => each.value.truncated);

  return (
    <aside className="message-detail" aria-label="Record">
      <header className="row">
        <h2 className="figure">
          Partition {row.partition}, offset {row.offset}
        </h2>
        <TransactionBadge message={row} />
        <span className="grow" />
        <IconButton small icon={X} label="Close the record" onClick={onClose} />
      </header>
      <div className="message-facts" tabIndex={0}>
        <Properties>
          <Property label="Time">
            <Timestamp message={row} />
            {row.timestampType && (
              <span className="muted truncate">
                · set by the {row.timestampType === 'create' ? 'producer' : 'broker'}
              </span>
            )}
          </Property>
          <Property label="Key">
            <span className="truncate">
              <Inline payload={row.key} absent="no key" maxChars={120} />
            </span>
          </Property>
          {row.producerId !== null && (
            <Property label="Producer id">
              <span className="figure">{row.producerId}</span>
              {row.transaction && <span className="muted">· transaction {row.transaction}</span>}
            </Property>
          )}
        </Properties>
        <Headers record={record} />
      </div>
      <div className="row message-viewbar">
        <Segmented label="Part of the record" value={side} onChange={onSide} options={SIDES} />
        {payload.bytes > 0 && (
          <>
            <span className="muted figure grow">{formatBytes(payload.bytes)}</span>
            <Segmented
              label="View as"
              value={view}
              onChange={(next) => setChosen({ ...chosen, [side]: next })}
              options={views.map((value) => ({ value, label: VIEW_LABELS[value] }))}
            />
            <CopyButton
              text={copied}
              label={payload.truncated ? 'Copy the part shown' : `Copy the ${side}`}
            />
          </>
        )}
      </div>
      {note && <Notice banner title={note} />}
      {problem && <ProblemNotice banner problem={problem} />}
      {hasMore && (whole || !loading) && (
        <Notice
          banner
          title={
            payload.truncated
              ? `This is the start of ${formatBytes(payload.bytes)}.`
              : 'Some headers are cut short.'
          }
          action={
            (!whole || loading || problem) && (
              <Button small busy={loading} onClick={loadWhole}>
                Load all
              </Button>
            )
          }
        />
      )}
      {payload.bytes > 0 ? (
        <PayloadView
          key={side + view}
          payload={payload}
          view={view}
          label={`The ${side}`}
          searched={side === 'value' && view !== 'hex'}
        />
      ) : (
        <p className="payload-view muted">{describeNothing(side, payload)}</p>
      )}
    </aside>
  );
}
