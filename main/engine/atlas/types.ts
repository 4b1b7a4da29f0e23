import { AtlasCode, type AtlasClient } from './client.ts';
import { classificationOf } from './names.ts';
import { TypeDefs, type TypeDef } from './wire.ts';

export const APPLICATION = 'headwater_application';
export const FLOW = 'headwater_flow';
export const DATASET = 'headwater_dataset';

const typeDef = (name: string, description: string, superTypes: string[], attributes: string[]) => ({
  name,
  description,
  serviceType: 'headwater',
  typeVersion: '1.0',
  superTypes,
  attributeDefs: attributes.map((attribute) => ({
    name: attribute,
    typeName: 'string',
    cardinality: 'SINGLE',
    isOptional: true,
    isUnique: false,
    isIndexable: false,
  })),
});

/** Atlas has no type for any of these. */
const OWN_TYPES = [
  typeDef(
    APPLICATION,
    'An application that reads or writes Kafka topics. Not every input need reach every output.',
    ['Process'],
    ['applicationType', 'applicationVersion', 'deployment', 'environment', 'service'],
  ),
  typeDef(FLOW, 'One dataset feeds another, through no known application.', ['Process'], []),
  typeDef(DATASET, 'A table, an index or a bucket beside a Kafka cluster.', ['DataSet'], ['headwaterId']),
];

const PRIMITIVES =
  'boolean byte short int long float double biginteger bigdecimal string date objectid'.split(' ');

/** The types of one Atlas, and the way to add those that a push needs. */
export class Types {
  readonly #defs = new Map<string, TypeDef>();
  readonly #present: Set<string>;
  readonly #classifications: Set<string>;

  constructor(defs: TypeDefs) {
    const all = Object.values(defs).flat();
    for (const def of [...OWN_TYPES.map((each) => ({ ...each, entityTypes: [] })), ...all])
      this.#defs.set(def.name, def);
    this.#present = new Set(all.map(({ name }) => name));
    this.#classifications = new Set(defs.classificationDefs.map(({ name }) => name));
  }

  static async read(client: AtlasClient): Promise<Types> {
    return new Types(await client.ask(TypeDefs, 'GET', '/types/typedefs'));
  }

  has(name: string): boolean {
    return this.#present.has(name);
  }

  /** The type, and all that it extends. */
  ancestry(name: string): string[] {
    const names = new Set([name]);
    for (const each of names) for (const parent of this.#defs.get(each)?.superTypes ?? []) names.add(parent);
    return [...names];
  }

  attributesOf(name: string): { name: string; required: boolean }[] {
    return this.ancestry(name)
      .flatMap((each) => this.#defs.get(each)?.attributeDefs ?? [])
      .map((each) => ({ name: each.name, required: !each.isOptional && each.defaultValue == null }));
  }

  classificationOf(tag: string): string {
    const isTaken = PRIMITIVES.includes(tag) || (this.#defs.has(tag) && !this.#classifications.has(tag));
    return classificationOf(tag, isTaken);
  }

  /** Why Atlas would refuse this classification on such an entity. */
  objection(classification: string, entityType: string): string | null {
    if (this.attributesOf(classification).some(({ required }) => required))
      return 'The classification needs attributes that a tag does not have';
    const fits = this.ancestry(classification).every((each) => {
      const allowed = this.#defs.get(each)?.entityTypes ?? [];
      return allowed.length === 0 || this.ancestry(entityType).some((type) => allowed.includes(type));
    });
    return fits ? null : 'The classification is for other types of entity';
  }

  /** A type that someone else has just created will do as well. */
  async ensure(client: AtlasClient, entityTypes: string[], classifications: string[]): Promise<void> {
    const missing = [
      ...OWN_TYPES.filter(({ name }) => entityTypes.includes(name)).map(
        (def) => ['entityDefs', def] as const,
      ),
      ...[...new Set(classifications)].map(
        (name) => ['classificationDefs', typeDef(name, 'A tag from Headwater.', [], [])] as const,
      ),
    ].filter(([, { name }]) => !this.has(name));
    for (const [kind, def] of missing) {
      await client.send('POST', '/types/typedefs', { [kind]: [def] }, [AtlasCode.TYPE_EXISTS]);
      this.#present.add(def.name);
    }
  }
}
