import { z } from 'zod';
import type { Diagnosis, Points } from '../../../shared/contract/diagnosis.ts';
import { plural } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { getJson } from '../endpoints/request.ts';
import { listEndpoints, type SavedEndpoint } from '../endpoints/saved.ts';
import type { Client } from './quota.ts';

type Labels = Record<string, string>;
interface Sample extends Client {
  labels: Labels;
  value: number;
}

/** The names that the usual jmx_exporter rules give a broker's quota beans. */
const SERIES = '{__name__=~"kafka_server_(quota|[pP]roduce)_(byte_rate|throttle_time)"}';
const FRESH_MS = 180_000;
const RANGE_SECONDS = 3600;
const MAX_SERIES = 40;

/** The last second of the year 9999. */
const MAX_SECONDS = 253_402_300_799;

export const Point = z.tuple([z.number().min(0).max(MAX_SECONDS), z.string()]);
export const answerOf = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object({
    data: z.object({ result: z.array(z.object({ metric: z.record(z.string(), z.string()), ...shape })) }),
  });

const isThrottle = (labels: Labels) => labels.__name__?.endsWith('throttle_time') ?? false;
const unquoted = (text: string | undefined) =>
  text?.replace(/^"(.*)"$/s, '$1').replace(/\\(.)/g, '$1') || null;

/** Null for the beans of fetches and requests. The stock rule lets `resource` swallow the user. */
export function clientOf(labels: Labels): Client | null {
  const [, resource, swallowed] =
    /^(\w+)(?:, user=(.*))?$/s.exec(labels.resource ?? labels.type ?? 'Produce') ?? [];
  if (resource?.toLowerCase() !== 'produce') return null;
  const encoded = unquoted(labels.user ?? swallowed);
  const user = encoded && new URLSearchParams(`u=${encoded}`).get('u');
  const clientId = unquoted(labels.clientId ?? labels.client_id ?? labels.clientid);
  return user || clientId ? { user, clientId } : null;
}

export async function readMetrics(
  context: Context,
  connection: Connection,
  endpoint: SavedEndpoint,
  signal: AbortSignal,
): Promise<string> {
  const { store } = context;
  const { data } = await getJson(
    context,
    endpoint,
    `/api/v1/query?query=${encodeURIComponent(SERIES)}`,
    answerOf({ value: Point }),
    signal,
  );
  const all = data.result.flatMap(({ metric: labels, value: [, text] }) => {
    const client = clientOf(labels);
    return client && Number.isFinite(Number(text)) ? { ...client, labels, value: Number(text) } : [];
  });
  // One Prometheus may scrape several clusters. Where its instances are named like the brokers, the rest is theirs.
  const hosts = new Set(
    store
      .all<{ host: string }>('SELECT host FROM cache_brokers WHERE connection = @key', {
        key: connection.key,
      })
      .map(({ host }) => host),
  );
  const own = all.filter(({ labels }) => hosts.has(labels.instance?.replace(/:\d+$/, '') ?? ''));
  const samples = own.length > 0 ? own : all;
  store.run(
    'INSERT OR REPLACE INTO cache_client_metrics SELECT id, @samples FROM endpoints WHERE id = @key',
    { key: endpoint.key, samples: JSON.stringify(samples) },
  );
  const clients = new Set(samples.map(({ user, clientId }) => `${user} ${clientId}`)).size;
  return clients > 0
    ? `Rates of ${plural(clients, 'client')}`
    : 'No client rates: the brokers have no quota, or do not export them';
}

/** A bean is tagged at the level of the quota, so it may give the user alone, or the client id alone. */
function samplesFor(samples: Sample[], client: Client): Sample[] {
  const fitting = samples.filter(
    ({ user, clientId }) =>
      (user === null || user === client.user) && (clientId === null || clientId === client.clientId),
  );
  const exactness = ({ user, clientId }: Sample) => (user ? 2 : 0) + (clientId ? 1 : 0);
  const best = Math.max(...fitting.map(exactness));
  return fitting.filter((each) => exactness(each) === best);
}

function savedSamples(context: Context, connection: Connection) {
  const [endpoint] = listEndpoints(context, connection, 'prometheus');
  const row =
    endpoint &&
    context.store.get<{ samples: string }>('SELECT samples FROM cache_client_metrics WHERE endpoint = @key', {
      key: endpoint.key,
    });
  return { endpoint, samples: JSON.parse(row?.samples ?? '[]') as Sample[] };
}

/** Reads once, and then gives any client's latest figures. */
export function metricsOf(
  context: Context,
  connection: Connection,
): (client: Client) => Diagnosis['metrics'] {
  const { endpoint, samples } = savedSamples(context, connection);
  if (!endpoint) return () => null;
  if (Date.parse(context.now()) - Date.parse(endpoint.answeredAt ?? '1970') > FRESH_MS) {
    const stale =
      endpoint.problem ??
      problem('stale', `${endpoint.name} has not been asked lately.`, 'Sync the cluster.');
    return () => ({ bytesPerSecond: null, throttleMs: null, problem: stale });
  }
  return (client) => {
    const own = samplesFor(samples, client);
    const [rates = [], throttles = []] = [false, true].map((wanted) =>
      own.flatMap(({ labels, value }) => (isThrottle(labels) === wanted ? value : [])),
    );
    return {
      bytesPerSecond: rates.length > 0 ? sumOf(rates) : null,
      throttleMs: throttles.length > 0 ? Math.max(...throttles) : null,
      problem: null,
    };
  };
}

export async function metricHistory(context: Context, connection: Connection, client: Client) {
  const { endpoint, samples } = savedSamples(context, connection);
  const own = samplesFor(samples, client).slice(0, MAX_SERIES);
  const end = Math.floor(Date.parse(context.now()) / 1000);
  async function range(fold: 'sum' | 'max', chosen: Sample[]): Promise<Points> {
    if (!endpoint || chosen.length === 0) return [];
    // A JSON string is a PromQL string, so a label's value stays text.
    const selectors = chosen.map(
      ({ labels }) =>
        `{${Object.entries(labels)
          .filter(([name]) => /^\w+$/.test(name))
          .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
          .join(',')}}`,
    );
    const query = new URLSearchParams({
      query: `${fold}(${selectors.join(' or ')})`,
      start: String(end - RANGE_SECONDS),
      end: String(end),
      step: '30',
    });
    const { data } = await getJson(
      context,
      endpoint,
      `/api/v1/query_range?${query.toString()}`,
      answerOf({ values: z.array(Point) }),
      context.closing,
    );
    return (data.result[0]?.values ?? [])
      .filter(([, text]) => Number.isFinite(Number(text)))
      .map(([seconds, text]) => [seconds * 1000, Number(text)]);
  }
  const [bytesPerSecond, throttleMs] = await Promise.all([
    range(
      'sum',
      own.filter(({ labels }) => !isThrottle(labels)),
    ),
    range(
      'max',
      own.filter(({ labels }) => isThrottle(labels)),
    ),
  ]);
  return { bytesPerSecond, throttleMs };
}
