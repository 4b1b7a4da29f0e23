// An incident that another system reports on tables: its fields on the governance topic, and its wording.
import type { DataIncident, IncidentTable } from '../contract/inbound.ts';
import { formatSome } from '../format.ts';
import { encodeName } from '../ids.ts';
import { labelOf } from '../wording/topology.ts';

export const INCIDENT_PREFIX = 'incident://';
export const TABLE_PREFIX = 'table:';

export const incidentId = (source: string, id: string): string =>
  `${INCIDENT_PREFIX}${encodeName(source)}/${encodeName(id)}`;

export const OPEN_STATUSES = ['no_status', 'investigating', 'work_in_progress'];
export const CLOSING_STATUSES = ['fixed', 'expected', 'no_action_needed', 'false_positive'];

export function describeState({ state, status }: Pick<DataIncident, 'state' | 'status'>): string {
  if (status === null || status === 'no_status') return state;
  return status.replaceAll('_', ' ');
}

export const isGrave = ({ severity }: Pick<DataIncident, 'severity'>): boolean =>
  severity === 'SEV-1' || severity === 'SEV-2';

/** Why a table is on no page. Null if it was placed. */
export function describeUnplaced({ name, match, candidates }: IncidentTable): string | null {
  const others = formatSome(candidates.map(labelOf));
  if (match === 'ambiguous') return `${name} could be any of ${others}.`;
  if (match !== 'none') return null;
  return `${name} is not in the catalog.${candidates.length > 0 ? ` Named alike: ${others}.` : ''}`;
}

export const MAP_REMEDY = 'Map the name under monteCarlo.tables in the service’s config.';

/** How an incident bears on the entity that was asked about. */
export function describeBearing({ bearing }: DataIncident): string {
  if (!bearing || bearing.distance === 0) return 'Data incident';
  return `Data incident ${bearing.possible ? 'possibly ' : ''}upstream`;
}
