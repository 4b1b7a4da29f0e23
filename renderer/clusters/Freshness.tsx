import { RefreshCw } from 'lucide-react';
import { sumOf } from '../../shared/lists.ts';
import { shortcutOf } from '../shell/commands.ts';
import { Button, IconButton } from '../ui/Button.tsx';
import { Age } from '../ui/values.tsx';
import './clusters.css';
import { PART_LABELS } from './parts.ts';
import { refresh, stopRefresh } from './refresh.ts';
import { useStatuses } from './store.ts';

/** The age of what a page shows, with the refresh under way. Of several clusters, the oldest counts. */
export function Freshness({ cluster }: { cluster: string | undefined }) {
  const statuses = useStatuses(cluster);
  const [oldest] = statuses.flatMap(({ syncedAt }) => syncedAt ?? []).sort();
  const running = statuses.flatMap(({ progress }) => progress ?? []);
  const sum = (key: 'done' | 'total') => sumOf(running, (each) => each[key]);
  const waitingFor = new Set(running.flatMap((each) => each.waitingFor.map((part) => PART_LABELS[part])));
  return (
    <span className="freshness">
      {running.length > 0 && (
        <span className="freshness-progress" title={`Waiting for: ${[...waitingFor].join(', ')}`}>
          <progress aria-label="Refreshing" value={sum('done')} max={sum('total')} />
          <Button small variant="ghost" onClick={() => stopRefresh(cluster)}>
            Stop
          </Button>
        </span>
      )}
      {oldest && (
        <span>
          Updated <Age time={oldest} />
        </span>
      )}
      <IconButton
        small
        icon={RefreshCw}
        label="Refresh now"
        title={`Refresh now (${shortcutOf('refresh')})`}
        busy={running.length > 0}
        onClick={() => void refresh(cluster)}
      />
    </span>
  );
}
