import { History, PencilLine, Send, Undo2, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload, Side } from '../../shared/contract/payload.ts';
import { textIsJson } from '../../shared/payloads/payload.ts';
import { deadLetterOf } from '../../shared/payloads/dead-letters.ts';
import { formatBytes, formatCount } from '../../shared/format.ts';
import { ResendDialog } from '../act/ResendDialog.tsx';
import { FORMAT_LABELS } from '../decoding/labels.ts';
import { Badge } from '../ui/Badge.tsx';
import { Button, IconButton } from '../ui/Button.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Properties, Property } from '../ui/layout.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { SidePanel } from '../ui/SidePanel.tsx';
import { DeadLetterCard } from './DeadLetterCard.tsx';
import './detail.css';
import { useFieldMenu, type FieldHost, type Target } from './field-menu.tsx';
import { isHidden, treeOf } from './fields.ts';
import { HeaderList } from './HeaderList.tsx';
import { isContainer } from './json-tree.ts';
import { KeyHistory } from './KeyHistory.tsx';
import { visible } from './lines.ts';
import { positionsOf } from './order.ts';
import { PayloadPane, type PaneView } from './PayloadPane.tsx';
import { DETAIL_PREVIEW_BYTES, hasWholeHeaders, useRecord } from './use-record.ts';
import { Inline, Timestamp, TransactionBadge } from './values.tsx';

function Schema({ schema: { id, guid, file, name } }: { schema: NonNullable<Payload['schema']> }) {
  const from = file?.split(/[/\\]/).at(-1) ?? ((id ?? guid) === undefined ? '' : `id ${id ?? guid}`);
  return (
    <span className="truncate" title={visible([name, file ?? from].filter(Boolean).join(', '))}>
      {name && visible(name)}
      <span className="muted">
        {name && from && ' · '}
        {visible(from)}
      </span>
    </span>
  );
}

function Decoder({ payload: { format, guessed, bytes } }: { payload: Payload }) {
  if (format === 'absent') return null;
  return (
    <span className="row decoder grow">
      <Badge
        tone={guessed ? 'warning' : 'neutral'}
        title={
          guessed
            ? 'The bytes fit this format, but nothing says that it is the one meant.'
            : 'The decoder that was used'
        }
      >
        {format === 'hex' ? 'Binary' : FORMAT_LABELS[format]}
        {guessed && ', guessed'}
      </Badge>
      <span className="muted figure">{formatBytes(bytes)}</span>
    </span>
  );
}

function keyTarget(key: Payload): Target {
  const about = { field: { side: 'key' as const, steps: [] }, masked: isHidden(key) };
  if (key.truncated || isHidden(key)) return { ...about, text: null, literal: null };
  const tree = textIsJson(key) ? treeOf(key) : null;
  if (!tree)
    return { ...about, text: () => key.text, literal: key.masked?.length ? null : JSON.stringify(key.text) };
  return { ...about, text: () => tree.text(tree.root), literal: isContainer(tree.root) ? null : key.text };
}

/** How the user is looking at records. It stays as they step from one to the next. */
interface Look {
  part: Side | 'headers';
  views: Partial<Record<Side, PaneView>>;
  find: string;
}

interface MessageDetailProps extends FieldHost {
  row: Message;
  /** Shown among its facts, where the page is about several topics. */
  topicLink?: ReactNode;
  onClose: () => void;
}

function RecordDetail(props: MessageDetailProps & { look: Look; onLook: (look: Look) => void }) {
  const { source, row, look, onLook, onClose } = props;
  const [previewBytes, setPreviewBytes] = useState<number | undefined>(DETAIL_PREVIEW_BYTES);
  const { record, problem, loading, retry } = useRecord(source, row, previewBytes);
  const menu = useFieldMenu(props, record);
  const [dialog, setDialog] = useState<'history' | 'resend' | 'edit' | 'redrive'>();
  const closeDialog = () => setDialog(undefined);
  const letter = deadLetterOf(record.headers);
  const { part } = look;
  const payload = part === 'headers' ? null : record[part];
  const whole = previewBytes === undefined;
  const cut = payload ? payload.truncated : !hasWholeHeaders(record);
  const stamper = row.timestampType === 'create' ? 'producer' : 'broker';
  const hasKey = row.key.format !== 'absent';
  function loadAll(): void {
    setPreviewBytes(undefined);
    retry();
  }

  return (
    <>
      <header className="row">
        <h2 className="figure truncate">
          Partition {row.partition}, offset {row.offset}
        </h2>
        <TransactionBadge message={row} />
        <span className="grow" />
        <span className="row tight">
          {hasKey && (
            <IconButton
              small
              icon={History}
              label="History of this key"
              onClick={() => setDialog('history')}
            />
          )}
          <IconButton small icon={Send} label="Resend…" onClick={() => setDialog('resend')} />
          <IconButton small icon={PencilLine} label="Edit and resend…" onClick={() => setDialog('edit')} />
          <IconButton small icon={X} label="Close the record" onClick={onClose} />
        </span>
      </header>
      <div className="message-facts" tabIndex={0}>
        <Properties>
          {props.topicLink && <Property label="Topic">{props.topicLink}</Property>}
          <Property label="Time">
            <Timestamp message={row} />
            {row.timestampType && (
              <span className="muted truncate" title={`Set by the ${stamper}`}>
                · by {stamper}
              </span>
            )}
          </Property>
          <Property label="Key">
            <button
              type="button"
              className="field-value truncate"
              aria-haspopup="menu"
              disabled={!hasKey}
              onClick={(event) => menu.onClick(event, keyTarget(record.key))}
            >
              <Inline payload={row.key} absent="no key" maxChars={120} />
            </button>
          </Property>
          {record.key.schema && (
            <Property label="Key schema">
              <Schema schema={record.key.schema} />
            </Property>
          )}
          {record.value.schema && (
            <Property label="Schema">
              <Schema schema={record.value.schema} />
            </Property>
          )}
          {row.producerId !== null && (
            <Property label="Producer id">
              <span className="figure">{row.producerId}</span>
              {row.transaction && <span className="muted">· transaction {row.transaction}</span>}
            </Property>
          )}
        </Properties>
        {letter && (
          <DeadLetterCard
            cluster={source.cluster}
            letter={letter}
            action={
              <Button small icon={Undo2} onClick={() => setDialog('redrive')}>
                Redrive…
              </Button>
            }
          />
        )}
      </div>
      <div className="row message-viewbar">
        <Segmented
          label="Part of the record"
          value={part}
          onChange={(next) => onLook({ ...look, part: next })}
          options={[
            { value: 'value', label: 'Value' },
            { value: 'key', label: 'Key' },
            {
              value: 'headers',
              label: row.headerCount > 0 ? `Headers ${formatCount(row.headerCount)}` : 'Headers',
            },
          ]}
        />
        {payload && <Decoder payload={payload} />}
      </div>
      {payload?.error && (
        <Notice banner tone="warning" title={`The ${part} could not be decoded.`}>
          {visible(payload.error)}
        </Notice>
      )}
      {payload?.note && <Notice banner title={visible(payload.note)} />}
      {problem && <ProblemNotice banner problem={problem} />}
      {cut && (whole || !loading) && (
        <Notice
          banner
          title={
            payload ? `This is the start of ${formatBytes(payload.bytes)}.` : 'Some headers are cut short.'
          }
          action={
            (!whole || loading || problem) && (
              <Button small busy={loading} onClick={loadAll}>
                Load all
              </Button>
            )
          }
        />
      )}
      {part === 'headers' ? (
        <HeaderList record={record} menu={menu} />
      ) : (
        <PayloadPane
          key={part}
          {...{ source, previewBytes, menu }}
          position={row}
          side={part}
          payload={record[part]}
          chosen={look.views[part]}
          onChoose={(view) => onLook({ ...look, views: { ...look.views, [part]: view } })}
          find={look.find}
          onFind={(find) => onLook({ ...look, find })}
        />
      )}
      {menu.menu}
      {dialog === 'history' && <KeyHistory source={source} record={row} onClose={closeDialog} />}
      {dialog && dialog !== 'history' && (
        <ResendDialog
          cluster={source.cluster}
          topic={source.topic}
          positions={positionsOf([row])}
          mode={dialog}
          revealed={source.reveal}
          onClose={closeDialog}
        />
      )}
    </>
  );
}

export function MessageDetail(props: MessageDetailProps) {
  const [look, setLook] = useState<Look>({ part: 'value', views: {}, find: '' });
  const { source, row } = props;
  return (
    <SidePanel className="message-detail" kind="record" label="Record">
      <RecordDetail
        key={`${source.topic} ${row.partition} ${row.offset}`}
        {...props}
        look={look}
        onLook={setLook}
      />
    </SidePanel>
  );
}
