// Incidents as the governance topic has them. Anyone may write there, so each value is checked.
import { z } from 'zod';
import { safeLink } from '../../../../shared/metadata/contact-links.ts';
import type { DataIncident } from '../../../../shared/contract/inbound.ts';
import {
  CLOSING_STATUSES,
  INCIDENT_PREFIX,
  TABLE_PREFIX,
} from '../../../../shared/metadata/data-incidents.ts';
import { canonicalId } from '../../../../shared/ids.ts';
import { displayTime } from '../../governance/events.ts';
import type { Store } from '../../store/store.ts';

export interface ReportedTable {
  name: string;
  detail: string | null;
  /** The entity that the service's config says it is. */
  entity: string | null;
}

export type Report = Omit<DataIncident, 'cluster' | 'tables' | 'downstream' | 'bearing'> & {
  tables: ReportedTable[];
};

interface Row {
  subject: string;
  field: string;
  value: string;
  /** Null if only a person gave the value. */
  time: string | null;
}

const Text = z.string().min(1).nullable().catch(null);
const Table = z.object({ detail: Text, entity: Text.transform((id) => id && canonicalId(id)) });

function toReport(id: string, rows: Row[]): Report | null {
  const textOf = (name: string) =>
    Text.parse(JSON.parse(rows.find(({ field }) => field === name)?.value ?? 'null'));
  const timeOf = (name: string) => rows.find(({ field }) => field === name)?.time ?? '';
  const times = rows.flatMap(({ time }) => (time ? displayTime(time) : [])).sort();
  const [openedAt, updatedAt] = [times[0], times.at(-1)];
  if (!openedAt || !updatedAt) return null;
  const tables = rows.flatMap(({ field, value }) => {
    const table = field.startsWith(TABLE_PREFIX) && Table.safeParse(JSON.parse(value)).data;
    return table ? { name: field.slice(TABLE_PREFIX.length), ...table } : [];
  });
  // Closing it here holds until Monte Carlo gives it another status.
  const isDismissed = (textOf('dismissed') ?? '') > displayTime(timeOf('status') || timeOf('opened'));
  const reported = textOf('status');
  const isClosed = CLOSING_STATUSES.includes(reported ?? '');
  const details = [...new Set(tables.flatMap(({ detail }) => detail ?? []))];
  const summary =
    details.slice(0, 2).join('; ') + (details.length > 2 ? `; and ${details.length - 2} more` : '');
  const url = textOf('url') ?? '';
  return {
    id,
    title: textOf('rule') ?? (summary || textOf('detail') || textOf('kind') || 'No details were sent'),
    kind: textOf('kind'),
    state: isClosed || isDismissed ? 'closed' : 'open',
    status: isDismissed && !isClosed ? 'closed_in_headwater' : reported,
    severity: textOf('severity'),
    assignee: textOf('assignee'),
    url: /^https?:/i.test(url) ? safeLink(url) : null,
    openedAt,
    updatedAt,
    tables,
  };
}

/** The open ones, unless `all` or an `id` is given. The latest come first. */
export function readReports(
  store: Store,
  workspace: number | null,
  { id, all = id !== undefined }: { id?: string; all?: boolean } = {},
): Report[] {
  const rows = store.all<Row>(
    `SELECT f.subject, f.field, f.value, (SELECT max(time) FROM observations o
         WHERE o.workspace = f.workspace AND o.subject = f.subject AND o.field = f.field) AS time
     FROM fields i CROSS JOIN fields f ON f.workspace = i.workspace AND f.subject = i.subject
     WHERE i.workspace = @workspace AND i.subject BETWEEN @first AND @last AND i.field = 'opened' AND i.value = 'true'
       AND (@all OR NOT EXISTS (SELECT 1 FROM fields s WHERE s.workspace = i.workspace AND s.subject = i.subject
         AND s.field = 'status' AND s.value IN (SELECT json_quote(value) FROM json_each(@closing))))`,
    {
      workspace,
      first: id ?? INCIDENT_PREFIX,
      last: id ?? `${INCIDENT_PREFIX}\x7f`,
      all: Number(all),
      closing: JSON.stringify(CLOSING_STATUSES),
    },
  );
  return [...Map.groupBy(rows, ({ subject }) => subject)]
    .flatMap(([subject, own]) => toReport(subject, own) ?? [])
    .filter(({ state }) => all || state === 'open')
    .sort((a, b) => b.openedAt.localeCompare(a.openedAt));
}
