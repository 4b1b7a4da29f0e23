import { hash } from 'node:crypto';
import { canonicalId } from '../../../shared/ids.ts';
import { DECISION_TYPE, OBSERVATION_TYPE, parseEvent } from '../governance/events.ts';
import type { Store } from '../store/store.ts';
import { RETRACTION_TYPE, type Outgoing } from './sender.ts';
import { takenBack } from './taken-back.ts';

/** With what the framework needs to know and a sender does not. */
export interface Queued extends Outgoing {
  key: Buffer | null;
  /** The type of what a retraction took back. */
  retracts?: string | undefined;
}

export interface TopicRecord {
  key: Buffer | null;
  value: Buffer | null;
  offset: bigint;
  timestampMs: bigint;
}

const SERVICE_SOURCE = 'headwater://service';

/** What the service says about itself. Delivering it would cause more of it. */
const isStatus = (type: string | undefined, subject: string | null) =>
  type?.startsWith('headwater.service.') || subject?.startsWith('service://');

function retraction(
  store: Store,
  workspace: number,
  key: Buffer,
  place: Pick<Queued, 'offset' | 'appendedAt'>,
) {
  const known = takenBack(store, workspace, key);
  const { subject = null, field = null } = known ?? {};
  if (known ? isStatus(known.type, subject) : /^service:?\//.test(key.toString())) return null;
  const envelope = {
    id: `retraction-${hash('sha256', key).slice(0, 16)}-${place.offset}`,
    source: known?.source ?? SERVICE_SOURCE,
    type: RETRACTION_TYPE,
  };
  const record = JSON.stringify({
    specversion: '1.0',
    ...envelope,
    time: (new Date(place.appendedAt).toJSON() as string | null) ?? undefined,
    subject: subject ?? undefined,
    data: { key: key.toString(), type: known?.type ?? null, id: known?.id ?? null, field },
  });
  const event = { ...envelope, ...place, subject, field, value: null, record, key, retracts: known?.type };
  return { ...event, kind: 'retraction' } satisfies Queued;
}

/** Null for rubbish, and for what goes to no destination. */
export function toOutgoing(store: Store, workspace: number, topicRecord: TopicRecord): Queued | null {
  const { key, value: bytes, offset, timestampMs } = topicRecord;
  const place = { offset, appendedAt: Number(timestampMs) };
  if (!bytes) return key && retraction(store, workspace, key, place);
  const event = parseEvent(bytes);
  if (event.kind === 'bad') return null;
  const common = { ...place, key, id: event.id, source: event.source, record: event.record };
  if (event.kind === 'other') {
    const { subject: written } = JSON.parse(event.record) as { subject?: unknown };
    const subject = typeof written === 'string' ? canonicalId(written) : null;
    if (isStatus(event.type, subject)) return null;
    return { ...common, kind: 'other', type: event.type, subject, field: null, value: null };
  }
  if (isStatus(undefined, event.subject)) return null;
  return {
    ...common,
    kind: event.kind === 'decision' && event.redacted ? 'erasure' : event.kind,
    type: event.kind === 'decision' ? DECISION_TYPE : OBSERVATION_TYPE,
    subject: event.subject || null,
    field: event.field || null,
    value: event.value,
  };
}

/** Leaves out the decisions that have been erased or purged since. What did that is delivered in its own turn. */
export function withoutErased(store: Store, workspace: number, events: Queued[]): Queued[] {
  const ids = events.flatMap(({ kind, id }) => (kind === 'decision' ? id : []));
  if (ids.length === 0) return events;
  const standing = store.all<{ id: string }>(
    `SELECT d.id FROM json_each(@ids) asked
     CROSS JOIN decisions d ON d.workspace = @workspace AND d.id = asked.value WHERE NOT d.redacted`,
    { workspace, ids: JSON.stringify(ids) },
  );
  const kept = new Set(standing.map(({ id }) => id));
  return events.filter(({ kind, id }) => kind !== 'decision' || kept.has(id));
}

/** The cache's record of the same event. For an observation, what its source now says of that field. */
export function cachedRecord(
  store: Store,
  workspace: number,
  { kind, id, subject, key }: Pick<Queued, 'kind' | 'id' | 'subject' | 'key'>,
): string | undefined {
  const from =
    kind === 'observation'
      ? "observations WHERE subject = @subject AND (record_key = @key OR record ->> 'id' = @id)"
      : `${kind === 'other' ? 'other_events' : 'decisions'} WHERE id = @id`;
  const params = { workspace, id, subject, key };
  return store.get<{ record: string }>(`SELECT record FROM ${from} AND workspace = @workspace`, params)
    ?.record;
}

/** Whether a later event has taken its place. */
export function isReplaced(store: Store, workspace: number, event: Queued): boolean {
  if (event.kind === 'observation') return cachedRecord(store, workspace, event) !== event.record;
  const superseded = 'SELECT count(*) FROM decisions WHERE workspace = @workspace AND id = @id AND NOT live';
  return event.kind === 'decision' && store.count(superseded, { workspace, id: event.id }) > 0;
}
