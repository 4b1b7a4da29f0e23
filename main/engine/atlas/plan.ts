// From what an entity should be and what Atlas has, to the writes that take nothing from anyone else.
import { isDeepStrictEqual } from 'node:util';
import type { AtlasChange } from '../../../shared/contract/atlas.ts';
import {
  CREATED,
  derivedTagMark,
  hasTagMark,
  readMarks,
  tagMark,
  termMark,
  textMark,
  TEXTS,
  withMarks,
  writtenText,
} from './marks.ts';
import type { Notes } from './own-notes.ts';
import type { Run } from './run.ts';
import {
  directClassifications,
  guidsOf,
  qualifiedNameOf,
  related,
  type Entity,
  type Related,
} from './wire.ts';

type Attributes = Record<string, unknown>;

export interface Wish {
  /** Headwater's id for it. */
  id: string;
  thing: AtlasChange['thing'];
  /** Negative while it is still to be created. */
  guid: string;
  typeName: string;
  qualifiedName: string;
  existing?: Entity | undefined;
  notes: Notes;
  /** Set only on an entity that Headwater created. */
  identity?: Attributes;
  /** What the cluster shows, set on anyone's entity. */
  facts?: Attributes;
  /** The guids of each relationship, complete. */
  links?: Record<string, string[]>;
}

export interface Step {
  wish: Wish;
  /** Null if the entity itself needs no write. */
  body: object | null;
  /** Every classification that is new to it. An entity that is created has them in its body. */
  classify: string[];
  unclassify: string[];
  /** Guids of terms. */
  assign: string[];
  unassign: Related[];
  changes: AtlasChange[];
}

/** Keeps an entity, with these notes as all that Headwater has on it. */
export const wishFor = (id: string, thing: Wish['thing'], existing: Entity, notes: Notes): Wish => ({
  id,
  thing,
  existing,
  notes,
  guid: existing.guid,
  typeName: existing.typeName,
  qualifiedName: qualifiedNameOf(existing),
});

let placeholders = 0;

export const newWish = (
  id: string,
  thing: Wish['thing'],
  typeName: string,
  qualifiedName: string,
  notes: Notes,
): Wish => ({
  id,
  thing,
  typeName,
  qualifiedName,
  notes,
  guid: `-${++placeholders}`,
});

type Planner = Pick<Run, 'types' | 'signer' | 'tally'>;

function planTexts({ tally }: Planner, wish: Wish, before: Set<string>, marks: Set<string>): Attributes {
  const { existing, notes, qualifiedName } = wish;
  const changed: Attributes = {};
  for (const name of TEXTS) {
    const current = existing ? writtenText(existing, name) : '';
    const own = notes.texts[name];
    if (current && !before.has(textMark(name, current))) {
      if (own && own !== current) tally.omit(`Atlas has its own ${name}, which stays`, qualifiedName);
      continue;
    }
    if (own) marks.add(textMark(name, own));
    if (own ? own !== existing?.attributes[name] : current) changed[name] = own ?? null;
  }
  return changed;
}

function planTags({ types, tally }: Planner, wish: Wish, before: Set<string>, marks: Set<string>) {
  const { existing, notes, typeName, qualifiedName } = wish;
  const has = existing ? directClassifications(existing) : [];
  const named = (tags: string[]) => tags.map((tag) => types.classificationOf(tag));
  const derived = notes.derivedTags
    ? named(notes.derivedTags)
    : has.filter((each) => before.has(derivedTagMark(each)));
  const wanted = new Map([
    ...derived.map((name) => [name, derivedTagMark(name)] as const),
    ...named(notes.tags).map((name) => [name, tagMark(name)] as const),
  ]);
  const classify: string[] = [];
  for (const [name, mark] of wanted) {
    const objection = has.includes(name) ? null : types.objection(name, typeName);
    if (objection) tally.omit(objection, `${name} on ${qualifiedName}`);
    else if (!has.includes(name)) classify.push(name);
    if (classify.includes(name) || (has.includes(name) && hasTagMark(before, name))) marks.add(mark);
  }
  return { classify, unclassify: has.filter((name) => hasTagMark(before, name) && !wanted.has(name)) };
}

/** `terms` gives the name and the guid that Atlas has for each of the wish's terms. */
export function planEntity(planner: Planner, wish: Wish, terms: { name: string; guid: string }[]): Step {
  const { types, signer } = planner;
  const { id, thing, guid, typeName, qualifiedName, existing, links = {} } = wish;
  const before = readMarks(existing?.customAttributes, signer);
  const marks = new Set(!existing || before.has(CREATED) ? [CREATED] : []);
  const texts = planTexts(planner, wish, before, marks);
  const { classify, unclassify } = planTags(planner, wish, before, marks);

  const meanings = related(existing, 'meanings');
  const isOurs = (term: Related) => before.has(termMark(term.guid));
  const isWanted = ({ displayText }: Related) => terms.some(({ name }) => name === displayText);
  const assign = terms.filter(({ name }) => !meanings.some(({ displayText }) => displayText === name));
  const unassign = meanings.filter((each) => isOurs(each) && !isWanted(each));
  for (const term of [...assign, ...meanings.filter((each) => isOurs(each) && isWanted(each))])
    marks.add(termMark(term.guid));

  // An older Atlas ignores an attribute that it lacks, which would then differ for ever.
  const declared = types.attributesOf(typeName);
  const values = Object.entries({ ...(marks.has(CREATED) && wish.identity), ...wish.facts }).filter(
    ([name, value]) =>
      declared.some((each) => each.name === name) && (existing?.attributes[name] ?? null) !== value,
  );
  const relinked = Object.entries(links).filter(
    ([name, guids]) => !isDeepStrictEqual(new Set(guids), new Set(guidsOf(related(existing, name)))),
  );
  const edited = [...values, ...relinked, ...Object.entries(texts)].map(([name]) => name);
  const required = declared.flatMap(({ name, required }) =>
    required && existing ? [[name, existing.attributes[name] ?? wish.identity?.[name]] as const] : [],
  );
  const body = {
    guid,
    typeName,
    attributes: { ...Object.fromEntries([...required, ...values]), ...texts, qualifiedName },
    relationshipAttributes: Object.fromEntries(
      relinked.map(([name, guids]) => [name, guids.map((each) => ({ guid: each }))]),
    ),
    ...(!isDeepStrictEqual(marks, before) && {
      customAttributes: withMarks(existing?.customAttributes, signer, marks),
    }),
    ...(!existing && { classifications: classify.map(toClassification) }),
  };

  const change = (action: AtlasChange['action'], of: Wish['thing']) => (detail: string) => ({
    action,
    thing: of,
    entity: id,
    detail,
  });
  return {
    wish,
    body: edited.length > 0 || 'customAttributes' in body ? body : null,
    classify,
    unclassify,
    assign: guidsOf(assign),
    unassign,
    changes: [
      ...(existing ? [] : [qualifiedName]).map(change('add', thing)),
      ...(existing && edited.length > 0 ? [`${qualifiedName}: ${edited.join(', ')}`] : []).map(
        change('update', thing),
      ),
      ...classify.map(change('add', 'tag')),
      ...unclassify.map(change('remove', 'tag')),
      ...assign.map(({ name }) => name).map(change('add', 'link')),
      ...unassign.map(({ displayText }) => displayText).map(change('remove', 'link')),
    ],
  };
}

/** Headwater works out by itself where sensitive data spreads. Atlas would take every input to every output. */
export const toClassification = (typeName: string) => ({ typeName, propagate: false });
