import { useState } from 'react';
import type { Diagnosis, Points } from '../../shared/contract/diagnosis.ts';
import { formatDuration } from '../../shared/format.ts';
import { formatByteRate } from '../../shared/wording/producer.ts';
import { useQuery } from '../api/use-query.ts';
import { LineChart } from '../charts/LineChart.tsx';
import { Pending } from '../ui/EmptyState.tsx';
import { Segmented } from '../ui/inputs.tsx';
import { Card, Section } from '../ui/layout.tsx';
import { Link } from '../ui/Link.tsx';

const HEIGHT = 190;
/** Old history is thinned to this. */
const HISTORY_STEP_MS = 15 * 60_000;
const VIEWS = [
  { value: 'recent', label: 'Recent batches' },
  { value: 'history', label: 'History' },
  { value: 'prometheus', label: 'Prometheus' },
] as const;

function Chart({
  label,
  points,
  ...props
}: { points: Points } & Omit<Parameters<typeof LineChart>[0], 'lines'>) {
  if (points.length === 0) return <p className="muted">{label}: nothing is known for this time.</p>;
  const line = { label, points: points.map(([timeMs, value]) => ({ timeMs, value })) };
  return <LineChart label={label} lines={[line]} height={HEIGHT} format={formatByteRate} {...props} />;
}

function Measured({ writer: { cluster, topic, producerId } }: Diagnosis) {
  const { data, problem } = useQuery('producers.metrics', { cluster, topic, producerId });
  if (!data) return <Pending problem={problem} />;
  return (
    <>
      <Chart label="Bytes a second" points={data.bytesPerSecond} />
      <Chart label="Throttle time" points={data.throttleMs} format={formatDuration} />
    </>
  );
}

export function RateCharts({ diagnosis }: { diagnosis: Diagnosis }) {
  const { writer, quota, brokers, recent, history, metrics } = diagnosis;
  const [view, setView] = useState<(typeof VIEWS)[number]['value']>('recent');
  const allowed = quota?.value == null || quota.unless.length > 0 ? null : quota.value * brokers;
  // A quota far above the rate would flatten the line.
  const limit =
    allowed && allowed <= 4 * Math.max(...recent.map(([, rate]) => rate))
      ? {
          value: allowed,
          label: `Quota, ${formatByteRate(allowed)}${brokers > 1 ? ` over ${brokers} brokers` : ''}`,
        }
      : undefined;
  return (
    <Section
      title="Rate"
      aside={
        <Segmented
          label="Rate from"
          value={view}
          onChange={setView}
          options={metrics ? VIEWS : VIEWS.slice(0, 2)}
        />
      }
    >
      <Card>
        <div className="card-body stack">
          {view === 'recent' && <Chart label="Bytes a second" points={recent} limit={limit} />}
          {view === 'history' && (
            <Chart label="Bytes a second" points={history} limit={limit} stepMs={HISTORY_STEP_MS} />
          )}
          {view === 'prometheus' && <Measured {...diagnosis} />}
          {!metrics && (
            <p className="muted">
              Estimated from the batches on the topic. For throttle times as the brokers measure them,{' '}
              <Link
                to={{ page: 'sources', cluster: writer.cluster, tab: 'endpoints' }}
                className="link text-link"
              >
                add a Prometheus
              </Link>
              .
            </p>
          )}
        </div>
      </Card>
    </Section>
  );
}
