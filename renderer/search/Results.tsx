import { CircleStop, SearchX } from 'lucide-react';
import { useMemo, useRef, useState } from 'react';
import { useStore } from 'zustand';
import type { TopicMessage } from '../../shared/contract/messages.ts';
import { formatCount, plural } from '../../shared/format.ts';
import { ExportButton } from '../act/ExportButton.tsx';
import { both } from '../messages/fields.ts';
import { MessageDetail } from '../messages/MessageDetail.tsx';
import { useHighlight } from '../messages/use-highlight.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { useEscape } from '../ui/focus.ts';
import { Segmented } from '../ui/inputs.tsx';
import { Toolbar } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { Notice, ProblemNotice } from '../ui/Notice.tsx';
import type { SearchForm } from './form.ts';
import { MAX_MATCHES, type Search, type SearchState } from './run.ts';
import { Steps } from './Steps.tsx';
import { Timeline } from './Timeline.tsx';
import { TopicStates } from './TopicStates.tsx';

type Rerun = (changes: Partial<SearchForm>) => void;

function NoMatches({ form, state, onRerun }: { form: SearchForm; state: SearchState; onRerun: Rerun }) {
  const { activity, status, topics } = state;
  if (activity === 'running') return <Loading>Searching…</Loading>;
  if (activity === 'stopped') return <EmptyState icon={CircleStop} title="Stopped with no match so far" />;
  const read = topics.filter(({ state }) => state === 'done' || state === 'partial').length;
  return (
    <EmptyState
      icon={SearchX}
      title={read < topics.length ? 'No match in what could be read' : 'No match'}
      action={
        form.since.trim() && (
          <Button onClick={() => onRerun({ since: '' })}>Go back to the start of each topic</Button>
        )
      }
    >
      {plural(status?.scannedRecords ?? 0, 'record')} searched, in {plural(read, 'topic')}.
      {form.text && ' The search is case-sensitive.'}
    </EmptyState>
  );
}

export function Results({ search: { form, store }, onRerun }: { search: Search; onRerun: Rerun }) {
  const state = useStore(store);
  const { query, rows, topics, status, activity, problem } = state;
  const { cluster, reveal } = form;
  const [view, setView] = useState<'timeline' | 'topics'>('timeline');
  const [selected, setSelected] = useState<TopicMessage | null>(null);
  const source = useMemo(
    () => selected && { cluster, topic: selected.topic, reveal },
    [cluster, selected, reveal],
  );
  const frame = useRef<HTMLDivElement>(null);
  useHighlight(frame, form.text, 'anywhere');
  function close(): void {
    setSelected(null);
    frame.current?.querySelector<HTMLElement>('[role=grid]')?.focus();
  }
  useEscape(selected && view === 'timeline' ? close : undefined);

  const running = activity === 'running';
  const unread = topics.filter(({ state }) => state === 'failed' || state === 'partial');
  const over = unread.length + topics.filter(({ state }) => state === 'done').length;

  function body() {
    if (view === 'topics') return <TopicStates cluster={cluster} topics={topics} running={running} />;
    if (rows.length === 0)
      return problem ? (
        <ProblemState problem={problem} />
      ) : (
        <NoMatches form={form} state={state} onRerun={onRerun} />
      );
    return (
      <div className="search-steps">
        <Timeline rows={rows} selected={selected} onSelect={setSelected} />
        <Steps rows={rows} selected={selected} onSelect={setSelected} />
      </div>
    );
  }

  return (
    <div ref={frame} className="messages">
      {query && status && (
        <Toolbar>
          <Segmented
            label="Show"
            value={view}
            onChange={setView}
            options={[
              { value: 'timeline', label: 'Timeline' },
              {
                value: 'topics',
                label: `Topics ${running ? `${formatCount(over)} of ` : ''}${formatCount(topics.length)}`,
              },
            ]}
          />
          <span className="muted truncate grow">
            {view === 'timeline' &&
              rows.length > 1 &&
              'Most times are set by the producers, whose clocks may disagree.'}
          </span>
          <ExportButton source={{ kind: 'search', query }} disabled={rows.length === 0} />
        </Toolbar>
      )}
      {problem && (rows.length > 0 || view === 'topics') && <ProblemNotice banner problem={problem} />}
      {status?.waiting && activity === 'running' && (
        <ProblemNotice banner tone="warning" problem={status.waiting} />
      )}
      {unread.length > 0 && view === 'timeline' && (
        <Notice
          banner
          tone="warning"
          title={`${formatCount(unread.length)} of ${plural(topics.length, 'topic')} could not be read in full.`}
          action={
            <Button small onClick={() => setView('topics')}>
              See why
            </Button>
          }
        >
          Steps may be missing.
        </Notice>
      )}
      {status?.limited && (
        <Notice banner tone="warning" title={`The search stopped at ${formatCount(MAX_MATCHES)} matches.`}>
          They are not the earliest or the latest. Narrow it, or export them all.
        </Notice>
      )}
      <div className="split">
        {body()}
        {selected && source && view === 'timeline' && (
          <MessageDetail
            source={source}
            row={selected}
            topicLink={
              <Link
                className="link text-link truncate"
                to={{
                  page: 'topic',
                  cluster,
                  name: selected.topic,
                  tab: 'messages',
                  startAt: { partition: selected.partition, offset: selected.offset },
                }}
              >
                {selected.topic}
              </Link>
            }
            onFilter={(condition) => onRerun({ where: both(form.where, condition) })}
            onMasked={() => onRerun({})}
            onClose={close}
          />
        )}
      </div>
    </div>
  );
}
