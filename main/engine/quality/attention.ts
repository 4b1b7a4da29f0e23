import type { Attention } from '../../../shared/contract/diagnosis.ts';
import { formatAge } from '../../../shared/format.ts';
import { listIncidents } from '../alerts/incidents.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';
import { listQuality } from './status.ts';

/** The topics in breach, but for those that an open incident tells of already. */
export function qualityAttention(context: Context, connection: Connection): Attention[] {
  const told = new Set(
    listIncidents(context, connection).flatMap(({ kind, entity }) => (kind === 'quality' ? entity : [])),
  );
  return listQuality(context, connection)
    .filter(({ id, state }) => state === 'breach' && !told.has(id))
    .map(({ cluster, name, owner, reason, checkedAt, by }) => {
      const when = checkedAt && formatAge(checkedAt, Date.parse(context.now()));
      return {
        cluster,
        severity: 'warning',
        title: `${name} fails its quality checks`,
        text: `${reason} Checked ${when}${by === null ? '' : ` by ${by}`}.`,
        owner,
        about: { kind: 'quality', name },
      };
    });
}
