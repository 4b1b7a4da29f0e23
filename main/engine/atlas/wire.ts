// What Atlas answers, as far as it is used. Atlas leaves out whatever is empty.
import { z } from 'zod';
import { sparse } from '../endpoints/answers.ts';
import { Schedule } from '../ranger/wire.ts';

export const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const mapOf = <Value extends z.ZodType>(value: Value) =>
  z
    .record(z.string(), value)
    .nullish()
    .transform((map) => map ?? {});

export const Header = z.object({
  guid: z.string(),
  typeName: z.string(),
  attributes: mapOf(z.unknown()),
  classifications: listOf(
    z.object({ typeName: z.string(), entityGuid: z.string().nullish(), validityPeriods: listOf(Schedule) }),
  ),
});
export type Header = z.infer<typeof Header>;

export const Entity = Header.extend({
  status: z.string().nullish(),
  relationshipAttributes: mapOf(z.unknown()),
  customAttributes: mapOf(z.string().nullable()),
  businessAttributes: mapOf(z.unknown()),
  labels: listOf(z.string()),
});
export type Entity = z.infer<typeof Entity>;

const Related = z.object({
  guid: z.string(),
  typeName: z.string().catch(''),
  displayText: z.string().catch(''),
  relationshipGuid: z.string().catch(''),
  entityStatus: z.string().catch('ACTIVE'),
  relationshipStatus: z.string().catch('ACTIVE'),
});
export type Related = z.infer<typeof Related>;

/** After a soft delete, Atlas still lists the other end. */
export const activeIn = (list: unknown): Related[] =>
  [list ?? []].flat().flatMap((each) => {
    const related = Related.safeParse(each).data;
    return related?.entityStatus === 'ACTIVE' && related.relationshipStatus === 'ACTIVE' ? related : [];
  });

export const related = (entity: Entity | undefined, name: string): Related[] =>
  activeIn(entity?.relationshipAttributes[name]);

export const guidsOf = (items: { guid: string }[]): string[] => [...new Set(items.map(({ guid }) => guid))];

export function textOf({ attributes }: Header, name: string): string {
  const value = attributes[name];
  return typeof value === 'string' ? value : '';
}

export const qualifiedNameOf = (entity: Header): string => textOf(entity, 'qualifiedName');

/** Without those that have spread to it from another entity or from a term. */
export const directClassifications = ({ guid, classifications }: Entity): string[] =>
  classifications.filter(({ entityGuid }) => (entityGuid ?? guid) === guid).map(({ typeName }) => typeName);

export const Glossary = z.object({ guid: z.string(), name: z.string() });
export type Glossary = z.infer<typeof Glossary>;

/** An update replaces the whole term, so what is not known here is kept. */
export const Term = z.looseObject({
  guid: z.string(),
  name: z.string(),
  shortDescription: z.string().nullish(),
  longDescription: z.string().nullish(),
  abbreviation: z.string().nullish(),
  anchor: z.looseObject({ glossaryGuid: z.string() }),
  additionalAttributes: z.record(z.string(), z.unknown()).nullish(),
});
export type Term = z.infer<typeof Term>;

const TypeDef = z.object({
  name: z.string(),
  superTypes: listOf(z.string()),
  entityTypes: listOf(z.string()),
  attributeDefs: listOf(
    z.object({ name: z.string(), isOptional: z.boolean().nullish(), defaultValue: z.unknown().optional() }),
  ),
});
export type TypeDef = z.infer<typeof TypeDef>;

export const TypeDefs = z.object({
  entityDefs: z.array(TypeDef),
  classificationDefs: listOf(TypeDef),
  enumDefs: listOf(TypeDef),
  structDefs: listOf(TypeDef),
  relationshipDefs: listOf(TypeDef),
  businessMetadataDefs: listOf(TypeDef),
});
export type TypeDefs = z.infer<typeof TypeDefs>;

export const Mutation = sparse({ guidAssignments: mapOf(z.string()) }, ['mutatedEntities']);
