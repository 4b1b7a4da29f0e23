import { ChevronsUp } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { formatCount, plural } from '../../shared/format.ts';
import { api } from '../api/client.ts';
import { Status } from '../ui/Badge.tsx';
import { Button } from '../ui/Button.tsx';
import { ScanProgress, Unsearched } from './ScanProgress.tsx';
import { isSearch, type Settings } from './settings.ts';
import type { TailState } from './tail.ts';

const POLL_MS = 2000;
/** Less than this is the ordinary step between two updates. */
const NOTABLY_BEHIND = 2000;

interface StatusBarProps {
  cluster: string;
  topic: string;
  settings: Settings;
  state: TailState;
  onMore: () => void;
  onJump: () => void;
  children: ReactNode;
}

/** A reader learns the end only when it fetches, so one that is paused or swamped asks. Null while unknown. */
function useBehind({ cluster, topic, settings: { aborted }, state: { status, activity } }: StatusBarProps) {
  const told = status?.behind ?? null;
  const polling =
    told !== null && (activity === 'paused' || (activity === 'running' && told >= NOTABLY_BEHIND));
  const [polled, setPolled] = useState<number | null>(null);
  const positions = useEffectEvent(() => status?.positions ?? []);
  useEffect(() => {
    if (!polling) return;
    let current = true;
    async function poll(): Promise<void> {
      const reply = await api.call('messages.behind', { cluster, topic, aborted, positions: positions() });
      if (!current) return;
      setPolled(reply.ok ? reply.value : null);
      timer = setTimeout(() => void poll(), POLL_MS);
    }
    let timer = setTimeout(() => void poll(), POLL_MS / 4);
    return () => {
      current = false;
      clearTimeout(timer);
      setPolled(null);
    };
  }, [cluster, topic, aborted, polling]);
  return polled ?? told;
}

function Activity({ state: { activity, status }, lagging }: { state: TailState; lagging: boolean }) {
  const share = `${Math.floor((status?.fraction ?? 0) * 100)}%`;
  if (activity === 'paused') return <Status tone="warning">Paused</Status>;
  if (activity === 'stopped') return <Status tone="warning">Stopped at {share}</Status>;
  if (activity !== 'running') return null;
  if (status?.waiting && status.unavailable.length === 0)
    return <Status tone="warning">Waiting for the broker</Status>;
  if (status?.phase !== 'live') return <Status tone="accent">Reading{status && ` ${share}`}</Status>;
  const reachable = status.unavailable.length < Math.max(1, status.positions.length);
  if (!reachable) return <Status tone="danger">Reconnecting</Status>;
  return lagging ? <Status tone="warning">Catching up</Status> : <Status tone="ok">Live</Status>;
}

export function StatusBar(props: StatusBarProps) {
  const { state, onMore, onJump } = props;
  const { rows, dropped, status, activity } = state;
  const { mode } = props.settings;
  const searching = isSearch(props.settings);
  const reading = activity === 'running' && status?.phase === 'reading';
  const behind = useBehind(props);
  const lagging =
    behind !== null && activity !== 'ended' && behind >= (activity === 'paused' ? 1 : NOTABLY_BEHIND);
  return (
    <footer className="status-bar figure" aria-label="Read status">
      {reading && !searching && <progress aria-label="Progress" value={status.fraction} />}
      <Activity state={state} lagging={lagging} />
      {status && (
        <span>
          {searching ? plural(rows.length, 'match', 'matches') : plural(rows.length, 'record')}
          {rows.length > 0 && `, ${mode === 'live' || mode === 'last' ? 'newest' : 'oldest'} first`}
        </span>
      )}
      {dropped > 0 && <span>{formatCount(dropped)} older dropped from view</span>}
      {status && searching && <ScanProgress progress={status} running={reading} />}
      <span className="grow" />
      {status && searching && <Unsearched {...status} />}
      {lagging && (
        <>
          <span title="Offsets between this view and the end of the topic">{formatCount(behind)} behind</span>
          <Button small icon={ChevronsUp} onClick={onJump}>
            Jump to now
          </Button>
        </>
      )}
      {activity === 'waiting' && (
        <Button small onClick={onMore}>
          Load more
        </Button>
      )}
      {props.children}
    </footer>
  );
}
