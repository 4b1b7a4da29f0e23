import { useState } from 'react';
import type { Group } from '../../shared/contract/catalog.ts';
import type { LagHistory as History, LagPoint } from '../../shared/contract/lag.ts';
import { formatAgeMs } from '../../shared/wording/lag.ts';
import { HOUR_MS } from '../../shared/time.ts';
import { useQuery } from '../api/use-query.ts';
import { LineChart } from '../charts/LineChart.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';
import { ProblemNotice } from '../ui/Notice.tsx';

const HEIGHT = 160;
const SPANS = Object.entries({ '15 min': 0.25, '1 h': 1, '6 h': 6, '24 h': 24, '7 d': 168, '30 d': 720 }).map(
  ([label, hours]) => ({ label, value: String(hours * HOUR_MS) }),
);
const TIME_UNITS = [
  { size: 24 * HOUR_MS, label: 'd' },
  { size: HOUR_MS, label: 'h' },
  { size: 60_000, label: 'min' },
  { size: 1000, label: 's' },
];

const spanOf = ({ from, until }: { from: string; until: string }) => ({
  fromMs: Date.parse(from),
  toMs: Date.parse(until),
});

/** One line for each source. A line breaks at a gap, and wherever the other source speaks. */
function linesOf(
  { from, points, gaps }: History,
  label: string,
  valueOf: (point: LagPoint) => number | null,
) {
  const gapEnds = new Set(gaps.map(({ until }) => until));
  const line = (source: LagPoint['source']) =>
    points.flatMap((point, at) => {
      const value = valueOf(point);
      if (point.source !== source || value === null) return [];
      const before = points[at - 1];
      const breaks = gapEnds.has(point.time) || before?.source !== source || valueOf(before) === null;
      const times = new Set([point.time < from ? from : point.time, point.until]);
      return [...times].map((time, index) => ({
        timeMs: Date.parse(time),
        value,
        breaks: breaks && index === 0,
      }));
    });
  return [
    { label, points: line('local') },
    { label: 'From Prometheus', points: line('prometheus'), dashed: true },
  ].filter((each) => !each.dashed || each.points.length > 0);
}

function Charts({ history }: { history: History }) {
  const local = history.points.filter(({ source }) => source === 'local');
  const units = new Set(local.map(({ lagUnit }) => lagUnit));
  const unit = units.size > 1 ? 'Records or offsets' : units.has('offsets') ? 'Offsets' : 'Records';
  const label = local.some(({ partial }) => partial) ? `${unit}, at least` : unit;
  const longestMs = Math.max(...history.points.map(({ lagMs }) => lagMs ?? 0));
  const shared = {
    height: HEIGHT,
    stepMs: Infinity,
    range: spanOf(history),
    gaps: history.gaps.map(spanOf),
    absent: '–',
  };
  return (
    <div className="lag-charts">
      <LineChart label="Lag over time" lines={linesOf(history, label, ({ lag }) => lag)} {...shared} />
      {history.points.some(({ lagMs }) => lagMs !== null) && (
        <LineChart
          label="Time lag over time"
          lines={linesOf(history, 'Time lag', ({ lagMs }) => lagMs)}
          format={formatAgeMs}
          unit={TIME_UNITS.find(({ size }) => longestMs >= 3 * size) ?? TIME_UNITS.at(-1)}
          {...shared}
        />
      )}
    </div>
  );
}

function Sources({ history: { points, gaps, prometheus }, cluster }: { history: History; cluster: string }) {
  if (prometheus?.problem) return <ProblemNotice tone="warning" problem={prometheus.problem} />;
  const isFilled = points.some(({ source }) => source === 'prometheus');
  if (!isFilled && gaps.length === 0) return null;
  return (
    <p className="muted">
      {isFilled && `Dashed: ${prometheus?.metric} from ${prometheus?.endpoint}, in offsets. `}
      {gaps.length > 0 && 'Shaded: this laptop did not see the lag then. '}
      {prometheus?.metric === null && `${prometheus.endpoint} has none of this group either.`}
      {!prometheus && (
        <Link to={{ page: 'sources', cluster, tab: 'endpoints' }} className="link text-link">
          Fill gaps from Prometheus
        </Link>
      )}
    </p>
  );
}

export function LagHistory({ group: { cluster, name } }: { group: Group }) {
  const [span, setSpan] = useState(String(HOUR_MS));
  const input = { cluster, name, spanMs: Number(span) };
  // What the laptop has is drawn at once, however slow Prometheus is.
  const local = useQuery('groups.history', { ...input, fill: false }, { keepPrevious: true });
  const filled = useQuery('groups.history', input).data;
  const history = filled ?? local.data;
  return (
    <Section
      title="Lag over time"
      aside={<Segmented label="Time shown" value={span} onChange={setSpan} options={SPANS} />}
    >
      <Card>
        {history ? (
          <div className="card-body stack">
            {history.points.length > 0 ? (
              <Charts history={history} />
            ) : (
              <p className="soft">No lag is known for this time.</p>
            )}
            {filled && <Sources history={filled} cluster={cluster} />}
          </div>
        ) : (
          <Pending problem={local.problem} />
        )}
      </Card>
    </Section>
  );
}
