import { GRADES, type Evidence, type Grade } from '../../../shared/contract/lineage.ts';
import { claimOf } from '../../../shared/metadata/evidence-fields.ts';
import { isMemberField } from '../../../shared/metadata/fields.ts';
import { authorOf } from '../../../shared/ids.ts';
import { loadDecisions, type StoredDecision } from '../governance/decisions.ts';
import { displayTime } from '../governance/events.ts';
import { resolveField } from '../governance/resolve.ts';
import type { SqlParams, Store } from '../store/store.ts';
import {
  combine,
  fromObservation,
  fromSighting,
  OBSERVATION_COLUMNS,
  SIGHTING_COLUMNS,
  type ObservationRow,
  type SightingRow,
  type Testimony,
} from './observation.ts';

/** One field of one entity, with all that speaks for it. */
export interface Fact {
  subject: string;
  field: string;
  /** Null once every source has ended. */
  value: unknown;
  /** The strongest among the evidence that is current, or else among all. */
  grade: Grade;
  /** Current first, then strongest first. */
  evidence: Evidence[];
  /** A person gave the value, whatever the sources say. For a member of a set, `false` rejects them. */
  decided: boolean;
  /** Live decisions disagree. */
  conflict: boolean;
}

export interface FactFilter {
  subject?: string;
  subjectPrefix?: string;
  fieldPrefix?: string;
}

export const OPERATOR = 'operator';

function whereOf({ subject, subjectPrefix, fieldPrefix }: FactFilter): [string, SqlParams] {
  // A range can use an index, where LIKE cannot.
  const starts = (column: string) =>
    `${column} >= @${column}Prefix AND ${column} < @${column}Prefix || char(1114111)`;
  const tests = [
    subject && 'subject = @subject',
    subjectPrefix && starts('subject'),
    fieldPrefix && starts('field'),
  ];
  return [
    tests.filter(Boolean).join(' AND ') || 'TRUE',
    { subject: subject ?? null, subjectPrefix: subjectPrefix ?? null, fieldPrefix: fieldPrefix ?? null },
  ];
}

const isSet = (field: string) => isMemberField(field) || claimOf(field) !== null;

/** People as one more source. Null if no decision ever gave the field a value. */
function testimonyOf(decisions: StoredDecision[], winner: StoredDecision | undefined): Testimony | null {
  const gives = ({ field, value }: StoredDecision) => value !== null && !(value === false && isSet(field));
  const giving = decisions.filter(gives).sort((a, b) => (a.time < b.time ? -1 : 1));
  const holds = winner && gives(winner);
  const [first, last] = [giving[0], holds ? winner : giving.at(-1)];
  if (!first || !last) return null;
  return {
    subject: last.subject,
    field: last.field,
    source: OPERATOR,
    value: last.value,
    grade: 'declared',
    firstSeen: displayTime(first.time),
    lastSeen: displayTime(last.time),
    endedAt: holds ? null : displayTime((winner ?? last).time),
    detail: { by: authorOf(last) },
  };
}

const mostTelling = (a: Testimony, b: Testimony) =>
  Number(a.endedAt !== null) - Number(b.endedAt !== null) ||
  GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade) ||
  b.lastSeen.localeCompare(a.lastSeen);

function toFact(decisions: StoredDecision[], sources: Testimony[]): Fact | null {
  const { subject, field } = decisions[0] ?? (sources[0] as Testimony);
  const { winner, conflict } = resolveField(field, decisions);
  const people = testimonyOf(decisions, winner);
  // Taking a member out of a registration says nothing against a source that sees it.
  const decided = winner !== undefined && !(winner.value === null && isSet(field));
  const rejectedAt = decided && people?.endedAt !== null ? displayTime(winner.time) : null;
  const all = [...sources, ...(people ? [people] : [])]
    .map((each) => ({ ...each, endedAt: each.endedAt ?? rejectedAt }))
    .sort(mostTelling);
  const [best] = all;
  if (!best && !decided) return null;
  return {
    subject,
    field,
    value: decided ? winner.value : best?.endedAt ? null : best?.value,
    grade: best?.grade ?? 'declared',
    evidence: all.map(({ source, grade, firstSeen, lastSeen, endedAt, detail }) => ({
      source,
      grade,
      firstSeen,
      lastSeen,
      current: endedAt === null,
      ...(endedAt && { endedAt }),
      ...(detail && { detail }),
    })),
    decided,
    conflict,
  };
}

/** What people decided, what the team observed and what this laptop saw, as one list. It includes what has ended. */
export function readFacts(store: Store, workspace: number | null, filter: FactFilter = {}): Fact[] {
  const [where, params] = whereOf(filter);
  const select = <Row>(columns: string, table: string) =>
    store.all<Row>(`SELECT ${columns} FROM ${table} WHERE workspace = @workspace AND ${where}`, {
      ...params,
      workspace,
    });
  const placeOf = ({ subject, field }: { subject: string; field: string }) => `${subject} ${field}`;

  const bySource = new Map<string, Testimony>();
  for (const each of [
    ...select<ObservationRow>(OBSERVATION_COLUMNS, 'observations').map(fromObservation),
    ...select<SightingRow>(SIGHTING_COLUMNS, 'sightings').map(fromSighting),
  ]) {
    const key = `${placeOf(each)}\0${each.source}`;
    bySource.set(key, combine(each, bySource.get(key)));
  }
  const sources = Map.groupBy(bySource.values(), placeOf);
  const decisions = Map.groupBy(loadDecisions(store, workspace, where, params), placeOf);
  return [...new Set([...decisions.keys(), ...sources.keys()])].flatMap(
    (place) => toFact(decisions.get(place) ?? [], sources.get(place) ?? []) ?? [],
  );
}
