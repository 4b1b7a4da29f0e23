import { scalarText } from '../../../../shared/json-object.ts';
import type { SchemaBundle } from '../../registry/types.ts';
import { SchemaError } from '../codec.ts';
import { reasonOf } from '../cursor.ts';
import { Digits, faultyLine, isObject, parseExact } from '../exact-json.ts';

const PRIMITIVES = ['null', 'boolean', 'int', 'long', 'float', 'double', 'bytes', 'string'] as const;

export type Logical =
  | { is: 'decimal'; scale: number; precision: number }
  | { is: 'date' | 'uuid' | 'duration' }
  /** `digits` of a second's fraction. */
  | { is: 'time' | 'timestamp' | 'local-timestamp'; digits: number };

export interface AvroField {
  name: string;
  type: AvroType;
  default?: unknown;
}

export type AvroType = { logical?: Logical } & (
  | { kind: (typeof PRIMITIVES)[number] }
  | { kind: 'record'; name: string; fields: AvroField[] }
  | { kind: 'enum'; name: string; symbols: string[] }
  | { kind: 'fixed'; name: string; size: number }
  | { kind: 'array' | 'map'; of: AvroType }
  | { kind: 'union'; branches: AvroType[] }
);

const DIGITS: Record<string, number> = { millis: 3, micros: 6, nanos: 9 };
const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0;

/** Hand-written schemas have "2" and 2.0, which would otherwise turn an amount into base64. */
function countOf(written: unknown): unknown {
  const text = written instanceof Digits ? written.text : written;
  return typeof text === 'string' && /^\d+(\.0+)?$/.test(text) ? Number(text) : written;
}

/** As the specification asks, a logical type that is unknown or does not fit is ignored. */
function logicalOf(kind: string, node: Record<string, unknown>) {
  const { logicalType, size } = node;
  const [scale, precision] = [node.scale ?? 0, node.precision].map(countOf);
  const fits = (logical: Logical, condition: boolean) => (condition ? logical : undefined);
  if (logicalType === 'decimal' && isCount(scale) && isCount(precision))
    return fits({ is: 'decimal', scale, precision }, kind === 'bytes' || kind === 'fixed');
  if (logicalType === 'date') return fits({ is: 'date' }, kind === 'int');
  if (logicalType === 'uuid')
    return fits({ is: 'uuid' }, kind === 'string' || (kind === 'fixed' && size === 16));
  if (logicalType === 'duration') return fits({ is: 'duration' }, kind === 'fixed' && size === 12);
  const [, is, unit = ''] =
    /^(time|timestamp|local-timestamp)-(millis|micros|nanos)$/.exec(scalarText(logicalType)) ?? [];
  if (!is) return undefined;
  const logical = { is: is as 'time', digits: DIGITS[unit] ?? 0 };
  return fits(logical, kind === (logicalType === 'time-millis' ? 'int' : 'long'));
}

const STRING_OR_COMMENT = /"[^"\\]*(?:\\.[^"\\]*)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;

/** Avro's Java parser allows comments, so real files have them. Lines keep their numbers. */
export const withoutComments = (text: string): string =>
  text.replace(STRING_OR_COMMENT, (found) => (found.startsWith('"') ? found : found.replace(/[^\n]+/g, ' ')));

function parseSchemaJson(written: string, reference?: string): unknown {
  const text = withoutComments(written);
  try {
    return parseExact(text);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new SchemaError(reasonOf(error), { reference });
    const reason = reasonOf(error).replace(/\s+/g, ' ');
    throw new SchemaError(`it is not JSON (${reason.replace(/ in JSON at position.*/, '')})`, {
      reference,
      line: faultyLine(text),
    });
  }
}

/** Lenient where registries are: names and defaults are not checked. `named` has the types of references too. */
export function parseAvro({ text, references }: Pick<SchemaBundle, 'text' | 'references'>) {
  const named = new Map<string, AvroType>();
  let reference: string | undefined;

  function reject(message: string, near?: string): never {
    throw new SchemaError(message, { reference, near });
  }

  function byName(name: string, space: string): AvroType {
    const kind = PRIMITIVES.find((primitive) => primitive === name);
    const full = name.includes('.') || !space ? name.replace(/^\./, '') : `${space}.${name}`;
    const type = kind ? { kind } : (named.get(full) ?? named.get(name));
    if (type) return type;
    throw new SchemaError(`the type ${name} is not defined`, { reference, near: name, missing: full });
  }

  function define(kind: string, node: Record<string, unknown>, outer: string): AvroType {
    const { name: short, namespace, fields, symbols, size } = node;
    if (typeof short !== 'string') reject(`a type "${kind}" has no name`, kind);
    const given = typeof namespace === 'string' ? namespace : outer;
    const name = short.includes('.') || !given ? short : `${given}.${short}`;
    const keep = <Type extends AvroType>(type: Type) => (named.set(name, type), type);
    if (kind === 'fixed')
      return isCount(size)
        ? keep({ kind, name, size, logical: logicalOf(kind, node) })
        : reject(`${name} has no size`, short);
    if (kind === 'enum')
      return Array.isArray(symbols)
        ? keep({ kind, name, symbols: symbols.map(scalarText) })
        : reject(`${name} has no list of symbols`, short);
    if (!Array.isArray(fields)) reject(`${name} has no list of fields`, short);
    const record = keep({ kind: 'record', name, fields: [] as AvroField[] });
    const space = name.slice(0, Math.max(0, name.lastIndexOf('.')));
    for (const field of fields as unknown[]) {
      if (!isObject(field) || typeof field.name !== 'string') reject(`a field of ${name} has no name`, short);
      if (field.type == null) reject(`the field ${field.name} has no type`, field.name);
      record.fields.push({ name: field.name, type: parse(field.type, space), default: field.default });
    }
    return record;
  }

  function parse(node: unknown, space: string): AvroType {
    if (typeof node === 'string') return byName(node, space);
    if (Array.isArray(node)) return { kind: 'union', branches: node.map((branch) => parse(branch, space)) };
    if (!isObject(node) || node.type === undefined)
      reject('a "type" is missing, so it is not an Avro schema');
    const { type: kind } = node;
    if (kind === 'array' || kind === 'map') {
      const part = kind === 'array' ? 'items' : 'values';
      return { kind, of: parse(node[part] ?? reject(`a type "${kind}" has no "${part}"`, kind), space) };
    }
    if (kind === 'record' || kind === 'error' || kind === 'enum' || kind === 'fixed')
      return define(kind, node, space);
    const type = parse(kind, space);
    return typeof kind !== 'string' || 'name' in type ? type : { ...type, logical: logicalOf(kind, node) };
  }

  for (const each of references) parse(parseSchemaJson(each.text, (reference = each.name)), '');
  reference = undefined;
  return { type: parse(parseSchemaJson(text), ''), named };
}

/** The specification's Parsing Canonical Form. */
function canonical(type: AvroType, seen: Set<string>): unknown {
  if (type.kind === 'union') return type.branches.map((branch) => canonical(branch, seen));
  if ('of' in type)
    return { type: type.kind, [type.kind === 'array' ? 'items' : 'values']: canonical(type.of, seen) };
  if (!('name' in type)) return type.kind;
  if (seen.has(type.name)) return type.name;
  seen.add(type.name);
  const head = { name: type.name, type: type.kind };
  if (type.kind === 'enum') return { ...head, symbols: type.symbols };
  if (type.kind === 'fixed') return { ...head, size: type.size };
  return { ...head, fields: type.fields.map(({ name, type }) => ({ name, type: canonical(type, seen) })) };
}

const CRC_64_AVRO = 0xc15d213aa4d7a795n;

export function fingerprintOf(type: AvroType): bigint {
  let print = CRC_64_AVRO;
  for (const byte of Buffer.from(JSON.stringify(canonical(type, new Set())))) {
    print ^= BigInt(byte);
    for (let bit = 0; bit < 8; bit++) print = (print >> 1n) ^ (CRC_64_AVRO & -(print & 1n));
  }
  return print;
}
