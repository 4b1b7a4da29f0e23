import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import type { Field, MapField, NamespaceBase, Root, Type } from 'protobufjs';
import { onFirstUse } from '../../on-first-use.ts';
import type { SchemaBundle } from '../../registry/types.ts';
import { SchemaError } from '../codec.ts';
import { reasonOf } from '../cursor.ts';
import { BUILT_IN, SHIPPED } from './built-in.ts';

const protobuf = onFirstUse<typeof import('protobufjs')>('protobufjs');

export const Wire = { VARINT: 0, FIXED64: 1, BYTES: 2, GROUP: 3, GROUP_END: 4, FIXED32: 5 } as const;

export interface ProtoField {
  name: string;
  number: number;
  /** A scalar's name, `enum` or `message`. */
  type: string;
  wire: number;
  message?: ProtoMessage;
  symbols?: Map<string, number>;
  /** A map is a list of messages whose fields are the key and the value. */
  count: 'one' | 'list' | 'map';
  packed: boolean;
  /** Whether being unset differs from holding the default. */
  hasPresence: boolean;
  required: boolean;
  oneof?: string;
  /** As written, one for each that was given. */
  options?: Record<string, unknown>[];
}

export interface ProtoMessage {
  name: string;
  fields: ProtoField[];
  options?: ProtoField['options'];
}

export interface DeclaredMessage {
  message: ProtoMessage;
  /** Confluent's message indexes. */
  indexes: number[];
}

/** protobufjs drops whatever is named `__proto__`. */
const PROTO_STAND_IN = '__proto__0headwater';
const trueName = (name: string) => name.replaceAll(PROTO_STAND_IN, '__proto__').replace(/^\./, '');

function parseInto(root: Root, text: string, reference?: string) {
  try {
    const source = text.replace(/^\ufeff/, '').replace(/\b__proto__\b/g, PROTO_STAND_IN);
    const parsed = protobuf().parse(source, root, { keepCase: true });
    return { space: parsed.package, imports: [...(parsed.imports ?? []), ...(parsed.weakImports ?? [])] };
  } catch (error) {
    const [, reason = '', line] = /^(.*?)(?: \(line (\d+)\))?$/s.exec(reasonOf(error)) ?? [];
    const near = /'([\w.]+)'/.exec(reason)?.[1] ?? /\bin Type \S*?\b(\w+)$/.exec(reason)?.[1];
    throw new SchemaError(reason.replace("illegal token 'null'", 'it ends too early').slice(0, 200), {
      reference,
      near,
      line: line ? Number(line) : undefined,
    });
  }
}

export const importsOf = (text: string, reference?: string): string[] =>
  parseInto(new (protobuf().Root)(), text, reference).imports;

export const isBuiltIn = (name: string): boolean => BUILT_IN.has(name) || SHIPPED.test(name);

const builtInText = (name: string) =>
  SHIPPED.test(name)
    ? readFileSync(createRequire(import.meta.url).resolve(`protobufjs/${name}`), 'utf8')
    : BUILT_IN.get(name);

/** An import that is absent does no harm until a type is missed: many only declare options. */
function link({ text, references }: Pick<SchemaBundle, 'text' | 'references'>): Root {
  const root = new (protobuf().Root)();
  const given = new Map(references.map(({ name, text }) => [name, text]));
  const wanted = new Set(parseInto(root, text).imports);
  const absent: string[] = [];
  for (const name of wanted) {
    const source = builtInText(name) ?? given.get(name);
    if (source === undefined) absent.push(name);
    else for (const next of parseInto(root, source, name).imports) wanted.add(next);
  }
  try {
    root.resolveAll();
    return root;
  } catch (error) {
    const missing = /no such Type or Enum '(.+?)'/.exec(reasonOf(error))?.[1];
    if (!missing) throw new SchemaError(reasonOf(error));
    const cause = absent.length > 0 ? `, and the import ${absent.join(', ')} was not found` : '';
    throw new SchemaError(`the type ${missing} is not defined${cause}`, { missing });
  }
}

function wireOf(type: string): number {
  if (type === 'double' || type.endsWith('fixed64')) return Wire.FIXED64;
  if (type === 'float' || type.endsWith('fixed32')) return Wire.FIXED32;
  return type === 'string' || type === 'bytes' || type === 'message' ? Wire.BYTES : Wire.VARINT;
}

const single = (name: string, number: number, type: string): ProtoField => ({
  name,
  number,
  type,
  wire: wireOf(type),
  count: 'one',
  packed: false,
  hasPresence: false,
  required: false,
});

function describer(): (type: Type) => ProtoMessage {
  const { Enum, Type } = protobuf();
  const described = new Map<Type, ProtoMessage>();

  function valueOf({ resolvedType: target, type }: Field, name: string, number: number): ProtoField {
    if (target instanceof Type) return { ...single(name, number, 'message'), message: describe(target) };
    if (!(target instanceof Enum)) return single(name, number, type);
    const symbols = Object.entries(target.values).map(
      ([symbol, value]) => [trueName(symbol), value] as const,
    );
    return { ...single(name, number, 'enum'), symbols: new Map(symbols) };
  }

  function describeField(field: Field): ProtoField {
    const name = trueName(field.name);
    if (field.map) {
      const fields = [single('key', 1, (field as unknown as MapField).keyType), valueOf(field, 'value', 2)];
      return { ...single(name, field.id, 'message'), count: 'map', message: { name, fields } };
    }
    const value = valueOf(field, name, field.id);
    // A schema that was printed from a descriptor spells its maps out.
    const many = field.resolvedType?.options?.map_entry === true ? 'map' : 'list';
    return {
      ...value,
      wire: field.delimited ? Wire.GROUP : value.wire,
      count: field.repeated ? many : 'one',
      packed: field.repeated && field.packed && value.wire !== Wire.BYTES,
      hasPresence: !field.repeated && (Boolean(field.hasPresence) || value.type === 'message'),
      required: field.required,
      oneof: field.partOf?.name,
    };
  }

  function describe(type: Type): ProtoMessage {
    let message = described.get(type);
    if (!message) {
      described.set(
        type,
        (message = { name: trueName(type.fullName), fields: [], options: type.parsedOptions }),
      );
      message.fields = type.fieldsArray.map((field) => ({
        ...describeField(field),
        options: field.parsedOptions,
      }));
    }
    return message;
  }

  return describe;
}

/** The messages that the schema itself declares, nested ones too, in order. */
export function parseProtobuf(bundle: Pick<SchemaBundle, 'text' | 'references'>): DeclaredMessage[] {
  const { Root, Type } = protobuf();
  // Apart from its imports, which may share its package.
  const alone = new Root();
  const { space } = parseInto(alone, bundle.text);
  const root = link(bundle);
  const describe = describer();
  const declared = (parent: NamespaceBase, path: number[]): DeclaredMessage[] =>
    parent.nestedArray
      .filter((nested) => nested instanceof Type)
      .flatMap((type, index) => [
        { message: describe(root.lookupType(type.fullName)), indexes: [...path, index] },
        ...declared(type, [...path, index]),
      ]);
  const messages = declared(space ? alone.define(space) : alone, []);
  if (messages.length === 0) throw new SchemaError('it declares no message');
  return messages;
}

/** By its full name, or else by the end of it, if only one has that. */
export function findMessage(messages: DeclaredMessage[], name: string): DeclaredMessage | undefined {
  const ending = messages.filter(({ message }) => message.name.endsWith(`.${name}`));
  const outermost = ending.filter(({ indexes }) => indexes.length === 1);
  return (
    messages.find(({ message }) => message.name === name) ?? (ending.length === 1 ? ending[0] : outermost[0])
  );
}
