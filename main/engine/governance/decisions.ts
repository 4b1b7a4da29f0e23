import type { SqlParams, Store } from '../store/store.ts';
import type { DecisionEvent } from './events.ts';

export interface StoredDecision extends DecisionEvent {
  live: boolean;
  onTopic: boolean;
}

interface Row extends Omit<DecisionEvent, 'kind' | 'value' | 'supersedes' | 'redacted'> {
  value: string;
  supersedes: string;
  redacted: number;
  live: number;
  onTopic: number;
}

/** `rest` continues the WHERE clause over `decisions d`, and may end in an order and a limit. */
export function loadDecisions(
  store: Store,
  workspace: number | null,
  rest: string,
  params: SqlParams = {},
): StoredDecision[] {
  const rows = store.all<Row>(
    `SELECT id, source, subject, field, value, time, supersedes, redacted, record, live, on_topic AS onTopic
     FROM decisions d WHERE workspace = @workspace AND ${rest}`,
    { ...params, workspace },
  );
  // Spelled out, since spreading a row of SQLite's costs more than reading it.
  return rows.map((row) => ({
    kind: 'decision',
    id: row.id,
    source: row.source,
    subject: row.subject,
    field: row.field,
    time: row.time,
    record: row.record,
    value: JSON.parse(row.value) as unknown,
    supersedes: JSON.parse(row.supersedes) as string[],
    redacted: row.redacted === 1,
    live: row.live === 1,
    onTopic: row.onTopic === 1,
  }));
}

export const decisionById = (
  store: Store,
  workspace: number | null,
  id: string,
): StoredDecision | undefined => loadDecisions(store, workspace, 'id = @id', { id })[0];

/** Quick however long the field's history is. */
export const liveOn = (
  store: Store,
  workspace: number | null,
  subject: string,
  field: string,
): StoredDecision[] =>
  loadDecisions(store, workspace, 'subject = @subject AND field = @field AND live = 1', { subject, field });

export const decisionsOn = (
  store: Store,
  workspace: number | null,
  subject: string,
  field: string,
): StoredDecision[] =>
  loadDecisions(store, workspace, 'subject = @subject AND field = @field', { subject, field });
