// Judges one record by the topic's schema. Decoding proves Avro and Protobuf; JSON has to be validated.
import type { Payload, Side } from '../../../shared/contract/payload.ts';
import { onSide } from '../../../shared/metadata/field-paths.ts';
import { textIsJson } from '../../../shared/payloads/payload.ts';
import { fail } from '../../../shared/problem.ts';
import { reasonOf } from '../formats/cursor.ts';
import { Misfit } from '../formats/input.ts';
import { jsonSchemaCheck } from '../formats/json-schema.ts';
import { fieldsOfSchema } from '../schemas/fields.ts';
import type { SchemaBundle } from '../registry/types.ts';
import type { Expected } from './expected-schemas.ts';
import type { Judge } from './field-rules.ts';
import type { Mark } from './tally.ts';

type Validate = (payload: Payload) => Mark;

const UNDECODABLE = { why: 'not decodable with its schema' };

async function validatorOf(bundle: SchemaBundle, side: Side): Promise<Validate> {
  const { RE2_ONLY } = await import('../formats/schema-patterns.ts');
  const check = await jsonSchemaCheck(bundle, { regExp: RE2_ONLY });
  const declared = new Set(fieldsOfSchema(bundle).map(({ path }) => onSide(side, path)));
  return (payload) => {
    if (payload.masked?.length) return 'hidden';
    if (payload.truncated) return 'unreadable';
    try {
      check(payload.text.replace(/^\ufeff/, ''), side);
      return 'pass';
    } catch (error) {
      if (!(error instanceof Misfit)) return 'unreadable';
      // A name that the schema does not declare is the record's own data.
      const path = error.path.replace(/\[\d+\]/g, '[]');
      return { why: declared.has(path) ? `invalid at ${path}` : 'invalid by its JSON Schema' };
    }
  };
}

export async function schemaJudge(expected: Expected, side: Side): Promise<Judge> {
  const bundles = expected.from === 'file' ? [expected.bundle] : expected.subjects.flat();
  const validators = new Map<SchemaBundle | undefined, Validate>();
  try {
    for (const bundle of bundles)
      if (bundle.type === 'json-schema') validators.set(bundle, await validatorOf(bundle, side));
  } catch (error) {
    fail(
      'bad-schema',
      `Its JSON Schema cannot be used: ${reasonOf(error)}.`,
      "Patterns must be in RE2's syntax, with no lookaround.",
    );
  }

  function writtenWith(bundle: SchemaBundle, payload: Payload): Mark {
    if (payload.error !== undefined)
      // The decoder's words for a schema that it could not get, which is no fault of the record.
      return /^It (was written with|seems to name)/.test(payload.error) ? 'unreadable' : UNDECODABLE;
    if (payload.note?.startsWith('The schema leaves')) return { why: 'longer than its schema' };
    // Protobuf skips a field of another number or type, so nearly any message decodes as any other.
    if (payload.note?.startsWith('Fields that the schema lacks'))
      return { why: 'written with a field that its schema lacks or types otherwise' };
    return validators.get(bundle)?.(payload) ?? 'pass';
  }

  function judge(payload: Payload): Mark {
    if (expected.from === 'file')
      // Where fields are masked, a record's own schema may have been used in place of the file.
      return payload.schema && !payload.schema.file ? 'hidden' : writtenWith(expected.bundle, payload);
    if (payload.schema) {
      const { id, guid } = payload.schema;
      const bundle = bundles.find((each) =>
        id === undefined ? guid !== undefined && each.guid === guid : each.id === id,
      );
      if (bundle) return writtenWith(bundle, payload);
      return id === undefined ? 'unreadable' : { why: 'written with a schema that is not of its subject' };
    }
    // Plain JSON names no version, and is held to the latest.
    const marks = textIsJson(payload)
      ? expected.subjects.flatMap((versions) => validators.get(versions.at(-1))?.(payload) ?? [])
      : [];
    return marks.includes('pass') ? 'pass' : (marks[0] ?? { why: 'written without a schema' });
  }

  return (message) => (message[side].format === 'absent' ? 'absent' : judge(message[side]));
}
