import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { kafkaId, namedId } from '../../../shared/ids.ts';
import { closenessIn } from '../../../shared/metadata/personal.ts';
import { workspacesOf } from '../apps/rows.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { destinationAttention } from '../destinations/attention.ts';
import { worstFirst } from '../diagnosis/findings.ts';
import { serviceAttention } from '../duties/attention.ts';
import { incidentAttention } from '../inbound/incidents/list.ts';
import { loadView, ownIds } from '../personal/view.ts';
import { qualityAttention } from '../quality/attention.ts';
import { leakAttention } from '../sensitivity/summary.ts';
import { inSlices, mapSliced } from '../timing/slices.ts';
import { access, brokers, groups, incidents, topics } from './operations.ts';
import { policies, reviews, stores } from './stewardship.ts';
import { degradedApps, denials, producers } from './traffic.ts';

function idOf({ about }: Attention, clusterId: string): string | null {
  if (about.kind === 'producer') return kafkaId(clusterId, 'topic', about.topic);
  if (about.kind === 'quality') return kafkaId(clusterId, 'topic', about.name);
  if (about.kind === 'topic' || about.kind === 'group') return kafkaId(clusterId, about.kind, about.name);
  return about.kind === 'app' ? namedId('app', about.name) : null;
}

function minesOf({ store }: Context, connections: Connection[]): (item: Attention) => boolean {
  const [closeness, ids] = [closenessIn(loadView(store)), ownIds(store)];
  const clusterIds = new Map(connections.map(({ name, clusterId }) => [name, clusterId]));
  return (item) => closeness(item) !== null || ids.has(idOf(item, clusterIds.get(item.cluster) ?? '') ?? '');
}

/** From SQLite alone, the worst first. */
export async function listAttention(context: Context, cluster: string | undefined): Promise<Attention[]> {
  const connections = context.connections.select(cluster);
  const audits = await Promise.all(connections.map((each) => access(context, each)));
  const sources = [
    ...connections.flatMap((each, at) =>
      [
        brokers,
        producers,
        topics,
        groups,
        denials,
        () => audits[at] ?? [],
        stores,
        policies,
        reviews,
        leakAttention,
        qualityAttention,
      ].map((list) => () => list(context, each)),
    ),
    ...workspacesOf(context, cluster).map((via) => () => degradedApps(context, via)),
    ...workspacesOf(context, cluster).map((via) => () => destinationAttention(context, via)),
    ...workspacesOf(context, cluster).map((via) => () => serviceAttention(context, via)),
    () => incidentAttention(context, connections),
  ];
  const found = (
    await inSlices(
      mapSliced(sources, (read) => read()),
      context.closing,
    )
  ).flat();
  // An alert's entry takes the place of a finding about the same thing, unless that is as grave.
  const placeOf = (item: Attention) => JSON.stringify([item.cluster, item.about]);
  const grave = new Set(found.filter(({ severity }) => severity === 'critical').map(placeOf));
  const alerts = connections
    .flatMap((each) => incidents(context, each))
    .filter((item) => !grave.has(placeOf(item)));
  const alerted = new Set(alerts.map(placeOf));
  const isMine = minesOf(context, connections);
  return [...alerts, ...found.filter((item) => !alerted.has(placeOf(item)))]
    .map((item) => (isMine(item) ? { ...item, mine: true } : item))
    .sort(worstFirst);
}
