import { CircleStop, Clapperboard, Inbox, Radio, SearchX } from 'lucide-react';
import { useCallback, useEffect, useMemo, useRef, useState, type KeyboardEvent } from 'react';
import { useStore } from 'zustand';
import type { Message } from '../../shared/contract/messages.ts';
import { plural } from '../../shared/format.ts';
import { api } from '../api/client.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import { Conditions } from './Conditions.tsx';
import { MessageDetail, type Side } from './MessageDetail.tsx';
import './messages.css';
import { MessagesToolbar } from './MessagesToolbar.tsx';
import { MessageTable, sameRecord } from './MessageTable.tsx';
import { DEFAULT_SETTINGS, toQuery, type Settings } from './settings.ts';
import { StatusBar } from './StatusBar.tsx';
import { createTail, type TailState } from './tail.ts';
import { useHighlight } from './use-highlight.ts';

interface MessagesTabProps {
  cluster: string;
  topic: string;
  /** Opens at this record. */
  startAt?: { partition: number; offset: string };
}

/** So that a look at another tab or topic does not cost a search. Never on disk: the text may be personal. */
const lastSettings = new Map<string, Settings>();

type Change = (changes: Partial<Settings>) => void;

function NoRows({ state, settings, change }: { state: TailState; settings: Settings; change: Change }) {
  const { problem, status, activity } = state;
  const again = <Button onClick={() => change({})}>Try again</Button>;
  if (problem?.code === 'recording') {
    return (
      <EmptyState icon={Clapperboard} title="A recording holds no messages">
        {problem.message} {problem.remedy}
      </EmptyState>
    );
  }
  if (problem) return <ProblemState problem={problem} action={problem.code !== 'bad-input' && again} />;
  if (activity === 'stopped')
    return <EmptyState icon={CircleStop} title="Stopped with nothing to show yet" action={again} />;
  if (status?.phase === 'live' || activity === 'paused') {
    return (
      <EmptyState icon={Radio} title={activity === 'paused' ? 'Paused' : 'Waiting for records'}>
        {settings.contains ? 'New records that match' : 'New records'} appear here while the tail runs.
      </EmptyState>
    );
  }
  if (status?.phase !== 'done') return <Loading>{settings.contains ? 'Searching…' : 'Reading…'}</Loading>;
  if (settings.contains && status.scannedRecords > 0) {
    return (
      <EmptyState icon={SearchX} title="No match">
        {plural(status.scannedRecords, 'record')} searched. The search looks in values, and is case-sensitive.
      </EmptyState>
    );
  }
  const partial = settings.partitions.length > 0 || status.unavailable.length > 0;
  const [only, ...others] = settings.partitions;
  const some =
    only !== undefined && others.length === 0
      ? `Partition ${only} holds`
      : 'The partitions that were read hold';
  const since =
    settings.mode === 'time'
      ? ' since then'
      : settings.mode === 'offset' && settings.offset.trim() && ` from offset ${settings.offset} on`;
  const what = settings.aborted ? 'no records' : 'no committed records';
  return (
    <EmptyState
      icon={Inbox}
      title="No records"
      action={
        <Button icon={Radio} onClick={() => change({ mode: 'live' })}>
          Wait for new ones
        </Button>
      }
    >
      {partial ? some : 'This topic holds'} {what}
      {since}.
    </EmptyState>
  );
}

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
    if (settings !== opening) lastSettings.set(topicKey, settings);
  }, [topicKey, settings, opening]);
  /** Undefined until the user opens or closes a record. */
  const [picked, setPicked] = useState<Message | null>();
  const [side, setSide] = useState<Side>('value');
  const [partitionCount, setPartitionCount] = useState(0);
  /** Counts the times that the table went back to its top. */
  const [resets, setResets] = useState(0);

  const tail = useMemo(
    () => createTail(api, () => toQuery(cluster, topic, settings)),
    [cluster, topic, settings],
  );
  const state = useStore(tail.store);
  useEffect(() => {
    tail.start();
    return tail.stop;
  }, [tail]);

  const frame = useRef<HTMLDivElement>(null);
  useHighlight(frame, settings.contains);

  const { rows, status, problem } = state;
  if (status && status.partitionCount !== partitionCount) setPartitionCount(status.partitionCount);
  const linked =
    settings === opening && startAt ? rows.find(({ offset }) => offset === startAt.offset) : undefined;
  const linkIsDead = settings === opening && startAt && !linked && state.dropped === 0 && rows.length > 0;
  // The row in the table knows if its transaction has ended since it was picked.
  const selected =
    picked === undefined ? (linked ?? null) : (rows.find((row) => sameRecord(row, picked)) ?? picked);

  const change = useCallback<Change>((changes) => {
    setSettings((before) => ({ ...before, ...changes }));
    setPicked(null);
    setResets((count) => count + 1);
  }, []);
  const live = settings.mode === 'live';

  // A live table moves under the reader's eyes, so looking closer holds it still.
  function select(message: Message): void {
    if (live) tail.pause();
    setPicked(message);
  }

  function resume(): void {
    setResets((count) => count + 1);
    tail.resume();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.defaultPrevented || !selected) return;
    event.preventDefault();
    setPicked(null);
    event.currentTarget.querySelector<HTMLElement>('[role=grid]')?.focus();
  }

  return (
    <div ref={frame} className="messages" onKeyDown={onKeyDown}>
      <MessagesToolbar
        settings={settings}
        partitionCount={partitionCount}
        activity={state.activity}
        onChange={change}
        onPause={tail.pause}
        onResume={resume}
        onStop={tail.stop}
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
            onSelect={select}
            onLeaveTop={() => live && tail.pause()}
            onNearEnd={() => state.activity === 'waiting' && tail.resume()}
          />
        )}
        {selected && (
          <MessageDetail
            key={`${selected.partition}/${selected.offset}`}
            cluster={cluster}
            topic={topic}
            row={selected}
            side={side}
            onSide={setSide}
            onClose={() => setPicked(null)}
          />
        )}
      </div>
      {status && (
        <StatusBar
          cluster={cluster}
          topic={topic}
          settings={settings}
          state={state}
          onMore={tail.resume}
          onJump={() => change({})}
        />
      )}
    </div>
  );
}

/** Another topic or record starts afresh. */
export const MessagesTab = (props: MessagesTabProps) => <Messages key={JSON.stringify(props)} {...props} />;
