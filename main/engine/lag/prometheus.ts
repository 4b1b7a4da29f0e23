// A group's past lag, as the usual exporters gave it to Prometheus.
import { z } from 'zod';
import type { LagPoint } from '../../../shared/contract/lag.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { answerOf, Point } from '../diagnosis/prometheus.ts';
import { getJson } from '../endpoints/request.ts';
import type { SavedEndpoint } from '../endpoints/saved.ts';

export interface Range {
  fromMs: number;
  untilMs: number;
  stepMs: number;
}

interface Series {
  labels: Record<string, string>;
  values: Map<number, number>;
}

/** Those of kafka_exporter, kafka-lag-exporter and KMinion. */
const EXPORTERS = [
  { metric: 'kafka_consumergroup_lag', label: 'consumergroup' },
  {
    metric: 'kafka_consumergroup_group_lag',
    label: 'group',
    seconds: 'kafka_consumergroup_group_lag_seconds',
  },
  { metric: 'kminion_kafka_consumer_group_topic_lag', label: 'group_id' },
];
/** What tells clusters and copies of an exporter apart. */
const CLUSTER_LABELS = ['cluster_name', 'cluster', 'kafka_cluster', 'namespace', 'job'];
const SOURCE = [...CLUSTER_LABELS, 'instance'].join();

/** Copies of an exporter read one cluster at different moments, so they differ a little. */
function disagree(a: Series, b: Series): boolean {
  const pairs = [...a.values].filter(([timeMs]) => b.values.has(timeMs));
  const apart = pairs.filter(([timeMs, value]) => {
    const other = b.values.get(timeMs) ?? 0;
    return Math.abs(value - other) > Math.max(100, value / 2, other / 2);
  });
  return apart.length > pairs.length / 2;
}

/** One Prometheus may scrape several clusters that have a group of the same name. */
function ownSeries(all: Series[], { name, clusterId }: Connection, group: string): Map<number, number> {
  const named = all.filter(({ labels }) =>
    CLUSTER_LABELS.some((key) => labels[key] === name || labels[key] === clusterId),
  );
  const own = named.length > 0 ? named : all;
  if (own.some((a) => own.some((b) => disagree(a, b)))) {
    fail(
      'prometheus-ambiguous',
      `Prometheus has different lags for ${group}, from what seem to be several clusters.`,
      `Give this cluster's series the label cluster="${name}", or name the connection after their cluster label.`,
    );
  }
  return new Map(own.flatMap(({ values }) => [...values]));
}

/** The metric is null if no known exporter has the group. */
export async function askPrometheus(
  context: Context,
  { connection, endpoint, group }: { connection: Connection; endpoint: SavedEndpoint; group: string },
  { fromMs, untilMs, stepMs }: Range,
): Promise<{ metric: string | null; points: LagPoint[] }> {
  async function range(query: string): Promise<Map<number, number>> {
    const [start, end, step] = [fromMs, untilMs, stepMs].map((ms) => String(ms / 1000)) as [
      string,
      string,
      string,
    ];
    const { data } = await getJson(
      context,
      endpoint,
      `/api/v1/query_range?${new URLSearchParams({ query, start, end, step }).toString()}`,
      answerOf({ values: z.array(Point) }),
      context.closing,
    );
    const all = data.result.map(({ metric: labels, values }) => {
      const numbers = values.map(([seconds, text]) => [Math.round(seconds * 1000), Number(text)] as const);
      return { labels, values: new Map(numbers.filter(([, value]) => Number.isFinite(value))) };
    });
    return ownSeries(all, connection, group);
  }
  for (const { metric, label, seconds } of EXPORTERS) {
    // A JSON string is a PromQL string, so the name stays text. Exporters give -1 or NaN for no commit.
    const ofGroup = `{${label}=${JSON.stringify(group)}} >= 0`;
    // After a rebalance, a partition may briefly have a series for each of two members.
    const lags = await range(
      `sum by (${SOURCE}) (max by (${SOURCE},topic,topic_name,partition) (${metric}${ofGroup}))`,
    );
    if (lags.size === 0) continue;
    const ages = seconds
      ? await range(`max by (${SOURCE}) (${seconds}${ofGroup})`)
      : new Map<number, number>();
    const points = [...lags].map(([timeMs, lag]): LagPoint => {
      const [time, age] = [new Date(timeMs).toISOString(), ages.get(timeMs)];
      const lagMs = age === undefined ? null : Math.round(age * 1000);
      return { time, until: time, lag, lagUnit: 'offsets', lagMs, partial: false, source: 'prometheus' };
    });
    return { metric, points };
  }
  return { metric: null, points: [] };
}
