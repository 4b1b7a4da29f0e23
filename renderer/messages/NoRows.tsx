import { CircleStop, Clapperboard, Inbox, Radio, SearchX } from 'lucide-react';
import { plural } from '../../shared/format.ts';
import { Button } from '../ui/Button.tsx';
import { EmptyState, Loading, ProblemState } from '../ui/EmptyState.tsx';
import { isSearch, type Change, type Settings } from './settings.ts';
import type { TailState } from './tail.ts';

function NoMatch({ settings, scanned, change }: { settings: Settings; scanned: number; change: Change }) {
  const { contains, where, anywhere, mode, partitions } = settings;
  const wholeTopic = (mode === 'all' || mode === 'last') && partitions.length === 0;
  const actions = (
    <span className="row">
      {!wholeTopic && (
        <Button onClick={() => change({ mode: 'all', partitions: [] })}>Read the whole topic</Button>
      )}
      {contains && !anywhere && (
        <Button onClick={() => change({ anywhere: true })}>Look in keys and headers too</Button>
      )}
      <Button onClick={() => change({ contains: '', where: '' })}>Clear the search</Button>
    </span>
  );
  return (
    <EmptyState icon={SearchX} title="No match" action={actions}>
      {plural(scanned, 'record')} searched.
      {contains && ` The search ${anywhere ? '' : 'looks in values, and '}is case-sensitive.`}
      {where.trim() &&
        ' A field that a record lacks matches nothing, and names of fields are case-sensitive.'}
    </EmptyState>
  );
}

export function NoRows({
  state,
  settings,
  change,
}: {
  state: TailState;
  settings: Settings;
  change: Change;
}) {
  const { problem, status, activity } = state;
  const again = <Button onClick={() => change({})}>Try again</Button>;
  if (problem?.code === 'recording') {
    return (
      <EmptyState icon={Clapperboard} title="A recording holds no messages">
        {problem.message} {problem.remedy}
      </EmptyState>
    );
  }
  const isMistake = problem?.code === 'bad-input' || problem?.code === 'bad-sql';
  if (problem) return <ProblemState problem={problem} action={!isMistake && again} />;
  if (activity === 'stopped')
    return <EmptyState icon={CircleStop} title="Stopped with nothing to show yet" action={again} />;
  if (status?.phase === 'live' || activity === 'paused') {
    return (
      <EmptyState icon={Radio} title={activity === 'paused' ? 'Paused' : 'Waiting for records'}>
        {isSearch(settings) ? 'New records that match' : 'New records'} appear here while the tail runs.
      </EmptyState>
    );
  }
  if (status?.phase !== 'done') return <Loading>{isSearch(settings) ? 'Searching…' : 'Reading…'}</Loading>;
  if (isSearch(settings) && status.scannedRecords > 0)
    return <NoMatch settings={settings} scanned={status.scannedRecords} change={change} />;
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
