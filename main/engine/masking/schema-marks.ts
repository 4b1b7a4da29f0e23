import type { Side } from '../../../shared/contract/payload.ts';
import { onSide } from '../../../shared/field-paths.ts';
import { isSensitiveTag, SENSITIVE_WORD } from '../../../shared/sensitive.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { fieldsOfSchema, taggedOf } from '../schemas/fields.ts';

/** Most schemas hold no such word, and need not be parsed. */
export const mayTagSensitive = ({ text, references, pathTags = {} }: SchemaBundle): boolean =>
  [text, ...references.map((each) => each.text), JSON.stringify(pathTags)].some((each) =>
    SENSITIVE_WORD.test(each),
  );

/** The paths that a schema tags as sensitive. If they cannot be told, the whole side. */
export function schemaPaths(schema: SchemaBundle, side: Side, message: string | undefined): string[] {
  if (!mayTagSensitive(schema)) return [];
  // Without its name, the record could be any message of the file.
  if (schema.type === 'protobuf' && message === undefined) return [side];
  try {
    return taggedOf(fieldsOfSchema(schema, schema.type === 'protobuf' ? message : undefined))
      .filter(({ tags }) => tags.some(isSensitiveTag))
      .map(({ path }) => onSide(side, path));
  } catch {
    return [side];
  }
}
