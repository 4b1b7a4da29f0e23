import { AggregatorRegistry, collectDefaultMetrics, Gauge, type Registry } from 'prom-client';
import { z } from 'zod';
import { version } from '../../../package.json';
import type { Cluster } from '../../../shared/contract/clusters.ts';
import type { LagByOwner } from '../../../shared/contract/lag.ts';
import type { Measure } from '../../../shared/service/meters.ts';
import { ErrorBody } from '../errors.ts';
import type { App, Served } from '../routes/routes.ts';
import { lagGauges } from './lag.ts';
import { PREFIX } from './meters.ts';
import type { Readiness } from './readiness.ts';
import { scopeOf, type Scope } from './scrapers.ts';
import { tenantsOf } from './tenants.ts';

/** However many scrape, the groups are added up no more often. */
const REUSE_LAG_MS = 2000;
const DESTINATION_COUNTERS = ['delivered', 'failures', 'dead_letters'] as const;

interface Sources {
  registry: Registry;
  measure: Measure;
  readiness: Readiness;
}

async function render(registry: Registry, scope: Scope): Promise<string> {
  if (scope === 'all') return registry.metrics();
  const own = (await registry.getMetricsAsJSON()).flatMap((metric) => {
    const values = metric.values.filter(
      ({ labels }) =>
        scope.workspaces.includes(labels.workspace as string) && (scope.withGroups || !('owner' in labels)),
    );
    return values.length > 0 ? { ...metric, values } : [];
  });
  return AggregatorRegistry.aggregate([own]).metrics();
}

export function metricsRoute(app: App, served: Served, { registry, measure, readiness }: Sources): void {
  const { metrics, destinations } = served.config;
  const gauge = (name: string, help: string, ...labelNames: string[]) =>
    new Gauge({ name: PREFIX + name, help, labelNames, registers: [registry] });
  gauge('build_info', 'Always 1', 'version').set({ version }, 1);
  const ready = gauge('ready', 'Whether /readyz answers 200');
  const workspaceReady = gauge(
    'workspace_ready',
    'Whether the cache is current and Kafka answers',
    'workspace',
  );
  const setLag = lagGauges(registry, metrics.maxOwners);
  app.addHook('onListen', async () => {
    collectDefaultMetrics({ register: registry });
    // These are gauges with a counter's name, and repeat others.
    for (const what of ['handles', 'requests', 'resources'])
      registry.removeSingleMetric(`nodejs_active_${what}_total`);
  });
  let lagReadAtMs = -Infinity;

  async function readLag(clusters: Cluster[]): Promise<void> {
    const lags = new Map<string, LagByOwner>();
    for (const { name: cluster } of clusters.filter(({ recording }) => !recording)) {
      const reply = await served.engine.call('groups.lagByOwner', { cluster, worst: metrics.maxGroups });
      if (reply.ok) lags.set(cluster, reply.value);
    }
    setLag(lags);
    lagReadAtMs = performance.now();
  }

  async function collect(clusters: Cluster[]): Promise<void> {
    if (performance.now() - lagReadAtMs > REUSE_LAG_MS) await readLag(clusters);
    ready.set(Number(readiness.state === 'ready'));
    workspaceReady.reset();
    for (const [workspace, { state }] of readiness.workspaces)
      workspaceReady.set({ workspace }, Number(state === 'ready'));
    // Prometheus sees no increase in a counter's first appearance, and so would miss the first dead letter.
    for (const { name: destination, cluster: workspace = clusters[0]?.name ?? '' } of destinations)
      for (const counter of DESTINATION_COUNTERS)
        measure(`destination_${counter}_total`, { workspace, destination }, 0);
  }

  app.get(
    '/metrics',
    {
      config: { role: 'none' },
      schema: {
        summary: 'Metrics for Prometheus',
        description:
          "The config's `metrics.secret` reads all series, and a token those of its workspace. With one workspace, on loopback and with no secret set, it takes neither.",
        tags: ['Service'],
        response: {
          200: { description: "Prometheus's text format", content: { 'text/plain': { schema: z.string() } } },
          401: ErrorBody,
        },
      },
    },
    async (request, reply) => {
      const clusters = await served.call('clusters.list', {});
      const scope = await scopeOf(request, served, tenantsOf(clusters));
      await collect(clusters);
      return reply.type(registry.contentType).send(await render(registry, scope));
    },
  );
}
