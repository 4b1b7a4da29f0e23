import type { EvidenceDetail, Grade } from '../../../shared/contract/lineage.ts';
import { claimField, edgeField, type ClaimKind } from '../../../shared/metadata/evidence-fields.ts';
import { namedId } from '../../../shared/ids.ts';
import type { Sighting } from './sightings.ts';

type Extra = Partial<Pick<Sighting, 'grade' | 'firstSeen' | 'lastSeen' | 'detail'>>;

const MAX_TEXT_LENGTH = 2000;

/** What one source says about one application. */
export class Statement {
  readonly app: string;
  readonly id: string;
  readonly #grade: Grade;
  readonly #sightings = new Map<string, Sighting>();

  constructor(app: string, grade: Grade) {
    [this.app, this.id, this.#grade] = [app, namedId('app', app), grade];
  }

  get sightings(): Sighting[] {
    return [...this.#sightings.values()];
  }

  /** Said twice, the later holds, and "first seen" is the earlier. An empty text says nothing. */
  say(field: string, value: string | true = true, extra: Extra = {}, subject = this.id): this {
    const said = value === true ? value : value.trim().slice(0, MAX_TEXT_LENGTH);
    if (said === '') return this;
    const next: Sighting = { subject, field, value: said, grade: this.#grade, ...extra };
    const before = this.#sightings.get(`${subject} ${field}`);
    const kept = before && (before.lastSeen ?? '') > (next.lastSeen ?? '') ? before : next;
    const [firstSeen] = [before, next].flatMap((each) => each?.firstSeen ?? each?.lastSeen ?? []).sort();
    const detail = (before?.detail ?? next.detail) && { ...before?.detail, ...next.detail };
    this.#sightings.set(`${subject} ${field}`, {
      ...kept,
      ...(firstSeen && { firstSeen }),
      ...(detail && { detail }),
    });
    return this;
  }

  claim(kind: ClaimKind, name: string, extra?: Extra): this {
    return name === '' || name === '*' ? this : this.say(claimField(kind, name), true, extra);
  }

  reads(dataset: string, extra?: Extra): this {
    return this.say(edgeField('reads', dataset), true, extra);
  }

  writes(dataset: string, extra?: Extra): this {
    return this.say(edgeField('writes', dataset), true, extra);
  }

  /** Two datasets, or two fields. */
  feeds(from: string, to: string, extra: Extra = {}): this {
    return this.say(
      edgeField('feeds', to),
      true,
      { ...extra, detail: { ...extra.detail, via: this.id } },
      from,
    );
  }
}

/** On an input and on an output, it says that the source lists every link between the two. */
export const MAPPED: { detail: EvidenceDetail } = { detail: { mapped: true } };
