import { edgeField } from '../../../../shared/metadata/evidence-fields.ts';
import {
  combine,
  eventSourceOf,
  fromObservation,
  OBSERVATION_COLUMNS,
  type ObservationRow,
  type Testimony,
} from '../../evidence/observation.ts';
import { isNews } from '../../evidence/share.ts';
import type { Sighting } from '../../evidence/sightings.ts';
import type { Draft } from '../../intake/draft.ts';
import type { Store } from '../../store/store.ts';

/** Sets what a request's events say against what the topic has, so that a job's hundredth run writes nothing. */
export class News {
  readonly #store: Store;
  readonly #workspace: number;
  readonly #places = new Map<string, { known: Testimony | undefined; next?: Testimony }>();

  constructor(store: Store, workspace: number) {
    this.#store = store;
    this.#workspace = workspace;
  }

  /** The sightings of one event. */
  add(source: string, sightings: Sighting[], time: string): void {
    const hasNewInput = sightings.some(
      ({ subject, field }) =>
        field.startsWith(edgeField('reads', '')) && !this.#current(subject, field, source),
    );
    for (const { subject, field, value, grade, lastSeen = time, detail = null } of sightings) {
      const before = this.#current(subject, field, source);
      // A run's START often lacks the column lineage that the last run gave. That holds while the inputs do.
      const kept =
        field.startsWith(edgeField('writes', '')) && !hasNewInput ? (before?.detail ?? null) : null;
      const seen = { subject, field, source, value, grade, firstSeen: lastSeen, lastSeen, endedAt: null };
      this.#place(subject, field, source).next = combine({ ...seen, detail: detail ?? kept }, before);
    }
  }

  /** News or not. */
  get said(): Testimony[] {
    return [...this.#places.values()].flatMap(({ next }) => next ?? []);
  }

  get drafts(): Draft[] {
    return [...this.#places.values()].flatMap(({ known, next }): Draft | [] => {
      if (!next || next.endedAt || (known && !isNews(next, known))) return [];
      const { subject, field, value, source, lastSeen: time, grade, firstSeen, detail } = next;
      const extras = { grade, firstSeen, ...(detail && { detail }) };
      return { kind: 'observed', subject, field, value, time, extras, source: eventSourceOf(source) };
    });
  }

  #current(subject: string, field: string, source: string): Testimony | undefined {
    const { next, known } = this.#place(subject, field, source);
    return next ?? known;
  }

  #place(subject: string, field: string, source: string) {
    const key = JSON.stringify([subject, field, source]);
    const found = this.#places.get(key);
    if (found) return found;
    const row = this.#store.get<ObservationRow>(
      `SELECT ${OBSERVATION_COLUMNS} FROM observations
       WHERE workspace = @workspace AND subject = @subject AND field = @field AND source = @source`,
      { workspace: this.#workspace, subject, field, source: eventSourceOf(source) },
    );
    const place: { known: Testimony | undefined; next?: Testimony } = { known: row && fromObservation(row) };
    this.#places.set(key, place);
    return place;
  }
}
