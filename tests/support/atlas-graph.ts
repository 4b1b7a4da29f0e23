// The entities of the stand-in for Atlas.
import { nextGuid } from './guid.ts';
import { isDeepStrictEqual } from 'node:util';
import { AtlasTypes, refuse } from './atlas-types.ts';

type Status = 'ACTIVE' | 'DELETED';

export interface Vertex {
  guid: string;
  typeName: string;
  status: Status;
  attributes: Record<string, any>;
  customAttributes?: Record<string, string>;
  classifications: any[];
  edges: Edge[];
}

interface Edge {
  guid: string;
  relationship: string;
  ends: [Vertex, Vertex];
  status: Status;
}

export class AtlasGraph {
  readonly types = new AtlasTypes();
  readonly vertices = new Map<string, Vertex>();
  readonly #active = new Map<string, Vertex>();
  readonly #notify: (notification: object) => void;

  constructor(notify: (notification: object) => void) {
    this.#notify = notify;
  }

  byGuid(guid: string): Vertex {
    return (
      this.vertices.get(guid) ?? refuse('404-00-005', `Given instance guid ${guid} is invalid/not found`)
    );
  }

  byName(typeName: string, qualifiedName: string): Vertex | undefined {
    this.types.def(typeName, 'entityDefs');
    return this.#active.get(`${typeName} ${qualifiedName}`);
  }

  add(typeName: string, attributes: Record<string, unknown>): Vertex {
    const vertex: Vertex = {
      guid: nextGuid(),
      typeName,
      status: 'ACTIVE',
      attributes,
      classifications: [],
      edges: [],
    };
    this.vertices.set(vertex.guid, vertex);
    this.#active.set(`${typeName} ${attributes.qualifiedName}`, vertex);
    return vertex;
  }

  /** All or nothing. */
  upsert(entities: any[]) {
    if (!entities?.length) refuse('400-00-01A', 'invalid parameters: no entities to create/update.');
    const checked = entities.map((entity) => this.#check(entity, entities));
    const byPlaceholder = new Map<string, Vertex>();
    const written = checked.map(({ entity, attributes, links }) => {
      const known =
        this.vertices.get(entity.guid) ?? this.byName(entity.typeName, entity.attributes.qualifiedName);
      const vertex = known ?? this.add(entity.typeName, attributes);
      const before = known && this.#gist(known);
      Object.assign(vertex.attributes, attributes);
      if (entity.customAttributes) vertex.customAttributes = entity.customAttributes;
      if (!known) vertex.classifications = entity.classifications ?? [];
      if (/^-/.test(entity.guid)) byPlaceholder.set(entity.guid, vertex);
      return { vertex, links, before };
    });
    for (const { vertex, links } of written)
      for (const { name, references } of links)
        this.#relink(
          vertex,
          name,
          references.map((each) => byPlaceholder.get(each.guid) ?? this.#resolve(each)!),
        );
    const mutatedEntities: Record<string, object[]> = {};
    for (const { vertex, before } of written) {
      const operation = !before ? 'CREATE' : isDeepStrictEqual(before, this.#gist(vertex)) ? null : 'UPDATE';
      if (!operation) continue;
      (mutatedEntities[operation] ??= []).push(this.header(vertex));
      this.#announce(`ENTITY_${operation}`, vertex);
    }
    return {
      ...(Object.keys(mutatedEntities).length > 0 && { mutatedEntities }),
      guidAssignments: Object.fromEntries(
        [...byPlaceholder].map(([placeholder, { guid }]) => [placeholder, guid]),
      ),
    };
  }

  /** Soft. A missing entity is no error. */
  remove(guids: string[]) {
    const doomed = guids
      .flatMap((guid) => this.vertices.get(guid) ?? [])
      .filter(({ status }) => status === 'ACTIVE');
    for (const vertex of doomed) {
      vertex.status = 'DELETED';
      this.#active.delete(`${vertex.typeName} ${vertex.attributes.qualifiedName}`);
      this.#announce('ENTITY_DELETE', vertex);
    }
    return doomed.length > 0 ? { mutatedEntities: { DELETE: doomed.map((each) => this.header(each)) } } : {};
  }

  classify(guids: string[], classification: any): void {
    const vertices = guids.map((guid) => this.byGuid(guid));
    for (const { guid, typeName, classifications } of vertices) {
      this.#checkClassification(classification, typeName);
      if (classifications.some((each) => each.typeName === classification.typeName))
        refuse('400-00-01A', `invalid parameters: entity: ${guid}, already associated with classification`);
    }
    for (const vertex of vertices) {
      vertex.classifications.push(classification);
      this.#announce('CLASSIFICATION_ADD', vertex);
    }
  }

  unclassify(guid: string, name: string): void {
    const vertex = this.byGuid(guid);
    const at = vertex.classifications.findIndex(({ typeName }) => typeName === name);
    if (at < 0) refuse('400-00-06D', `Classification ${name} is not associated with entity`);
    vertex.classifications.splice(at, 1);
    this.#announce('CLASSIFICATION_DELETE', vertex);
  }

  /** The vertices at the other end of its live relationships of that name. */
  linked(vertex: Vertex, name: string): Vertex[] {
    return this.#edges(vertex, name).flatMap(({ edge, other }) =>
      edge.status === 'ACTIVE' && other.status === 'ACTIVE' ? other : [],
    );
  }

  link(vertex: Vertex, name: string, other: Vertex): void {
    const { relationship, end } = this.types.ends(vertex.typeName).find((each) => each.name === name)!;
    const edge: Edge = {
      guid: nextGuid(),
      relationship,
      ends: end === 0 ? [vertex, other] : [other, vertex],
      status: 'ACTIVE',
    };
    for (const each of new Set(edge.ends)) each.edges.push(edge);
  }

  /** Also those that were deleted, as Atlas does. */
  related(vertex: Vertex, name: string) {
    return this.#edges(vertex, name).map(({ edge, other }) => ({
      guid: other.guid,
      typeName: other.typeName,
      entityStatus: other.status,
      displayText: other.attributes.name,
      relationshipType: edge.relationship,
      relationshipGuid: edge.guid,
      relationshipStatus: edge.status,
    }));
  }

  header(vertex: Vertex, more: string[] = []) {
    const { guid, typeName, status, attributes } = vertex;
    const classifications = this.#classifications(vertex);
    const shown = ['qualifiedName', 'name', 'description', 'owner', ...more].filter(
      (name) => attributes[name] != null,
    );
    return {
      guid,
      typeName,
      status,
      displayText: attributes.name,
      attributes: Object.fromEntries(shown.map((name) => [name, attributes[name]])),
      classificationNames: classifications.map((each) => each.typeName),
      ...(classifications.length > 0 && { classifications }),
    };
  }

  entity(vertex: Vertex, withRelationships = true) {
    const { guid, typeName, status, attributes, customAttributes } = vertex;
    const classifications = this.#classifications(vertex);
    const names = withRelationships ? this.types.ends(typeName).map(({ name }) => name) : [];
    return {
      guid,
      typeName,
      status,
      attributes: {
        ...Object.fromEntries(this.types.attributes(typeName).map(({ name }) => [name, null])),
        ...attributes,
      },
      customAttributes,
      relationshipAttributes: Object.fromEntries(names.map((name) => [name, this.related(vertex, name)])),
      ...(classifications.length > 0 && { classifications }),
    };
  }

  /** Its own, and those that spread to it through processes. */
  #classifications(vertex: Vertex): any[] {
    const upstream = new Set([vertex]);
    for (const each of upstream)
      for (const name of ['inputs', 'outputFromProcesses'])
        for (const other of this.linked(each, name)) upstream.add(other);
    return [...upstream].flatMap((from) =>
      from.classifications
        .filter(({ propagate = true }) => propagate || from === vertex)
        .map((each) => ({ propagate: true, ...each, entityGuid: from.guid, entityStatus: from.status })),
    );
  }

  #edges(vertex: Vertex, name: string) {
    const own =
      vertex.edges.length > 0
        ? this.types.ends(vertex.typeName).find((each) => each.name === name)
        : undefined;
    return vertex.edges
      .filter(({ relationship, ends }) => relationship === own?.relationship && ends[own.end] === vertex)
      .map((edge) => ({ edge, other: edge.ends[1 - own!.end]! }));
  }

  #gist({ attributes, customAttributes, edges }: Vertex) {
    return structuredClone([attributes, customAttributes, edges.map(({ guid, status }) => guid + status)]);
  }

  #resolve({ guid, typeName, uniqueAttributes }: any): Vertex | undefined {
    return guid ? this.vertices.get(guid) : this.byName(typeName, uniqueAttributes?.qualifiedName);
  }

  #checkClassification({ typeName, attributes = {} }: any, entityType: string): void {
    const { entityTypes = [] } = this.types.def(typeName, 'classificationDefs');
    if (
      this.types.attributes(typeName).some(({ name, isOptional }) => !isOptional && attributes[name] == null)
    )
      refuse('400-00-01A', 'invalid parameters: mandatory attribute value missing');
    if (entityTypes.length > 0 && !this.types.ancestry(entityType).some((each) => entityTypes.includes(each)))
      refuse('400-00-055', `Entity cannot be classified by ${typeName}`);
  }

  #check(entity: any, all: any[]) {
    const { guid = '-', typeName, attributes: given = {}, relationshipAttributes = {} } = entity;
    this.types.def(typeName, 'entityDefs');
    if (!guid.startsWith('-')) this.byGuid(guid);
    for (const [key, value] of Object.entries<string>(entity.customAttributes ?? {}))
      if (!/^[\w-]{1,50}$/.test(key) || typeof value !== 'string' || value.length > 500)
        refuse('400-00-09A', 'Invalid custom attribute');
    for (const each of entity.classifications ?? []) this.#checkClassification(each, typeName);
    const links = this.types.ends(typeName).flatMap(({ name, other }) => {
      const references: any[] | undefined = relationshipAttributes[name] ?? given[name];
      for (const reference of references ?? []) {
        const target =
          this.#resolve(reference) ?? all.find((each) => reference.guid && each.guid === reference.guid);
        if (!target) refuse('404-00-00A', `Referenced entity ${JSON.stringify(reference)} is not found`);
        if (!this.types.ancestry(target.typeName).includes(other))
          refuse('400-00-036', 'invalid relationshipDef');
      }
      return references ? { name, references } : [];
    });
    return { entity, links, attributes: this.types.check(typeName, given) };
  }

  /** A list replaces the one before. */
  #relink(vertex: Vertex, name: string, targets: Vertex[]): void {
    const live = this.#edges(vertex, name).filter(({ edge }) => edge.status === 'ACTIVE');
    for (const { edge, other } of live) if (!targets.includes(other)) edge.status = 'DELETED';
    for (const target of new Set(targets))
      if (!live.some(({ other }) => other === target)) this.link(vertex, name, target);
  }

  #announce(operationType: string, vertex: Vertex): void {
    if (vertex.typeName === 'AtlasGlossaryTerm') return;
    this.#notify({
      type: 'ENTITY_NOTIFICATION_V2',
      operationType,
      eventTime: Date.now(),
      entity: this.header(vertex),
    });
  }
}
