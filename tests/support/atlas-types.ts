// The type system of the stand-in for Atlas, on Atlas's own models.
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

export const ATLAS_MODELS = ['0010-base_model', '1065-avro_model', '1070-kafka_model'].map((name) =>
  fileURLToPath(new URL(`atlas-models/${name}.json`, import.meta.url)),
);

/** `code` is such as 404-00-005. Its first part is the status; the rest is exact only where Headwater acts on it. */
export class AtlasError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }
}

export function refuse(code: string, message: string): never {
  throw new AtlasError(code, message);
}

const KINDS = [
  'enumDefs',
  'structDefs',
  'classificationDefs',
  'entityDefs',
  'relationshipDefs',
  'businessMetadataDefs',
];
const optional = (name: string, typeName: string) => ({
  name,
  typeName,
  cardinality: 'SINGLE',
  isOptional: true,
});

export class AtlasTypes {
  readonly defs: Record<string, any[]> = Object.fromEntries(KINDS.map((kind) => [kind, []]));
  readonly #byName = new Map<string, { kind: string; def: any }>();

  constructor() {
    for (const path of ATLAS_MODELS) this.#add(JSON.parse(readFileSync(path, 'utf8')));
    // What Atlas's patches and its glossary model add.
    this.#byName
      .get('kafka_topic')!
      .def.attributeDefs.push(optional('partitionCount', 'int'), optional('replicationFactor', 'int'));
    const [endDef1, endDef2] = [
      { type: 'AtlasGlossaryTerm', name: 'assignedEntities', cardinality: 'SET' },
      { type: 'Referenceable', name: 'meanings', cardinality: 'SET' },
    ];
    this.#add({
      entityDefs: [{ name: 'AtlasGlossaryTerm' }],
      relationshipDefs: [{ name: 'AtlasGlossarySemanticAssignment', endDef1, endDef2 }],
    });
  }

  create(typeDefs: any): void {
    for (const kind of KINDS)
      for (const { name, superTypes = [] } of typeDefs[kind] ?? []) {
        const legal = kind === 'classificationDefs' ? /^[a-zA-Z][\w .]*$/ : /^[a-zA-Z][\w ]*$/;
        if (!legal.test(name)) refuse('400-00-019', `${name}: invalid name`);
        if (this.#byName.has(name) || ['string', 'int', 'date'].includes(name))
          refuse('409-00-001', `Given type ${name} already exists`);
        for (const parent of superTypes)
          if (this.#byName.get(parent)?.kind !== kind)
            refuse('404-00-001', `Given typename ${parent} was invalid`);
      }
    this.#add(typeDefs);
  }

  def(name: string, kind: string): any {
    const known = this.#byName.get(name);
    if (known?.kind === kind) return known.def;
    refuse(kind === 'entityDefs' ? '400-00-014' : '404-00-008', `${name}: Unknown/invalid typename`);
  }

  ancestry(name: string): string[] {
    return [
      name,
      ...(this.#byName.get(name)?.def.superTypes ?? []).flatMap((each: string) => this.ancestry(each)),
    ];
  }

  attributes(name: string): any[] {
    return this.ancestry(name).flatMap((each) => this.#byName.get(each)?.def.attributeDefs ?? []);
  }

  /** The relationships that such an entity has, each with its own end and the type at the other. */
  ends(name: string): { relationship: string; name: string; end: 0 | 1; other: string }[] {
    const types = this.ancestry(name);
    return this.defs.relationshipDefs!.flatMap(({ name: relationship, endDef1, endDef2 }) =>
      [
        { relationship, type: endDef1.type, name: endDef1.name, end: 0 as const, other: endDef2.type },
        { relationship, type: endDef2.type, name: endDef2.name, end: 1 as const, other: endDef1.type },
      ].filter(({ type }) => types.includes(type)),
    );
  }

  /** Unknown attributes are ignored, and the required ones are needed on an update too. */
  check(typeName: string, given: Record<string, unknown>): Record<string, unknown> {
    const relationships = this.ends(typeName).map(({ name }) => name);
    const declared = this.attributes(typeName).filter(({ name }) => !relationships.includes(name));
    for (const { name, typeName: type, isOptional } of declared) {
      const value = given[name];
      if (value == null && !isOptional)
        refuse('404-00-007', `${typeName}.${name}: mandatory attribute value missing`);
      if (
        value != null &&
        (type === 'int' ? !Number.isInteger(value) : type === 'string' && typeof value !== 'string')
      )
        refuse('404-00-007', `${typeName}.${name}: invalid value for type ${type}`);
    }
    return Object.fromEntries(
      Object.entries(given).filter(([name]) => declared.some((each) => each.name === name)),
    );
  }

  #add(typeDefs: any): void {
    for (const kind of KINDS)
      for (const def of typeDefs[kind] ?? []) {
        this.defs[kind]!.push(def);
        this.#byName.set(def.name, { kind, def });
      }
  }
}
