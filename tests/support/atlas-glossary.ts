// The glossaries of the stand-in for Atlas. None of this sends a notification.
import { nextGuid } from './guid.ts';
import type { AtlasGraph } from './atlas-graph.ts';
import { refuse } from './atlas-types.ts';

function checkName(name: unknown): void {
  if (typeof name !== 'string' || !/^[^@.<>]+$/.test(name))
    refuse('400-00-083', 'name cannot contain following special chars: @ . < >');
}

export class AtlasGlossaries {
  readonly glossaries: any[] = [];
  readonly #terms = new Map<string, any>();
  readonly #graph: AtlasGraph;

  constructor(graph: AtlasGraph) {
    this.#graph = graph;
  }

  create({ name }: any) {
    checkName(name);
    if (this.glossaries.some((each) => each.name === name))
      refuse('409-00-007', `Glossary ${name} already exists`);
    this.glossaries.push({ guid: nextGuid(), name, qualifiedName: name });
    return this.glossaries.at(-1);
  }

  terms(glossaryGuid?: string): any[] {
    return [...this.#terms.keys()]
      .map((guid) => this.term(guid))
      .filter(({ anchor }) => anchor.glossaryGuid === (glossaryGuid ?? anchor.glossaryGuid));
  }

  term(guid: string) {
    const term =
      this.#terms.get(guid) ?? refuse('404-00-005', `Given instance guid ${guid} is invalid/not found`);
    const assignedEntities = this.#graph.related(this.#graph.byGuid(guid), 'assignedEntities');
    return { ...term, ...(assignedEntities.length > 0 && { assignedEntities }) };
  }

  createTerm(term: any) {
    const qualifiedName = this.#qualify(term);
    if (this.#graph.byName('AtlasGlossaryTerm', qualifiedName))
      refuse('409-00-009', `Glossary term ${qualifiedName} already exists`);
    const { guid } = this.#graph.add('AtlasGlossaryTerm', { name: term.name, qualifiedName });
    return this.#keep(guid, term);
  }

  /** What is left out is lost. */
  updateTerm(guid: string, term: any) {
    this.term(guid);
    return this.#keep(guid, term);
  }

  deleteTerm(guid: string): void {
    if (this.#graph.linked(this.#graph.byGuid(guid), 'assignedEntities').length > 0)
      refuse('400-00-086', 'Term has been assigned to entities');
    this.#terms.delete(guid);
    this.#graph.remove([guid]);
  }

  assign(guid: string, entities: any[]): void {
    const [term, targets] = [this.#graph.byGuid(guid), entities.map((each) => this.#graph.byGuid(each.guid))];
    if (targets.some((each) => this.#graph.linked(term, 'assignedEntities').includes(each)))
      refuse('409-00-004', 'relationship already exists');
    for (const target of targets) this.#graph.link(term, 'assignedEntities', target);
  }

  unassign(guid: string, entities: any[]): void {
    const { edges } = this.#graph.byGuid(guid);
    for (const { guid: entity, relationshipGuid } of entities) {
      const edge = edges.find(
        (each) => each.guid === relationshipGuid && each.ends[1].guid === entity && each.status === 'ACTIVE',
      );
      (edge ?? refuse('400-00-080', 'Missing or wrong relationshipGuid')).status = 'DELETED';
    }
  }

  #qualify({ name, anchor }: any): string {
    checkName(name);
    const glossary = this.glossaries.find(({ guid }) => guid === anchor?.glossaryGuid);
    return `${name}@${(glossary ?? refuse('400-00-072', 'Mandatory anchor attribute is missing')).name}`;
  }

  #keep(guid: string, { assignedEntities, ...term }: any) {
    const given = Object.entries(term).filter(([, value]) => value !== null);
    this.#terms.set(guid, { ...Object.fromEntries(given), guid, qualifiedName: this.#qualify(term) });
    return this.term(guid);
  }
}
