import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { workspacesOf } from '../apps/rows.ts';
import type { Context } from '../context.ts';
import { worstFirst } from '../diagnosis/findings.ts';
import { access, brokers, groups, incidents, topics } from './operations.ts';
import { degradedApps, denials, producers } from './traffic.ts';

/** From SQLite alone, the worst first. */
export function listAttention(context: Context, cluster: string | undefined): Attention[] {
  const connections = context.connections.select(cluster);
  const found = [
    ...connections.flatMap((each) =>
      [brokers, producers, topics, groups, denials, access].flatMap((list) => list(context, each)),
    ),
    ...workspacesOf(context, cluster).flatMap((via) => degradedApps(context, via)),
  ];
  // An alert's entry takes the place of a finding about the same thing, unless that is as grave.
  const placeOf = (item: Attention) => JSON.stringify([item.cluster, item.about]);
  const grave = new Set(found.filter(({ severity }) => severity === 'critical').map(placeOf));
  const alerts = connections
    .flatMap((each) => incidents(context, each))
    .filter((item) => !grave.has(placeOf(item)));
  const alerted = new Set(alerts.map(placeOf));
  return [...alerts, ...found.filter((item) => !alerted.has(placeOf(item)))].sort(worstFirst);
}
