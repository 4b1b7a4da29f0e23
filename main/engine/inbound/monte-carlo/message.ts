// What one webhook says of an incident. Each fact is a field of its own, and an opening never gives a status,
// so an opening that comes late or twice cannot undo an update, whichever instance gets it.
import { z } from 'zod';
import { CLOSING_STATUSES, OPEN_STATUSES, TABLE_PREFIX } from '../../../../shared/metadata/data-incidents.ts';
import type { Warnings } from '../../../../shared/contract/inbound-bodies.ts';
import { safeLink } from '../../../../shared/metadata/contact-links.ts';
import { shortened } from '../../../../shared/wording/topology.ts';

const MAX_TEXT_LENGTH = 500;
const MAX_TABLES = 500;

const oneLine = (text: string) =>
  shortened(
    text
      .toWellFormed()
      .replace(/[\p{Cc}\s]+/gu, ' ')
      .trim(),
    MAX_TEXT_LENGTH,
  );
/** The vendor publishes no schema, so a part of another shape is passed over. */
const text = z.string().transform(oneLine).nullish().catch(undefined);
const rule = z.object({ description: text }).nullish().catch(null);
const updates = { alert_feedback: text, declared_alert_severity: text, owner: text };

export const Message = z.object({
  ...updates,
  type: text,
  payload: z.object(
    {
      ...updates,
      incident_id: z.string('Give the id of the incident, as text').trim().min(1).max(200),
      url: z.string().max(2000).nullish().catch(null),
      group_id: text,
      rule,
      event_list: z.array(z.object({ table_name: text, event_details: text, rule })).nullish(),
    },
    'Give an object with an incident_id',
  ),
});
export type Message = z.infer<typeof Message>;

/** A bare name stands in the schema that `group_id` gives, as in `analytics:prod`. */
const qualified = (table: string, group: string) =>
  !/[.:]/.test(table) && /^[^\s:]+:[^\s:]+$/.test(group) ? `${group}.${table}` : table;

const together = (texts: (string | null | undefined)[]) =>
  oneLine([...new Set(texts)].filter(Boolean).join('; '));

export function readMessage({ type, payload, ...outer }: Message, mapped: Record<string, string>) {
  const fields = new Map<string, unknown>();
  const warnings: Warnings = [];
  const give = (field: string, value: string | null | undefined) => value && fields.set(field, value);
  const events = payload.event_list ?? [];
  const entities = new Map(Object.entries(mapped).map(([name, id]) => [name.toLowerCase(), id]));

  give('kind', /^open_(.+)_incident$/.exec(type ?? '')?.[1]?.replaceAll('_', ' '));
  give('url', /^https?:/i.test(payload.url ?? '') ? safeLink(payload.url ?? '') : null);
  give('rule', together([payload, ...events].map((each) => each.rule?.description)));
  const byTable = Map.groupBy(events, ({ table_name }) => table_name ?? '');
  for (const [table, own] of [...byTable].slice(0, MAX_TABLES)) {
    const detail = together(own.map(({ event_details }) => event_details));
    const name = qualified(table, payload.group_id ?? '');
    const entity = entities.get(name.toLowerCase()) ?? entities.get(table.toLowerCase()) ?? null;
    if (table) fields.set(TABLE_PREFIX + name, { detail, entity });
    else give('detail', detail);
  }
  if (byTable.size > MAX_TABLES)
    warnings.push({
      message: `Only the first ${MAX_TABLES} of its ${byTable.size} tables were kept.`,
      remedy: 'Monte Carlo lists them all.',
    });

  const status = (payload.alert_feedback ?? outer.alert_feedback)?.toLowerCase();
  const assignee = payload.owner ?? outer.owner;
  const severities = [payload.declared_alert_severity, outer.declared_alert_severity];
  const severity = severities.find(Boolean);
  if (status && [...OPEN_STATUSES, ...CLOSING_STATUSES].includes(status)) give('status', status);
  else if (status)
    warnings.push({
      message: 'Its alert_feedback is not a known status, so the status stays as it was.',
      remedy: 'If it was closed, close it with `headwater incidents close`.',
    });
  give('assignee', assignee);
  give('severity', severity?.toUpperCase());
  // An opening has a null severity too, so only what is plainly an update takes one back.
  const isUpdate = Boolean(status ?? assignee) || !type?.startsWith('open_');
  if (!severity && severities.includes(null) && isUpdate) fields.set('severity', null);
  return { fields, warnings };
}
