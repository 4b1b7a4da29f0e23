import type { Side } from '../../../shared/contract/payload.ts';
import { onSide } from '../../../shared/metadata/field-paths.ts';
import { SENSITIVE_WORD, sensitiveAmong } from '../../../shared/metadata/sensitive.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { fieldsOfSchema, taggedOf } from '../schemas/fields.ts';
import { isWithin } from './rules.ts';

/** A schema's text may spell any other character as an escape. */
const asciiWords = (tag: string) => tag.match(/[a-z0-9]+/g) ?? [];

/** Most schemas hold no such word, and need not be parsed. `defined` are the team's own sensitive tags. */
export const mayTagSensitive = (
  { text, references, pathTags = {} }: SchemaBundle,
  defined: string[] = [],
): boolean =>
  [text, ...references.map((each) => each.text), JSON.stringify(pathTags)].some(
    (each) =>
      SENSITIVE_WORD.test(each) ||
      defined.some((tag) => asciiWords(tag).every((word) => each.toLowerCase().includes(word))),
  );

/** The paths that a schema tags as sensitive. If they cannot be told, the whole side. */
export function schemaPaths(
  schema: SchemaBundle,
  side: Side,
  message: string | undefined,
  defined: string[] = [],
): string[] {
  if (!mayTagSensitive(schema, defined)) return [];
  // Without its name, the record could be any message of the file.
  if (schema.type === 'protobuf' && message === undefined) return [side];
  try {
    return taggedOf(fieldsOfSchema(schema, schema.type === 'protobuf' ? message : undefined))
      .filter(({ tags }) => tags.some(sensitiveAmong(defined)))
      .map(({ path }) => onSide(side, path));
  } catch {
    return [side];
  }
}

/** Whether the schema has a place for each path: the field itself, or one above it whose content it leaves open. */
export function declaresAll(
  schema: SchemaBundle,
  side: Side,
  message: string | undefined,
  paths: string[],
): boolean {
  try {
    const fields = fieldsOfSchema(schema, schema.type === 'protobuf' ? message : undefined).map(({ path }) =>
      onSide(side, path),
    );
    const isLeaf = (field: string) => !fields.some((other) => other !== field && isWithin(other, field));
    return paths.every((path) =>
      fields.some((field) => isWithin(field, path) || (isWithin(path, field) && isLeaf(field))),
    );
  } catch {
    return false;
  }
}
