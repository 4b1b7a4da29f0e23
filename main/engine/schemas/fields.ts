import type { SchemaField } from '../../../shared/contract/schemas.ts';
import { childPath, EACH } from '../../../shared/metadata/field-paths.ts';
import { fail } from '../../../shared/problem.ts';
import { reasonOf } from '../formats/cursor.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { avroShape } from './avro-shape.ts';
import { jsonSchemaShape } from './json-schema-shape.ts';
import { tagsForNames } from './path-tags.ts';
import { protobufShape } from './protobuf-shape.ts';
import type { Member, Shape } from './shape.ts';

const MAX_FIELDS = 5000;
const MAX_DEPTH = 32;

const sorted = (tags: string[]) => [...new Set(tags)].sort();

/** A type, and all the branches that it may take. */
function branchesOf(shape: Shape): Shape[] {
  const branches = new Set([shape]);
  for (const branch of branches) for (const option of branch.options ?? []) branches.add(option);
  return [...branches];
}

function walk(root: Shape, pathTags: SchemaBundle['pathTags']): SchemaField[] {
  const fields = new Map<string, SchemaField>();
  let visits = 0;

  function tagsOf({ name, owner, tags }: Member, path: string): string[] {
    if (!pathTags) return tags;
    const dotted = decodeURIComponent(path.replaceAll(EACH, ''));
    const declared = owner ? [`${owner}.${name}`, `${owner.slice(owner.lastIndexOf('.') + 1)}.${name}`] : [];
    return [...tags, ...tagsForNames(pathTags, [dotted, `$.${dotted}`, ...declared])];
  }

  function tagsWithin(start: Shape, path: string, seen = new Set<object>()): string[] {
    return branchesOf(start).flatMap((shape) => {
      if (seen.has(shape.identity ?? shape)) return [];
      seen.add(shape.identity ?? shape);
      const inMembers = (shape.members?.() ?? []).flatMap((member) => {
        const inner = childPath(path, member.name);
        return [...tagsOf(member, inner), ...tagsWithin(member.shape, inner, seen)];
      });
      return [
        ...(shape.tags ?? []),
        ...inMembers,
        ...(shape.each ? tagsWithin(shape.each(), path + EACH, seen) : []),
      ];
    });
  }

  /** The branches of a union may each declare the same path. */
  function add(path: string, shape: Shape, member?: Member): SchemaField {
    const { type, nullable, tags, doc, ...earlier } = fields.get(path) ?? {};
    const field = {
      default: member?.default === undefined ? null : JSON.stringify(member.default),
      ...earlier,
      path,
      type: type === undefined || type === shape.type ? shape.type : `${type} | ${shape.type}`,
      nullable: Boolean(nullable || shape.nullable || member?.optional),
      doc: doc ?? (typeof member?.doc === 'string' ? member.doc : null),
      tags: sorted([...(tags ?? []), ...(member ? tagsOf(member, path) : [])]),
    };
    fields.set(path, field);
    return field;
  }

  function descend(field: SchemaField, start: Shape, path: string, ancestors: object[]): void {
    for (const shape of branchesOf(start)) {
      field.tags = sorted([...field.tags, ...(shape.tags ?? [])]);
      if (!shape.members && !shape.each) continue;
      const identity = shape.identity ?? shape;
      if (ancestors.includes(identity) || ancestors.length >= MAX_DEPTH || visits >= MAX_FIELDS) {
        field.tagsWithin = sorted([...(field.tagsWithin ?? []), ...tagsWithin(shape, path)]);
        continue;
      }
      for (const member of shape.members?.() ?? []) {
        const inner = childPath(path, member.name);
        visits++;
        descend(add(inner, member.shape, member), member.shape, inner, [...ancestors, identity]);
      }
      if (shape.each) descend(field, shape.each(), path + EACH, [...ancestors, identity]);
    }
  }

  const whole = add('', root);
  descend(whole, root, '', []);
  const isPlainRecord = branchesOf(root).some(({ members }) => members) && whole.tags.length === 0;
  if (isPlainRecord && !whole.tagsWithin?.length) fields.delete('');
  return [...fields.values()];
}

/** A schema's fields, and the full name of its record. */
export function readSchema(
  bundle: SchemaBundle,
  messageName?: string,
): { fields: SchemaField[]; name: string | null } {
  try {
    const read = { avro: avroShape, 'json-schema': jsonSchemaShape, protobuf: protobufShape }[bundle.type];
    const { shape, name } = read(bundle, messageName);
    return { fields: walk(shape, bundle.pathTags), name };
  } catch (error) {
    fail('bad-schema', `The schema cannot be read: ${reasonOf(error)}`, 'Correct it where it is kept.');
  }
}

/**
 * Each field, parents first, by its path from the payload's root: `items[].sku`, with `[]` also for the values of a
 * map. The empty path is the payload itself, listed if it is no record or has tags. Protobuf's message is the first
 * unless named. Throws `bad-schema`.
 */
export const fieldsOfSchema = (bundle: SchemaBundle, messageName?: string): SchemaField[] =>
  readSchema(bundle, messageName).fields;

/** For masking: a field whose own fields are not listed stands for them, with their tags. */
export const taggedOf = (fields: SchemaField[]): { path: string; tags: string[] }[] =>
  fields
    .map(({ path, tags, tagsWithin = [] }) => ({ path, tags: sorted([...tags, ...tagsWithin]) }))
    .filter(({ tags }) => tags.length > 0);
