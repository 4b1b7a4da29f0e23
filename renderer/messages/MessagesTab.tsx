import { useCallback, useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import type { ExportSourceInput } from '../../shared/contract/export.ts';
import type { Message } from '../../shared/contract/messages.ts';
import { ExportButton } from '../act/ExportButton.tsx';
import { ProduceButton } from '../act/ProduceButton.tsx';
import { DecodingButton } from '../decoding/DecodingButton.tsx';
import { MaskNotice } from '../masking/MaskNotice.tsx';
import { useKeptFocus } from '../ui/focus.ts';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { ColumnPicker } from './ColumnPicker.tsx';
import { Conditions } from './Conditions.tsx';
import { both, pathOf } from './fields.ts';
import { MessageDetail } from './MessageDetail.tsx';
import './messages.css';
import { MessagesToolbar } from './MessagesToolbar.tsx';
import { MessageTable, sameRecord } from './MessageTable.tsx';
import { NoRows } from './NoRows.tsx';
import { positionsOf } from './order.ts';
import { SelectionBar } from './SelectionBar.tsx';
import { DEFAULT_SETTINGS, toQuery, type Change, type Settings } from './settings.ts';
import { StatusBar } from './StatusBar.tsx';
import { useColumns } from './use-columns.ts';
import { useHighlight } from './use-highlight.ts';
import { useTail } from './use-tail.ts';
import { useTicks } from './use-ticks.tsx';

interface MessagesTabProps {
  cluster: string;
  topic: string;
  /** Opens at this record. */
  startAt?: { partition: number; offset: string };
}

/** So that a look at another tab or topic does not cost a search. Never on disk: the text may be personal. */
const lastSettings = new Map<string, Settings>();

function Messages({ cluster, topic, startAt }: MessagesTabProps) {
  const topicKey = JSON.stringify([cluster, topic]);
  // The record that was linked to is shown whatever became of its transaction.
  const [opening] = useState<Settings>(
    startAt
      ? {
          ...DEFAULT_SETTINGS,
          mode: 'offset',
          offset: startAt.offset,
          partitions: [startAt.partition],
          aborted: true,
        }
      : (lastSettings.get(topicKey) ?? DEFAULT_SETTINGS),
  );
  const [settings, setSettings] = useState(opening);
  useEffect(() => {
    if (settings !== opening) lastSettings.set(topicKey, { ...settings, reveal: false });
  }, [topicKey, settings, opening]);
  /** Undefined until the user opens or closes a record. */
  const [picked, setPicked] = useState<{ record: Message; under: Settings } | null>();
  const [partitionCount, setPartitionCount] = useState(0);
  /** Counts the times that the table went back to its top. */
  const [resets, setResets] = useState(0);

  const { tail, state } = useTail(
    useCallback(() => toQuery(cluster, topic, settings), [cluster, topic, settings]),
  );
  const source = useMemo(
    () => ({ cluster, topic, reveal: settings.reveal }),
    [cluster, topic, settings.reveal],
  );
  const columns = useColumns(cluster, topic);

  const frame = useRef<HTMLDivElement>(null);
  useKeptFocus(frame);
  useHighlight(frame, settings.contains, settings.anywhere ? 'anywhere' : 'value');

  const { rows, status, problem } = state;
  if (status && status.partitionCount !== partitionCount) setPartitionCount(status.partitionCount);
  const linked =
    settings === opening && startAt ? rows.find(({ offset }) => offset === startAt.offset) : undefined;
  const linkIsDead = settings === opening && startAt && !linked && state.dropped === 0 && rows.length > 0;
  // The row in the table knows if its transaction has ended since it was picked.
  // One that was picked in an earlier read may be decoded or masked otherwise, so it is never shown itself.
  const current =
    picked &&
    (rows.find((row) => sameRecord(row, picked.record)) ?? (picked.under === settings && picked.record));
  const selected = (picked === undefined ? linked : current) || null;

  const change = useCallback<Change>((changes) => {
    setSettings((before) => ({ ...before, ...changes }));
    setPicked(null);
    setResets((count) => count + 1);
  }, []);
  const live = settings.mode === 'live';

  // A live table moves under the reader's eyes, so looking closer holds it still.
  const holdStill = () => live && tail.pause();
  const ticks = useTicks(rows, holdStill);
  function select(record: Message): void {
    holdStill();
    setPicked({ record, under: settings });
  }

  /** Reads the same records again, to show them in another way. */
  function showAgain(changes: Partial<Settings> = {}): void {
    change(changes);
    ticks.clear();
    // A second call can come before the first one's rows, while nothing is selected.
    const open = selected ?? picked?.record;
    if (open) setPicked({ record: open, under: settings });
  }

  const paths = columns.fields.length > 0 ? columns.fields.map(pathOf) : undefined;
  function exported(): ExportSourceInput {
    // A tail has no end to export up to.
    if (live || rows.length === 0)
      return { kind: 'records', ...source, positions: positionsOf(rows), columns: paths };
    const { previewBytes, early, ...query } = toQuery(cluster, topic, settings);
    return { kind: 'messages', query, columns: paths };
  }

  function resume(): void {
    setResets((count) => count + 1);
    tail.resume();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.defaultPrevented || (!selected && ticks.records.length === 0)) return;
    event.preventDefault();
    if (selected) setPicked(null);
    else ticks.clear();
    event.currentTarget.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  return (
    <div ref={frame} className="messages" onKeyDown={onKeyDown}>
      <MessagesToolbar
        source={source}
        paths={paths}
        problem={problem}
        settings={settings}
        partitionCount={partitionCount}
        activity={state.activity}
        onChange={change}
        onPause={tail.pause}
        onResume={resume}
        onStop={tail.stop}
        tools={
          <>
            <ColumnPicker source={source} columns={columns} rows={rows} />
            <DecodingButton cluster={cluster} topic={topic} onChanged={() => showAgain()} />
            <span title="Export">
              <ExportButton source={exported()} disabled={rows.length === 0} />
            </span>
            <span title="Produce">
              <ProduceButton cluster={cluster} topic={topic} />
            </span>
          </>
        }
      />
      {problem && rows.length > 0 && <ProblemNotice banner problem={problem} />}
      {linkIsDead && (
        <Notice
          banner
          tone="warning"
          title={`Partition ${startAt.partition} holds no record at offset ${startAt.offset}.`}
        >
          It may be a transaction's marker, or gone by retention or compaction. These are the records after
          it.
        </Notice>
      )}
      <Conditions state={state} onShowAborted={() => change({ aborted: true })} />
      <div className="split">
        {rows.length === 0 ? (
          <NoRows state={state} settings={settings} change={change} />
        ) : (
          <MessageTable
            key={resets}
            rows={rows}
            dropped={state.dropped}
            newestFirst={live || settings.mode === 'last'}
            selected={selected}
            columns={columns}
            ticks={ticks}
            onSelect={select}
            onLeaveTop={holdStill}
            onNearEnd={() => state.activity === 'waiting' && tail.resume()}
          />
        )}
        {selected && (
          <MessageDetail
            source={source}
            row={selected}
            columns={columns}
            onFilter={(condition) => change({ where: both(settings.where, condition) })}
            onMasked={() => showAgain()}
            onClose={() => setPicked(null)}
          />
        )}
      </div>
      {ticks.records.length > 0 && <SelectionBar source={source} ticks={ticks} columns={paths} />}
      <StatusBar
        cluster={cluster}
        topic={topic}
        settings={settings}
        state={state}
        onMore={tail.resume}
        onJump={() => change({})}
      >
        <MaskNotice
          cluster={cluster}
          topic={topic}
          masked={status?.masked ?? []}
          revealed={settings.reveal}
          onReveal={() => showAgain({ reveal: true })}
          onHide={() => showAgain({ reveal: false })}
          onChanged={() => showAgain()}
        />
      </StatusBar>
    </div>
  );
}

/** Another topic or record starts afresh. */
export const MessagesTab = (props: MessagesTabProps) => <Messages key={JSON.stringify(props)} {...props} />;
