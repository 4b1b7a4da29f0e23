import { isDeepStrictEqual } from 'node:util';
import { MAX_RECORD_BYTES, parseEvent } from '../governance/events.ts';
import { writeLedger } from '../governance/ledger.ts';
import { savedOffset } from '../governance/position.ts';
import type { Store } from '../store/store.ts';
import {
  combine,
  eventSourceOf,
  fromObservation,
  fromSighting,
  OBSERVATION_COLUMNS,
  SIGHTING_COLUMNS,
  toRecord,
  type ObservationRow,
  type SightingRow,
  type Testimony,
} from './observation.ts';

export type Send = (records: { key: Buffer; value: Buffer | null }[]) => Promise<bigint>;
type Due = SightingRow & { due: number };

export const RENEW_AFTER_MS = 86_400_000;
const BATCH_ROWS = 500;
const HERE = 'workspace = @workspace AND subject = @subject AND field = @field AND source = @source';

export function isNews(next: Testimony, known: Testimony): boolean {
  const gist = ({ value, grade, detail, endedAt }: Testimony) => (endedAt ? null : { value, grade, detail });
  const apartMs = (time: 'firstSeen' | 'lastSeen') =>
    Math.abs(Date.parse(next[time]) - Date.parse(known[time]));
  return (
    !isDeepStrictEqual(gist(next), gist(known)) ||
    Math.max(apartMs('firstSeen'), apartMs('lastSeen')) >= RENEW_AFTER_MS
  );
}

/** Null if the team knows it already, or no reader would accept it. */
function newsOf(store: Store, workspace: number, row: SightingRow) {
  const stored = store.get<ObservationRow>(`SELECT ${OBSERVATION_COLUMNS} FROM observations WHERE ${HERE}`, {
    workspace,
    subject: row.subject,
    field: row.field,
    source: eventSourceOf(row.source),
  });
  const known = stored && fromObservation(stored);
  const next = combine(fromSighting(row), known);
  if (known && !isNews(next, known)) return null;
  const record = toRecord(next);
  const event = parseEvent(record.value);
  return event.kind === 'observation' ? { ...record, event } : null;
}

/** A sighting that changed meanwhile stays due. */
const settle = (store: Store, workspace: number, { subject, field, source, due }: Due) =>
  store.run(`UPDATE sightings SET due = 0 WHERE ${HERE} AND due = @due`, {
    workspace,
    subject,
    field,
    source,
    due,
  });

/** The next batch to send. Sightings that are no news are settled on the way. */
function nextNews(store: Store, workspace: number) {
  for (;;) {
    const rows = store.all<Due>(
      `SELECT ${SIGHTING_COLUMNS}, due FROM sightings WHERE workspace = @workspace AND due > 0 LIMIT ${BATCH_ROWS}`,
      { workspace },
    );
    if (rows.length === 0) return [];
    const news = store.transaction(() =>
      rows.flatMap((row) => {
        const record = newsOf(store, workspace, row);
        if (!record) settle(store, workspace, row);
        return record ? [{ ...record, row }] : [];
      }),
    );
    let bytes = 0;
    if (news.length > 0) return news.filter(({ value }) => (bytes += value.length) <= MAX_RECORD_BYTES);
  }
}

const nextRetractions = (store: Store, workspace: number) =>
  store.all<{ key: Buffer }>(
    `SELECT record_key AS key FROM retractions WHERE workspace = @workspace LIMIT ${BATCH_ROWS}`,
    { workspace },
  );

export const hasNews = (store: Store, workspace: number): boolean =>
  nextRetractions(store, workspace).length > 0 || nextNews(store, workspace).length > 0;

/** Publishes what has changed, and renews the rest once a day. Nothing is settled before the broker has it. */
export async function shareSightings(store: Store, workspace: number, send: Send): Promise<void> {
  for (let batch; (batch = nextRetractions(store, workspace)).length > 0;) {
    const keys = batch.map(({ key }) => key);
    await send(keys.map((key) => ({ key, value: null })));
    store.transaction(() => {
      for (const key of keys)
        store.run('DELETE FROM retractions WHERE workspace = @workspace AND record_key = @key', {
          workspace,
          key,
        });
    });
  }
  for (let batch; (batch = nextNews(store, workspace)).length > 0;) {
    const sent = batch;
    const offset = await send(sent.map(({ key, value }) => ({ key, value })));
    writeLedger(store, workspace, (ledger) => {
      // If the topic has been read past them, they may have been replaced already.
      const isRead = (savedOffset(store, workspace, 0) ?? 0n) > offset;
      for (const { key, event, row } of sent) {
        if (!isRead) ledger.receive(event, key, null);
        settle(store, workspace, row);
      }
    });
  }
}
