import { isDeepStrictEqual } from 'node:util';
import type { AtlasChange } from '../../../shared/contract/atlas.ts';
import { namedId } from '../../../shared/ids.ts';
import { listTerms } from '../glossary/terms.ts';
import { readGlossaries, termPath, unmarkedSummary } from './glossary.ts';
import { isolating } from './isolating.ts';
import { CREATED, readMarks, signerOf, textMark, withMarks } from './marks.ts';
import { termFrom, termNameOf } from './names.ts';
import { deletedTerms, loadNotes } from './own-notes.ts';
import type { Run } from './run.ts';
import { activeIn, Glossary, Term } from './wire.ts';

/** What Atlas, or Headwater, puts on every term. Anything more is someone's work. */
const BARE = [
  'guid',
  'name',
  'qualifiedName',
  'anchor',
  'shortDescription',
  'additionalAttributes',
  'assignedEntities',
];

const isEmpty = (value: unknown) => !value || (Array.isArray(value) && value.length === 0);

/** The glossary's part of one push. Atlas's terms are read only if it comes to need them. */
export class Terms {
  /** The ids of the terms that were deleted here. */
  readonly deleted: Set<string>;
  /** A link was removed, so a term that was kept for it may go. */
  mayBeUnused = false;
  readonly #run: Run;
  readonly #dryRun: boolean;
  readonly #covers: (id: string) => boolean;
  readonly #ensured = new Set<string>();
  #descriptions: Map<string, string | null> | undefined;
  #remote: Map<string, Term> | undefined;
  #home: string | undefined;

  constructor(run: Run, dryRun: boolean, covers: (id: string) => boolean) {
    [this.#run, this.#dryRun, this.#covers] = [run, dryRun, covers];
    this.deleted = deletedTerms(run.context.store, run.connection.workspace);
  }

  /** The terms that the workspace itself defines, with their descriptions. */
  get own(): Map<string, string | null> {
    if (this.#descriptions) return this.#descriptions;
    const { context, connection } = this.#run;
    const terms = listTerms(context.store, connection).filter(({ id }) => this.#covers(id));
    const notes = loadNotes(
      context.store,
      connection.workspace,
      terms.map(({ id }) => id),
      this.deleted,
    );
    return (this.#descriptions = new Map(
      terms.flatMap(({ id, name }) =>
        notes.has(id) ? [[name, notes.get(id)?.texts.description ?? null]] : [],
      ),
    ));
  }

  /** Those of the names that Atlas has. Call `ensure` first. */
  resolve(names: string[]): Term[] {
    return names.flatMap((name) => this.#remote?.get(name) ?? []);
  }

  /** Creates or updates these terms. One of that name in any glossary is used, not doubled. */
  async ensure(names: Iterable<string>): Promise<void> {
    for (const name of names) {
      if (this.#ensured.has(name) || !this.#covers(namedId('term', name))) continue;
      this.#ensured.add(name);
      await this.#save(name, (await this.#read()).get(name), true);
    }
  }

  /** Takes back what Headwater put on terms that are no longer defined here. */
  async sweep(): Promise<void> {
    const { client, termSigner, context, connection } = this.#run;
    const listed = new Set(
      listTerms(context.store, connection).flatMap(({ id, name }) => (this.#covers(id) ? name : [])),
    );
    for (const [name, known] of await this.#read()) {
      if (
        this.own.has(name) ||
        this.#ensured.has(name) ||
        readMarks(known.additionalAttributes, termSigner).size === 0
      )
        continue;
      // Its assignments may have changed since the glossary was read.
      const term = await client.ask(Term, 'GET', termPath(known.guid));
      if (listed.has(name) || !this.#isOursAlone(term)) await this.#save(name, term, false);
      else await this.#write('remove', name, () => client.send('DELETE', termPath(term.guid)));
    }
  }

  #isOursAlone(term: Term): boolean {
    const { termSigner } = this.#run;
    const marks = readMarks(term.additionalAttributes, termSigner);
    return (
      marks.has(CREATED) &&
      unmarkedSummary(term, marks) === '' &&
      activeIn(term.assignedEntities).length === 0 &&
      Object.keys(term.additionalAttributes ?? {}).every((key) => signerOf(key) === termSigner) &&
      Object.entries(term).every(([key, value]) => BARE.includes(key) || isEmpty(value))
    );
  }

  async #read(): Promise<Map<string, Term>> {
    if (this.#remote) return this.#remote;
    const { client, scope } = this.#run;
    const { glossaries, terms } = await readGlossaries(client, scope.glossary);
    this.#home = glossaries.find(({ name }) => name === scope.glossary)?.guid;
    return (this.#remote = new Map(terms.toReversed().map(({ term }) => [termFrom(term.name), term])));
  }

  async #save(name: string, term: Term | undefined, isWanted: boolean): Promise<void> {
    const { client, termSigner, tally, scope } = this.#run;
    const before = readMarks(term?.additionalAttributes, termSigner);
    const marks = new Set(!term || before.has(CREATED) ? [CREATED] : []);
    const own = (isWanted && this.own.get(name)) || null;
    const theirs = term && unmarkedSummary(term, before);
    if (own && theirs && own !== theirs) tally.omit('Atlas has its own description, which stays', name);
    if (own && !theirs) marks.add(textMark('description', own));
    const changed = {
      shortDescription: theirs ? term.shortDescription : own,
      additionalAttributes: withMarks(term?.additionalAttributes, termSigner, marks),
    };
    if (term && isDeepStrictEqual(marks, before)) tally.unchanged++;
    else if (term)
      await this.#write('update', name, async () =>
        client.send('PUT', termPath(term.guid), {
          ...(await client.ask(Term, 'GET', termPath(term.guid))),
          ...changed,
        }),
      );
    else {
      const draft = (glossaryGuid: string) => ({
        name: termNameOf(name),
        anchor: { glossaryGuid },
        ...changed,
      });
      if (this.#dryRun) this.#remote?.set(name, { ...draft(''), guid: `-${name}` });
      await this.#write('add', name, async () => {
        this.#home ??= (await client.ask(Glossary, 'POST', '/glossary', { name: scope.glossary })).guid;
        this.#remote?.set(name, await client.ask(Term, 'POST', '/glossary/term', draft(this.#home)));
      });
    }
  }

  async #write(action: AtlasChange['action'], name: string, send: () => Promise<unknown>): Promise<void> {
    const id = namedId('term', name);
    if (this.#dryRun || (await isolating(this.#run, [{ id }], send)).length > 0)
      this.#run.tally.changes.push({ action, thing: 'term', entity: id, detail: termNameOf(name) });
  }
}
