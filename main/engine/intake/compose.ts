import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { v7 as uuidV7 } from 'uuid';
import type { EventReceipt, Submitted } from '../../../shared/contract/intake.ts';
import { fail } from '../../../shared/problem.ts';
import { observationKey } from '../evidence/observation.ts';
import { RENEW_AFTER_MS } from '../evidence/share.ts';
import { DECISION_TYPE, MAX_RECORD_BYTES, OBSERVATION_TYPE, parseEvent } from '../governance/events.ts';
import { refuseAt, type Draft } from './draft.ts';
import type { Frontier } from './frontier.ts';

export interface Submission {
  source: string;
  drafts: Draft[];
  /** Digests of the source with its idempotency key, and of the request. */
  receipt: { key: string; request: string } | null;
}

export type TextRecord = { key: string; value: string | null };

const RECEIPT_BYTES = 100;

const digest = (text: string) => hash('sha256', text).slice(0, 32);

export const receiptFor = (source: string, key: string, request: unknown): Submission['receipt'] => ({
  key: digest(JSON.stringify([source, key])),
  request: digest(JSON.stringify(request ?? null)),
});

/** UUIDs that end in a count. With a key they are the same at each try, so even a race writes one event. */
function idsFor({ receipt }: Submission): (index: number) => string {
  const stem = receipt
    ? digest(receipt.key + receipt.request).replace(/(.{8})(.{4}).(.{3}).(.{3})(.{8}).*/, '$1-$2-8$3-8$4-$5')
    : uuidV7().slice(0, 32);
  return (index) => stem + index.toString(16).padStart(4, '0');
}

const isEqual = (a: unknown, b: unknown) => a === b || (typeof a === 'object' && isDeepStrictEqual(a, b));

const gistOf = ({ grade, detail, endedAt }: Record<string, unknown> = {}) =>
  JSON.stringify([grade, detail, !endedAt]);

/** Never what a reader would set aside. Plain short values cannot be, so only the others are read back. */
function checked(record: string, value: unknown, index: number): string {
  const at = `events.${index}.value`;
  const limit = MAX_RECORD_BYTES - RECEIPT_BYTES;
  if (record.length * 3 > limit && Buffer.byteLength(record) > limit)
    refuseAt(at, 'too-large', 'The event is larger than 256 KiB.', 'Shorten the value, or link to it.');
  const read = typeof value === 'object' && value !== null ? parseEvent(Buffer.from(record)) : null;
  if (read?.kind === 'bad') refuseAt(at, 'bad-input', read.reason, 'Simplify the value.');
  return record;
}

const refuseId = (index: number) =>
  refuseAt(
    `events.${index}.id`,
    'id-taken',
    'Another event has this id.',
    'Use a UUID, or leave the id out.',
  );

/** Turns a request into records, and enters them in the frontier. It leaves out what the topic says already. */
export function compose(
  frontier: Frontier,
  submission: Submission,
  now: string,
): { records: TextRecord[]; result: Submitted } {
  const { source, drafts, receipt } = submission;
  const earlier = receipt && frontier.receipt(receipt.key);
  if (earlier && earlier !== receipt.request)
    fail(
      'key-reused',
      'This idempotency key was used for another request.',
      'Use a new key for each request, and the same one only to retry it.',
    );
  const idAt = idsFor(submission);
  const records: TextRecord[] = [];

  function decide(draft: Extract<Draft, { kind: 'set' }>, index: number): EventReceipt {
    const { subject, field, value, id = idAt(index), time = now } = draft;
    const known = draft.id !== undefined || receipt ? frontier.decision(id) : undefined;
    const isIt =
      known?.subject === subject &&
      (known.value === undefined || (known.field === field && isEqual(known.value, value)));
    if (isIt) return { id, outcome: 'duplicate' };
    if (known || (draft.id !== undefined && frontier.holdsKey(id))) refuseId(index);
    const live = frontier.live(subject, field);
    const standing = live.every((each) => isEqual(each.value, value)) ? live[0] : undefined;
    if (earlier) return { id: standing?.id ?? null, outcome: 'duplicate' };
    // One with an id of its own may be named by a later event, so it is kept.
    if (standing && draft.id === undefined) return { id: standing.id, outcome: 'unchanged' };
    const supersedes = draft.supersedes ?? live.map((each) => each.id);
    const event = {
      specversion: '1.0',
      id,
      source,
      time,
      type: DECISION_TYPE,
      subject,
      data: { field, value, supersedes },
    };
    records.push({ key: id, value: checked(JSON.stringify(event), value, index) });
    frontier.decide(
      { id, subject, field, value },
      draft.supersedes ? live.filter((each) => !supersedes.includes(each.id)) : [],
    );
    return { id, outcome: 'written' };
  }

  function observe(draft: Exclude<Draft, { kind: 'set' }>, index: number): EventReceipt {
    const { subject, field, source: witness = source } = draft;
    const key = observationKey(subject, field, witness);
    const known = frontier.observed(key);
    if (draft.kind === 'retracted') {
      if (earlier || !known) return { id: null, outcome: earlier ? 'duplicate' : 'unchanged' };
      records.push({ key, value: null });
      frontier.observe(key, null);
      return { id: null, outcome: 'written' };
    }
    const { value, extras, id = idAt(index), time = now } = draft;
    if (draft.id !== undefined && frontier.decision(id)) refuseId(index);
    const isSame = known && isEqual(known.value, value) && gistOf(known.extras) === gistOf(extras);
    if (earlier) return { id: isSame ? known.id : null, outcome: 'duplicate' };
    if (isSame && Date.parse(time) - Date.parse(known.time) < RENEW_AFTER_MS)
      return { id: known.id, outcome: known.id === id ? 'duplicate' : 'unchanged' };
    const event = {
      specversion: '1.0',
      id,
      source: witness,
      time,
      type: OBSERVATION_TYPE,
      subject,
      data: { ...extras, field, value },
    };
    records.push({ key, value: checked(JSON.stringify(event), extras ?? value, index) });
    frontier.observe(key, { id, value, time, extras: extras ?? {} });
    return { id, outcome: 'written' };
  }

  const events = drafts.map((draft, index) =>
    draft.kind === 'set' ? decide(draft, index) : observe(draft, index),
  );
  // On the last event, so that it vouches for all of them.
  const last = records.findLast(({ value }) => value !== null);
  if (receipt && last?.value) {
    last.value = `${last.value.slice(0, -1)},"receipt":"${receipt.key}.${receipt.request}"}`;
    frontier.acknowledge(receipt.key, receipt.request);
  }
  return { records, result: { events, replayed: Boolean(earlier) } };
}
