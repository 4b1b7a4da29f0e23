import type { EvidenceDetail, Grade } from '../../../shared/contract/lineage.ts';
import type { Context } from '../context.ts';
import { writeLedger } from '../governance/ledger.ts';
import { toJson } from '../store/store.ts';
import { eventSourceOf } from './observation.ts';

/** That a source gave an entity's field a value. */
export interface Sighting {
  subject: string;
  field: string;
  /** By default `true`, as for an edge. */
  value?: unknown;
  grade: Grade;
  /** ISO times in UTC with milliseconds. By default now. */
  firstSeen?: string;
  lastSeen?: string;
  /** It may be shared, so it holds no secret and nothing from a payload. */
  detail?: EvidenceDetail;
}

/** `name` is a kind, with an instance after a slash where there are several: `ranger-audit`, `connect/prod`. */
export interface EvidenceSource {
  workspace: number;
  name: string;
  /** False for what every laptop can work out by itself. */
  shared: boolean;
}

type Place = { subject: string; field: string };
type Writer = Pick<Context, 'store' | 'now'>;

const HERE = 'workspace = @workspace AND subject = @subject AND field = @field AND source = @source';
const IS_NEWER = '@lastSeen >= coalesce(ended_at, last_seen)';

/**
 * Saves what a source shows. An older sighting only moves "first seen", so order and repeats do no harm.
 * Whatever else the source showed before has ended if `covers` says that it would have been listed.
 */
export function recordSightings(
  { store, now }: Writer,
  { workspace, name: source, shared }: EvidenceSource,
  sightings: Iterable<Sighting>,
  covers?: (place: Place) => boolean,
): void {
  const time = now();
  writeLedger(store, workspace, (ledger) => {
    const listed = new Set<string>();
    for (const { subject, field, value = true, grade, detail, lastSeen = time, ...rest } of sightings) {
      const here = { workspace, subject, field, source };
      if (covers) listed.add(`${subject} ${field}`);
      const standing = () =>
        store.get<{ value: string }>(`SELECT value FROM sightings WHERE ${HERE} AND ended_at IS NULL`, here)
          ?.value;
      const before = standing();
      store.run(
        `INSERT INTO sightings VALUES (@workspace, @subject, @field, @source, @value, @grade, @firstSeen, @lastSeen,
           NULL, @detail, @shared, @shared)
         ON CONFLICT DO UPDATE SET first_seen = min(first_seen, @firstSeen), last_seen = max(last_seen, @lastSeen),
           value = iif(${IS_NEWER}, @value, value), grade = iif(${IS_NEWER}, @grade, grade),
           detail = iif(${IS_NEWER}, @detail, detail), ended_at = iif(${IS_NEWER}, NULL, ended_at),
           shared = @shared, due = (due + 1) * @shared`,
        {
          ...here,
          grade,
          lastSeen,
          firstSeen: rest.firstSeen ?? lastSeen,
          value: JSON.stringify(value),
          detail: toJson(detail),
          shared: Number(shared),
        },
      );
      if (standing() !== before) ledger.touch(here);
    }
    if (!covers) return;
    const unlisted = store
      .all<Place>(
        'SELECT subject, field FROM sightings WHERE workspace = @workspace AND source = @source AND ended_at IS NULL',
        { workspace, source },
      )
      .filter((place) => !listed.has(`${place.subject} ${place.field}`) && covers(place));
    endSightings({ store, now }, { workspace, name: source }, unlisted, time);
  });
}

/** They stay as history. One that was seen after `at` has not ended. */
export function endSightings(
  { store, now }: Writer,
  { workspace, name: source }: Omit<EvidenceSource, 'shared'>,
  places: Place[],
  at = now(),
): void {
  writeLedger(store, workspace, (ledger) => {
    for (const { subject, field } of places) {
      const ended = store.run(
        `UPDATE sightings SET ended_at = @at, due = (due + 1) * shared
         WHERE ${HERE} AND ended_at IS NULL AND last_seen <= @at`,
        { workspace, subject, field, source, at },
      );
      if (ended > 0) ledger.touch({ subject, field });
    }
  });
}

/** Takes back all that a source showed, here and for the team, as for a file that was ingested by mistake. */
export function forgetSource({ store }: Writer, { workspace, name }: Omit<EvidenceSource, 'shared'>): void {
  writeLedger(store, workspace, (ledger) => {
    const params = { workspace, name, source: eventSourceOf(name) };
    store.run(
      `INSERT OR IGNORE INTO retractions SELECT workspace, record_key FROM observations
       WHERE workspace = @workspace AND source = @source AND record_key NOT NULL`,
      params,
    );
    for (const from of ['sightings WHERE source = @name', 'observations WHERE source = @source']) {
      store
        .all<Place>(`DELETE FROM ${from} AND workspace = @workspace RETURNING subject, field`, params)
        .forEach((place) => ledger.touch(place));
    }
  });
}
