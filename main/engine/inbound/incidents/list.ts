import type { Attention } from '../../../../shared/contract/diagnosis.ts';
import type { DataIncident } from '../../../../shared/contract/inbound.ts';
import { describeUnplaced, isGrave } from '../../../../shared/metadata/data-incidents.ts';
import { formatAge, formatCount, formatSome } from '../../../../shared/format.ts';
import { describeEntity, resolveEntity } from '../../catalog/entities.ts';
import type { Connection } from '../../clusters/connections.ts';
import type { Context } from '../../context.ts';
import { nearestFirst, spreadIncidents } from './spread.ts';

interface Question {
  cluster?: string | undefined;
  entity?: string | undefined;
  state: 'open' | 'all';
}

export function listDataIncidents(context: Context, { cluster, entity, state }: Question): DataIncident[] {
  const all = state === 'all';
  if (entity === undefined)
    return spreadIncidents(context, context.connections.select(cluster), { all }).map(
      ({ incident }) => incident,
    );
  const { id, connection } = resolveEntity(context, { cluster, entity });
  // A column shares its table's trouble.
  const whole = id.replace(/#.*/s, '');
  return spreadIncidents(context, [connection], { all })
    .flatMap(({ incident, reached }) => {
      const bearing = reached.get(id) ?? reached.get(whole);
      return bearing ? { ...incident, bearing } : [];
    })
    .sort((a, b) => nearestFirst(a.bearing, b.bearing));
}

export function incidentAttention(context: Context, connections: Connection[]): Attention[] {
  return spreadIncidents(context, connections).map(({ incident }) => {
    const { id, cluster, title, severity, tables, downstream, openedAt } = incident;
    const table = tables.find(({ entity }) => entity)?.entity;
    const named = formatSome(
      tables.map(({ name }) => name),
      2,
    );
    return {
      cluster,
      severity: isGrave(incident) ? 'critical' : 'warning',
      title: `${severity ?? 'Data'} incident${named && ` on ${named}`}`,
      text: [
        title.replace(/\.?$/, '.'),
        downstream && `${formatCount(downstream)} downstream.`,
        tables.length === 0 ? 'It names no table.' : tables.map(describeUnplaced).find(Boolean),
        `From Monte Carlo, ${formatAge(openedAt, Date.parse(context.now()))}.`,
      ]
        .filter(Boolean)
        .join(' '),
      owner: table ? describeEntity(context.store, context.connections.select(cluster), table).owner : null,
      about: { kind: 'data-incident', name: id },
    };
  });
}
