import { isSafeNumber } from 'lossless-json';
import { z } from 'zod';
import { isMemberField } from '../../../shared/metadata/fields.ts';
import { canonicalId } from '../../../shared/ids.ts';

export const MAX_RECORD_BYTES = 256 * 1024;
const MAX_DEPTH = 64;
export const DECISION_TYPE = 'headwater.metadata.set.v1';
export const OBSERVATION_TYPE = 'headwater.metadata.observed.v1';

interface Envelope {
  id: string;
  source: string;
  /** The JSON text as it stands on the topic. */
  record: string;
  /** On the last event of a request that had an idempotency key: digests of the key and of the request. */
  receipt?: { key: string; request: string } | undefined;
}

interface Statement extends Envelope {
  subject: string;
  field: string;
  value: unknown;
  /** UTC with nine decimals, so that text order is time order. */
  time: string;
}

export interface DecisionEvent extends Statement {
  kind: 'decision';
  supersedes: string[];
  redacted: boolean;
}

export interface ObservationEvent extends Statement {
  kind: 'observation';
}

export type GovernanceEvent = DecisionEvent | ObservationEvent | (Envelope & { kind: 'other'; type: string });
export type Parsed = GovernanceEvent | { kind: 'bad'; reason: string };

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d):([0-5]\d|60)(?:\.(\d+))?(Z|[+-]\d\d:\d\d)$/i;

/** The events of one batch mostly have one time. */
let lastTime: { text: string; sortable: string | null } | undefined;

export function sortableTime(text: string): string | null {
  if (lastTime?.text !== text) lastTime = { text, sortable: toSortable(text) };
  return lastTime.sortable;
}

function toSortable(text: string): string | null {
  const [, date = '', minute, second, fraction = '', zone = ''] = RFC_3339.exec(text) ?? [];
  // Date has no leap seconds, and would roll 30 February over into March.
  const ms = Date.parse(`${date}T${minute}:${second === '60' ? '59' : second}${zone.toUpperCase()}`);
  if (Number.isNaN(ms) || !new Date(`${date}T00:00:00Z`).toISOString().startsWith(date)) return null;
  const utc = new Date(ms).toISOString();
  return /^\d{4}-/.test(utc) ? `${utc.slice(0, 19)}.${fraction.padEnd(9, '0').slice(0, 9)}Z` : null;
}

export const displayTime = (sortable: string): string => `${sortable.slice(0, 23)}Z`;

// SQLite would store a lone surrogate as another character, and two ids could then become one.
const text = z
  .string('is missing or not text')
  .min(1, 'is empty')
  .refine((value) => value.isWellFormed() && !value.includes('\0'), 'is not valid text');
const converted = (convert: (value: string) => string | null, complaint: string) =>
  text.transform(convert).pipe(z.string(complaint));
const subject = converted(canonicalId, 'is not an entity id');
const time = converted(sortableTime, 'is not an RFC 3339 time');
const supersedes = z.array(text, 'is not a list of ids').nullish();
const value = z.unknown().refine((given) => given !== undefined, 'is missing');

const CloudEvent = z.object(
  {
    specversion: z.literal('1.0', 'is not "1.0"'),
    id: text,
    source: text,
    type: text,
    receipt: z.unknown().optional(),
  },
  'is not a JSON object',
);

const StatementBody = z.object({
  subject,
  time,
  data: z
    .object({ field: text, value, supersedes }, 'is missing or not an object')
    .refine((data) => !isMemberField(data.field) || data.value === null || typeof data.value === 'boolean', {
      path: ['value'],
      message: 'must be true, false or null for a member of a set',
    }),
});

// An erasure always wins, however little else it says.
const ErasureBody = z.object({
  subject: subject.catch(''),
  time: time.catch('0000-01-01T00:00:00.000000000Z'),
  data: z.object({ redacted: z.literal(true), field: text.catch(''), supersedes: supersedes.catch([]) }),
});

function isTooDeep(json: unknown, depth = 0): boolean {
  if (typeof json !== 'object' || json === null) return false;
  return depth >= MAX_DEPTH || Object.values(json).some((child) => isTooDeep(child, depth + 1));
}

/** A number that a double would round stays as its digits, in a string, so that it is shown and compared truly. */
function exactValue(record: string): unknown {
  const exact = (_key: string, parsed: unknown, { source = '' }: { source?: string } = {}) =>
    typeof parsed === 'number' && !isSafeNumber(source) ? source : parsed;
  return (JSON.parse(record, exact) as { data: { value: unknown } }).data.value;
}

/** A reason names the place and never quotes the record, which may hold a secret. */
const bad = (reason: string): Parsed => ({ kind: 'bad', reason });

const invalid = ({ issues: [issue] }: z.ZodError): Parsed =>
  bad(`${issue?.path.length ? `"${issue.path.join('.')}"` : 'The record'} ${issue?.message}.`);

function receiptOf(attribute: unknown): Envelope['receipt'] {
  const [, key, request] =
    (typeof attribute === 'string' && /^([\w-]{1,64})\.([\w-]{1,64})$/.exec(attribute)) || [];
  return key && request ? { key, request } : undefined;
}

const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Never throws: anyone with WRITE on the topic can put anything there. */
export function parseEvent(bytes: Uint8Array): Parsed {
  if (bytes.length > MAX_RECORD_BYTES) return bad('The record is larger than 256 KiB.');
  let record: string;
  let json: unknown;
  try {
    record = utf8.decode(bytes);
    json = JSON.parse(record);
  } catch {
    return bad('The record is not JSON in UTF-8.');
  }
  if (isTooDeep(json)) return bad(`The record is nested more than ${MAX_DEPTH} levels deep.`);
  const envelope = CloudEvent.safeParse(json);
  if (!envelope.success) return invalid(envelope.error);
  const { id, source, type } = envelope.data;
  if (type !== DECISION_TYPE && type !== OBSERVATION_TYPE) return { kind: 'other', id, source, type, record };

  const mayErase =
    type === DECISION_TYPE && (json as { data?: { redacted?: unknown } | null }).data?.redacted;
  const erasure = mayErase ? ErasureBody.safeParse(json).data : undefined;
  if (erasure) {
    const { subject, time, data } = erasure;
    // Built afresh, in case the writer left the value in.
    return decisionEvent({
      id,
      source,
      subject,
      time,
      field: data.field,
      value: null,
      supersedes: data.supersedes ?? [],
      redacted: true,
    });
  }
  const body = StatementBody.safeParse(json);
  if (!body.success) return invalid(body.error);
  const { data, subject, time } = body.data;
  const mayHoldNumbers = typeof data.value === 'number' || typeof data.value === 'object';
  const value = mayHoldNumbers ? exactValue(record) : data.value;
  const [{ field }, receipt] = [data, receiptOf(envelope.data.receipt)];
  if (type === OBSERVATION_TYPE)
    return { kind: 'observation', id, source, record, subject, time, field, value, receipt };
  const supersedes = data.supersedes ?? [];
  return {
    kind: 'decision',
    id,
    source,
    record,
    subject,
    time,
    field,
    value,
    receipt,
    supersedes,
    redacted: false,
  };
}

/** A decision with its record. An erased one has `redacted` in place of a value. */
export function decisionEvent(decision: Omit<DecisionEvent, 'kind' | 'record'>): DecisionEvent {
  const { id, source, subject, field, value, supersedes, redacted } = decision;
  const record = JSON.stringify({
    specversion: '1.0',
    id,
    source,
    time: decision.time.replace(/000000Z$/, 'Z'),
    type: DECISION_TYPE,
    subject: subject || undefined,
    data: redacted ? { field, supersedes, redacted } : { field, value, supersedes },
  });
  return { ...decision, kind: 'decision', value: redacted ? null : value, record };
}
