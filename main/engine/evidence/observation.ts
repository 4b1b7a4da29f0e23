import { hash, randomUUID } from 'node:crypto';
import { z } from 'zod';
import { EvidenceDetail, Grade } from '../../../shared/contract/lineage.ts';
import { isMemberField } from '../../../shared/metadata/fields.ts';
import { encodeName, parseId } from '../../../shared/ids.ts';
import { displayTime, OBSERVATION_TYPE, sortableTime } from '../governance/events.ts';
import { fromJson } from '../store/store.ts';

/** One source's word on one field, whether this laptop saw it or the team's topic has it. */
export interface Testimony {
  subject: string;
  field: string;
  source: string;
  value: unknown;
  grade: Grade;
  firstSeen: string;
  lastSeen: string;
  endedAt: string | null;
  detail: EvidenceDetail | null;
}

export const SIGHTING_COLUMNS =
  'subject, field, source, value, grade, first_seen AS firstSeen, last_seen AS lastSeen, ended_at AS endedAt, detail';
export type SightingRow = Omit<Testimony, 'value' | 'detail'> & { value: string; detail: string | null };

export const OBSERVATION_COLUMNS = 'subject, field, source, value, time, record';
export type ObservationRow = Record<'subject' | 'field' | 'source' | 'value' | 'time' | 'record', string>;

const EVIDENCE = 'headwater://evidence/';

export const eventSourceOf = (name: string): string => EVIDENCE + name.split('/').map(encodeName).join('/');

/** Another program's source stays as it is written. */
export const sourceNameOf = (source: string): string =>
  source.startsWith(EVIDENCE) ? (parseId(source)?.name.slice('evidence/'.length) ?? source) : source;

const time = z
  .string()
  .transform(sortableTime)
  .pipe(z.string())
  .transform(displayTime)
  .nullable()
  .catch(null);
// A writer that gives no grade has only its word.
const Extras = z.object({
  grade: Grade.catch('declared'),
  firstSeen: time,
  endedAt: time,
  detail: EvidenceDetail.nullable().catch(null),
});

export const fromSighting = (row: SightingRow): Testimony => ({
  ...row,
  value: fromJson(row.value),
  detail: fromJson(row.detail),
});

export function fromObservation({ subject, field, source, value, time, record }: ObservationRow): Testimony {
  const { firstSeen, endedAt, ...extras } = Extras.parse((JSON.parse(record) as { data: unknown }).data);
  const lastSeen = displayTime(time);
  const holds = value !== 'null' && !(value === 'false' && isMemberField(field));
  return {
    subject,
    field,
    source: sourceNameOf(source),
    value: fromJson(value),
    ...extras,
    firstSeen: firstSeen ?? lastSeen,
    lastSeen,
    endedAt: holds ? null : (endedAt ?? lastSeen),
  };
}

/** Two accounts of one source: the one that looked later counts, over the span of both. */
export function combine(mine: Testimony, theirs: Testimony | undefined): Testimony {
  if (!theirs) return mine;
  const later = (theirs.endedAt ?? theirs.lastSeen) > (mine.endedAt ?? mine.lastSeen) ? theirs : mine;
  return {
    ...later,
    firstSeen: mine.firstSeen < theirs.firstSeen ? mine.firstSeen : theirs.firstSeen,
    lastSeen: mine.lastSeen > theirs.lastSeen ? mine.lastSeen : theirs.lastSeen,
  };
}

export const observationKey = (subject: string, field: string, source: string): string =>
  hash('sha256', JSON.stringify([subject, field, source]));

export function toRecord({ subject, field, value, lastSeen, endedAt, detail, ...rest }: Testimony) {
  const source = eventSourceOf(rest.source);
  const data = {
    field,
    value: endedAt ? null : value,
    grade: rest.grade,
    firstSeen: rest.firstSeen,
    endedAt: endedAt ?? undefined,
    detail: detail ?? undefined,
  };
  return {
    key: Buffer.from(observationKey(subject, field, source)),
    value: Buffer.from(
      JSON.stringify({
        specversion: '1.0',
        id: randomUUID(),
        source,
        time: lastSeen,
        type: OBSERVATION_TYPE,
        subject,
        data,
      }),
    ),
  };
}
