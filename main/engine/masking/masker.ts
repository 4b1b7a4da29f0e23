import type { Payload, Side } from '../../../shared/contract/payload.ts';
import { jsonOf, MASK, textIsJson } from '../../../shared/payloads/payload.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { maskJson } from './mask-json.ts';
import { maskCsv, xmlOf } from './mask-text.ts';
import { Rule, stepsOf } from './rules.ts';
import { declaresAll, mayTagSensitive, schemaPaths } from './schema-marks.ts';

/** What to hide in one topic. Plain data, since it is sent to the scanner's threads. */
export interface MaskPlan {
  /** Such as `value.customer.email`, `key` or `headers.authorization`. */
  paths: string[];
  /** The team's own sensitive tags, which count in a record's schema like the built-in ones. */
  tags?: string[];
}

export interface Masker {
  /** Whether `mask` could change anything on that side. If not, it is not called. */
  covers(side: Side, schema: SchemaBundle | undefined): boolean;
  /** Takes a whole payload, and the schema that it was written with, whose own tags count too. */
  mask(side: Side, payload: Payload, schema: SchemaBundle | undefined): Payload;
  maskHeader(name: string, value: Payload): Payload;
}

/** Nothing of the original is kept but its size and its schema: a note or an error may quote it. */
function hidden(payload: Payload, masked: string[]): Payload {
  const { format, bytes, schema, error } = payload;
  const isJson = textIsJson(payload);
  return {
    format: isJson ? format : 'text',
    text: isJson ? JSON.stringify(MASK) : MASK,
    bytes,
    truncated: false,
    ...(schema && { schema }),
    ...(error !== undefined && { error: 'It could not be decoded. Reveal it to see why.' }),
    masked,
  };
}

const withheld = (payload: Payload, { paths }: Rule, why: string): Payload => ({
  ...hidden(payload, paths),
  note: `Withheld whole: it may hold masked fields, and ${why}.`,
});

/** These have the names that the reader gave them, which any bytes can be made to fit. */
const hasBorrowedNames = ({ format, guessed, schema }: Payload) =>
  format === 'csv' || guessed === true || (format === 'protobuf' && !schema);

function maskPayload(payload: Payload, rule: Rule): Payload {
  if (payload.format === 'absent') return payload;
  if (rule.whole !== null) return hidden(payload, [rule.whole]);
  if (payload.bytes === 0) return payload;
  if (payload.error !== undefined) return withheld(payload, rule, 'it could not be decoded');
  if (payload.truncated) return withheld(payload, rule, 'it is too large to be read whole');
  const json = jsonOf(payload);
  const masked: string[] = [];
  const maskedJson = json === null ? null : maskJson(json, rule, masked);
  if (
    json === null ||
    maskedJson === null ||
    (hasBorrowedNames(payload) && masked.length < rule.paths.length)
  )
    return withheld(payload, rule, `they cannot be found in it as ${payload.format}`);
  if (masked.length === 0) return payload;
  if (textIsJson(payload)) return { ...payload, text: maskedJson, masked };
  const text = payload.format === 'csv' ? maskCsv(payload.text, json, maskedJson) : xmlOf(maskedJson);
  return text === null
    ? withheld(payload, rule, 'they cannot be told from the rest')
    : { ...payload, text, fields: maskedJson, masked };
}

/** `headers.user.email` may mean a header of that name, or a part of the header `user`. It masks both. */
function headerMasks(paths: string[]): Map<string, string> {
  const byName = new Map<string, string>();
  for (const path of paths) {
    const [side, ...steps] = stepsOf(path);
    if (side !== 'headers') continue;
    const names = steps.filter((step) => step !== null);
    if (names.length === 0) byName.set('*', path);
    for (const at of names.keys())
      byName.set(
        names
          .slice(0, at + 1)
          .join('.')
          .toLowerCase(),
        path,
      );
  }
  return byName;
}

export function isHeaderMasked(paths: string[]): (name: string) => boolean {
  const headers = headerMasks(paths);
  return (name) => headers.has(name.toLowerCase()) || headers.has('*');
}

export function openMasker({ paths, tags }: MaskPlan): Masker {
  const planned = { key: Rule.of('key', paths), value: Rule.of('value', paths) };
  const headers = headerMasks(paths);
  /** By side and message. Null for a schema that tags nothing. */
  const bySchema = new WeakMap<SchemaBundle, Record<Side, Map<string | undefined, Rule | null>> | null>();

  function rulesOf(schema: SchemaBundle) {
    let rules = bySchema.get(schema);
    if (rules === undefined)
      bySchema.set(
        schema,
        (rules = mayTagSensitive(schema, tags) ? { key: new Map(), value: new Map() } : null),
      );
    return rules;
  }

  function ruleFor(side: Side, schema: SchemaBundle | undefined, message: string | undefined): Rule | null {
    const rules = schema && rulesOf(schema)?.[side];
    if (!rules) return planned[side];
    let rule = rules.get(message);
    if (rule === undefined)
      rules.set(message, (rule = Rule.of(side, [...paths, ...schemaPaths(schema, side, message, tags)])));
    return rule;
  }

  const fits = new Map<string, boolean>();

  /** A side has one local file. If it lacks a masked field, it may show that field under another name. */
  function fileFits(side: Side, schema: SchemaBundle, message: string | undefined): boolean {
    const key = `${side} ${message}`;
    if (!fits.has(key)) fits.set(key, declaresAll(schema, side, message, planned[side]?.paths ?? []));
    return fits.get(key) as boolean;
  }

  return {
    covers: (side, schema) => planned[side] !== null || (schema !== undefined && rulesOf(schema) !== null),
    mask(side, payload, schema) {
      const rule = ruleFor(side, schema, payload.schema?.name);
      if (!rule) return payload;
      const isFromFile = schema && payload.schema?.file && payload.error === undefined;
      if (isFromFile && rule.whole === null && !fileFits(side, schema, payload.schema?.name))
        return withheld(payload, rule, 'the schema file does not have them all');
      return maskPayload(payload, rule);
    },
    maskHeader(name, value) {
      if (headers.size === 0 || value.format === 'absent') return value;
      const path = headers.get(name.toLowerCase()) ?? headers.get('*');
      return path === undefined ? value : hidden(value, [path]);
    },
  };
}
