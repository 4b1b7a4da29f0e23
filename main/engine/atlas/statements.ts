// From Atlas's entities to evidence. What any Headwater workspace pushed there is never Atlas's own word.
import type { EvidenceDetail } from '../../../shared/contract/lineage.ts';
import { synonymField, tagField, termField } from '../../../shared/metadata/fields.ts';
import { namedId } from '../../../shared/ids.ts';
import type { Sighting } from '../evidence/sightings.ts';
import { isInForce } from '../ranger/policy/schedule.ts';
import { unmarkedSummary } from './glossary.ts';
import { CREATED, readMarks, unmarked } from './marks.ts';
import { tagFrom, termFrom } from './names.ts';
import type { Run } from './run.ts';
import { placeOf } from './standing.ts';
import { directClassifications, qualifiedNameOf, type Entity, type Term } from './wire.ts';

const MAX_TEXT_LENGTH = 20_000;
const MAX_FIELD_LENGTH = 1000;

/** Tags and terms are one short line. */
const isLabel = (name: string) => /^\S[^\p{Cc}]{0,99}$/u.test(name) && name.isWellFormed();

/** Whether others have put anything on it that could be imported. */
export const hasOthersNotes = (entity: Entity): boolean =>
  Object.values(unmarked(entity, readMarks(entity.customAttributes))).some(({ length }) => length > 0);

export class Statements {
  readonly #run: Pick<Run, 'types' | 'tally' | 'context'>;
  readonly #said = new Map<string, Sighting>();

  constructor(run: Pick<Run, 'types' | 'tally' | 'context'>) {
    this.#run = run;
  }

  get all(): Sighting[] {
    return [...this.#said.values()];
  }

  /** Said twice, the later holds. An empty text says nothing. */
  say(subject: string, field: string, given: string | true = true, detail?: EvidenceDetail): void {
    const value = given === true || given.trim().slice(0, MAX_TEXT_LENGTH).toWellFormed();
    if (field.length > MAX_FIELD_LENGTH) this.#run.tally.omit('A name that is too long', subject);
    else if (value !== '')
      this.#said.set(placeOf({ subject, field }), {
        subject,
        field,
        value,
        grade: 'declared',
        ...(detail && { detail }),
      });
  }

  notes(subject: string, entity: Entity): void {
    const { types, tally, context } = this.#run;
    const { description, owner, classifications, terms } = unmarked(
      entity,
      readMarks(entity.customAttributes),
    );
    this.say(subject, 'description', description);
    this.say(subject, 'owner', owner);
    // A tag has no period, so one made of a lapsed classification would bring Ranger's policies back into force.
    const { lapsed = [], current = [] } = Object.groupBy(classifications, (name) => {
      const periods = entity.classifications.find(
        (each) => each.typeName === name && (each.entityGuid ?? entity.guid) === entity.guid,
      )?.validityPeriods;
      return isInForce(periods ?? [], Date.parse(context.now()), name) === false ? 'lapsed' : 'current';
    });
    for (const name of lapsed)
      tally.omit('A classification outside its validity period', `${name} on ${qualifiedNameOf(entity)}`);
    // What is classified as a kind of PII is PII.
    for (const tag of current.flatMap((each) => types.ancestry(each)).map(tagFrom))
      if (this.#fits(tag)) this.say(subject, tagField(tag));
    for (const term of terms.map(({ displayText }) => termFrom(displayText).trim()))
      if (this.#fits(term)) this.say(subject, termField(term));
    const direct = directClassifications(entity);
    for (const { typeName } of entity.classifications.filter((each) => !direct.includes(each.typeName)))
      tally.omit(
        'A classification that only spread there from another entity',
        `${typeName} on ${qualifiedNameOf(entity)}`,
      );
  }

  term(term: Term): void {
    const name = termFrom(term.name).trim();
    if (!this.#fits(name)) return;
    const [id, marks] = [namedId('term', name), readMarks(term.additionalAttributes)];
    const namesIn = (list: unknown) =>
      [list ?? []]
        .flat()
        .map((each) => termFrom(String((each as { displayText?: unknown } | null)?.displayText ?? '')));
    if (!marks.has(CREATED)) this.say(id, 'exists');
    this.say(id, 'description', term.longDescription?.trim() || unmarkedSummary(term, marks));
    this.say(id, 'parent', namesIn(term.isA).sort()[0] ?? '');
    for (const word of [term.abbreviation?.trim() ?? '', ...namesIn(term.synonyms)].filter(isLabel))
      this.say(id, synonymField(word));
  }

  #fits(label: string): boolean {
    if (!isLabel(label))
      this.#run.tally.omit(
        'A tag or a term that is not one line of up to 100 characters',
        label.slice(0, 100),
      );
    return isLabel(label);
  }
}
