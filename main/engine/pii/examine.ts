import { isUtf8 } from 'node:buffer';
import type { Side } from '../../../shared/contract/payload.ts';
import { uniqueBy } from '../../../shared/lists.ts';
import { onSide } from '../../../shared/metadata/field-paths.ts';
import { jsonOf } from '../../../shared/payloads/payload.ts';
import { SCHEMA_HEADER_MARKS } from '../formats/decoder.ts';
import type { Decoded } from '../formats/types.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { fieldsOfSchema } from '../schemas/fields.ts';
import type { SampledRecord } from '../schemas/sample.ts';
import { Columns, type Part } from './columns.ts';
import type { Column, Hit } from './detect/column.ts';
import { judge } from './detect/judge.ts';
import { parseExactly } from './within-text.ts';

export interface Detection extends Hit {
  field: string;
}

/** All that leaves a sample. It goes to disk and to the team, so it holds no value. */
export interface Examined {
  detections: Detection[];
  /** Records with a key or a value that could not be read, and those where it is the value. */
  undecoded: number;
  opaque: number;
  cut: boolean;
}

const isOpaque = ({ payload: { format, error, truncated, bytes } }: Decoded) =>
  bytes > 0 && (format === 'hex' || error !== undefined || truncated);

/** Avro and Protobuf write strings as they are, so some can be read without the schema. */
const legibleIn = (hex: string) =>
  Buffer.from(hex, 'hex')
    .toString('latin1')
    .match(/[ -~]{12,}/g)
    ?.join(';\n') ?? '';

function declaredBy(side: Side, schema: SchemaBundle, message: string | undefined): Part['declared'] {
  try {
    return new Map(fieldsOfSchema(schema, message).map(({ path, type }) => [onSide(side, path), type]));
  } catch {
    // Its names are then judged like those of a payload with no schema.
    return undefined;
  }
}

function partsOf(side: Side, records: SampledRecord[]): Part[] {
  const schemas = new Map<string, Part['declared']>();
  return records.flatMap(({ [side]: { payload, schema } }): Part | [] => {
    if (payload.format === 'absent') return [];
    if (payload.format === 'hex') return { structure: legibleIn(payload.text) };
    const json = payload.truncated || payload.error !== undefined ? null : jsonOf(payload);
    if (json === null) return { structure: payload.text };
    const structure = parseExactly(json);
    // Protobuf with no schema has numbers for names, which would pass for data.
    if (!schema)
      return {
        structure,
        declared: payload.format === 'protobuf' ? numberedFields(side, structure) : undefined,
      };
    const key = payload.schema ? JSON.stringify(payload.schema) : schema.text;
    if (!schemas.has(key)) schemas.set(key, declaredBy(side, schema, payload.schema?.name));
    return { structure, declared: schemas.get(key) };
  });
}

function numberedFields(
  path: string,
  value: unknown,
  found = new Map<string, string>(),
): Map<string, string> {
  found.set(path, '');
  if (Array.isArray(value)) for (const each of value) numberedFields(`${path}[]`, each, found);
  else if (typeof value === 'object' && value !== null)
    for (const [number, member] of Object.entries(value)) numberedFields(`${path}.${number}`, member, found);
  return found;
}

function headersOf({ headers }: SampledRecord): Part[] {
  const texts = headers.flatMap(({ key, value }) => {
    const name = key.toString();
    const isText = value && isUtf8(key) && isUtf8(value);
    return isText && !SCHEMA_HEADER_MARKS.some((mark) => name.includes(mark))
      ? { name, text: value.toString() }
      : [];
  });
  // A name may repeat. Each repeat counts as one more set of headers.
  const byName = [...Map.groupBy(texts, ({ name }) => name).values()];
  const rounds = byName.reduce((most, { length }) => Math.max(most, length), 0);
  return Array.from({ length: Math.min(rounds, 100) }, (_, round) => ({
    structure: Object.fromEntries(
      byName.flatMap(({ [round]: header }) => (header ? [[header.name, header.text]] : [])),
    ),
  }));
}

function sentence({ within }: Column, reason: string): string {
  if (within === null) return `${reason.charAt(0).toUpperCase()}${reason.slice(1)}.`;
  if (within === 'keys') return `Among its keys, ${reason}.`;
  if (within.wrapping === 'label')
    return `After a label in its text, ${reason.replace('its name', 'the label')}.`;
  return `In the ${within.wrapping} that it holds${within.path && `, at ${within.path}`}, ${reason}.`;
}

/** The personal data in sampled records: for each field and kind, the strongest evidence. */
export function examine(records: SampledRecord[], thisYear: number): Examined {
  const columns = new Columns();
  columns.add('key', partsOf('key', records));
  columns.add('value', partsOf('value', records));
  columns.add('headers', records.flatMap(headersOf));
  const detections = columns
    .list()
    .flatMap((column) =>
      judge(column, thisYear).map((hit) => ({
        ...hit,
        field: column.field,
        reason: sentence(column, hit.reason),
      })),
    )
    .sort((a, b) => a.confidence - b.confidence);
  return {
    detections: uniqueBy(detections, (each) => `${each.field} ${each.kind}`),
    undecoded: records.filter(({ key, value }) => isOpaque(key) || isOpaque(value)).length,
    opaque: records.filter(({ value }) => isOpaque(value)).length,
    cut: columns.cut,
  };
}
