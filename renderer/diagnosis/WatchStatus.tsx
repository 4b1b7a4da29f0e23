import { formatCount, plural } from '../../shared/format.ts';
import { sumOf } from '../../shared/lists.ts';
import { act } from '../api/act.ts';
import { useQuery } from '../api/use-query.ts';
import { Switch } from '../ui/inputs.tsx';

/** How much the lists of producers cover, so that an empty one is not taken for good news. */
export function WatchStatus({ cluster }: { cluster: string | undefined }) {
  const all = useQuery('writers.status', { cluster }, { costly: true }).data;
  if (!all?.length) return null;
  const sum = (key: 'topics' | 'surveyed') => sumOf(all, (each) => each[key]);
  const unreadable = all.flatMap((each) => each.unreadable);
  return (
    <footer className="status-bar">
      <span hidden={sum('topics') === 0}>
        Producers surveyed on {formatCount(sum('surveyed'))} of {plural(sum('topics'), 'topic')}
      </span>
      {unreadable.length > 0 && (
        <span
          className="toned"
          data-tone="warning"
          title={unreadable
            .slice(0, 10)
            .map(({ topic, problem }) => `${topic}: ${problem.message}`)
            .join('\n')}
        >
          {formatCount(unreadable.length)} could not be read
        </span>
      )}
      <span className="grow" />
      <Switch
        checked={all.some(({ watching }) => watching)}
        onChange={(watching) =>
          all.forEach((each) => void act('writers.watch', { cluster: each.cluster, watching }))
        }
      >
        Read records in the background
      </Switch>
    </footer>
  );
}
