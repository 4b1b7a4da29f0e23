import type { Term, TermDraft } from '../../../shared/contract/glossary.ts';
import { synonymField, synonymOf, termField, termOf } from '../../../shared/metadata/fields.ts';
import { namedId } from '../../../shared/ids.ts';
import { fail } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Store } from '../store/store.ts';
import {
  changesOf,
  checkedLabel,
  deletionOf,
  failOnTaken,
  failOnUnknown,
  loadDefinitions,
  nameIndex,
  textIn,
  type Definition,
  type SubjectChange,
} from './definitions.ts';
import { linkCounts, linkedTo } from './term-links.ts';

type ParentOf = (name: string) => string | null | undefined;

/** A chain from the topic can be of any length. */
const MAX_ANCESTORS_LISTED = 20;

/** The terms that are their own ancestors. */
export function termsInCycles(names: Iterable<string>, parentOf: ParentOf): Set<string> {
  const [visited, looping] = [new Set<string>(), new Set<string>()];
  for (const start of names) {
    const path: string[] = [];
    let at: ReturnType<ParentOf> = start;
    for (; at != null && !visited.has(at); at = parentOf(at)) {
      visited.add(at);
      path.push(at);
    }
    if (at != null && path.includes(at)) for (const name of path.slice(path.indexOf(at))) looping.add(name);
  }
  return looping;
}

export function failOnCycle(name: string, parent: string): never {
  fail(
    'bad-input',
    parent === name
      ? `${name} cannot be its own parent.`
      : `${parent} cannot be the parent of ${name}, since it is under ${name} itself.`,
    'Choose another parent.',
  );
}

const synonymsIn = ({ fields }: Pick<Definition, 'fields'>) =>
  [...fields].flatMap(([field, value]) => (value === true && synonymOf(field)) || []);

function inTreeOrder(terms: Term[]): Term[] {
  const collator = new Intl.Collator('en');
  const lastFirst = terms.toSorted((a, b) => collator.compare(b.name, a.name));
  const under = Map.groupBy(lastFirst, ({ parent, inCycle }) => (inCycle ? null : parent));
  const ordered: Term[] = [];
  for (let pending = under.get(null) ?? [], term; (term = pending.pop());) {
    ordered.push(term);
    const ancestors = [...term.ancestors, term.name].slice(-MAX_ANCESTORS_LISTED);
    for (const child of under.get(term.name) ?? []) pending.push({ ...child, ancestors });
  }
  return ordered;
}

/** A term that another program only linked to is listed too, with no definition. */
export function listTerms(store: Store, { workspace, name: cluster }: Connection): Term[] {
  const definitions = new Map(loadDefinitions(store, workspace, 'term').map((each) => [each.name, each]));
  const links = new Map(linkCounts(store, workspace).map(({ field, count }) => [termOf(field) ?? '', count]));
  const names = [...new Set([...definitions.keys(), ...links.keys()])].filter(
    (name) => name && !definitions.get(name)?.deleted,
  );
  const find = nameIndex(names.map((name) => ({ name })));
  const definitionOf = (name: string) => definitions.get(name) ?? { fields: new Map<string, unknown>() };
  const parentOf = (name: string) => find(textIn(definitionOf(name), 'parent') ?? '')?.name ?? null;
  const looping = termsInCycles(names, parentOf);
  return inTreeOrder(
    names.map((name) => ({
      id: namedId('term', name),
      kind: 'term',
      name,
      cluster,
      description: textIn(definitionOf(name), 'description'),
      synonyms: synonymsIn(definitionOf(name)),
      steward: textIn(definitionOf(name), 'steward'),
      parent: parentOf(name),
      ancestors: [],
      inCycle: looping.has(name),
      links: links.get(name) ?? 0,
    })),
  );
}

export const requireTerm = (terms: Term[], name: string): Term =>
  nameIndex(terms)(name) ?? failOnUnknown('term', name);

function checkedParent(terms: Term[], name: string, typed: string | null | undefined) {
  if (!typed?.trim()) return typed === undefined ? undefined : null;
  const parent = typed.trim() === name ? name : requireTerm(terms, typed).name;
  const parents = new Map(terms.map((term) => [term.name, term.parent])).set(name, parent);
  if (termsInCycles([name], (each) => parents.get(each)).has(name)) failOnCycle(name, parent);
  return parent;
}

/** Deletes a term. With a new name, all that it had goes to that one; without, its children move up. */
export function termRemoval(store: Store, via: Connection, name: string, newName?: string): SubjectChange[] {
  const terms = listTerms(store, via);
  const term = requireTerm(terms, name);
  const { fields = new Map<string, unknown>() } =
    loadDefinitions(store, via.workspace, 'term').find(({ id }) => id === term.id) ?? {};
  const heir = newName ?? (term.inCycle ? null : term.parent);
  const linked = linkedTo(store, via.workspace, term.name);
  const linking = (to: string, value: boolean) =>
    linked.map((subject) => ({ subject, field: termField(to), value }));
  return [
    ...terms
      .filter(({ parent }) => parent === term.name)
      .flatMap((child) => changesOf('term', child.name, { parent: heir })),
    ...deletionOf({ id: term.id, fields }),
    ...linking(term.name, false),
    ...(newName
      ? [...changesOf('term', newName, Object.fromEntries(fields)), ...linking(newName, true)]
      : []),
  ];
}

export function termChanges(
  store: Store,
  via: Connection,
  draft: TermDraft & { name: string; create: boolean; rename?: string | undefined },
): SubjectChange[] {
  const terms = listTerms(store, via);
  const find = nameIndex(terms);
  const known = draft.rename === undefined ? find(draft.name) : requireTerm(terms, draft.name);
  if (known && draft.create) failOnTaken('term', known.name);
  const oldName = known?.name ?? checkedLabel(draft.name, 'term');
  const name = draft.rename === undefined ? oldName : checkedLabel(draft.rename, 'term');
  if (name !== oldName && (find(name) ?? known) !== known) failOnTaken('term', name);
  const synonyms = draft.synonyms?.filter((each) => each.trim()).map((each) => checkedLabel(each, 'synonym'));
  const members = synonyms
    ? [...(known?.synonyms ?? []), ...synonyms].map(
        (each) => [synonymField(each), synonyms.includes(each)] as const,
      )
    : [];
  return [
    ...(name === oldName ? [] : termRemoval(store, via, oldName, name)),
    ...changesOf('term', name, {
      exists: true,
      description: draft.description,
      steward: draft.steward,
      parent: checkedParent(terms, oldName, draft.parent),
      ...Object.fromEntries(members),
    }),
  ];
}
