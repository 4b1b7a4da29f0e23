// Confluent's clients for Python, Go and .NET register a schema as a descriptor in base64. Confluent's registry
// prints that as text, and Apicurio hands it back as it came.

import type { Read } from '../codec.ts';
import { Cursor } from '../cursor.ts';
import { protobufCodec } from './read.ts';

/** The part of descriptor.proto that decoding and tags need. 1088 is Confluent's extension. */
const DESCRIPTOR = `syntax = "proto3";
message File { string package = 2; repeated string imports = 3; repeated Message messages = 4;
  repeated Enum enums = 5; string syntax = 12; }
message Message { string name = 1; repeated Field fields = 2; repeated Message messages = 3;
  repeated Enum enums = 4; MessageOptions options = 7; repeated Named oneofs = 8; }
message Field { string name = 1; int32 number = 3; int32 label = 4; int32 type = 5; string typeName = 6;
  FieldOptions options = 8; optional int32 oneof = 9; bool explicit = 17; }
message Enum { string name = 1; repeated Named values = 2; }
message Named { string name = 1; int32 number = 2; }
message MessageOptions { bool mapEntry = 7; Meta meta = 1088; }
message FieldOptions { optional bool packed = 2; Meta meta = 1088; }
message Meta { repeated string tags = 3; }`;

interface Named {
  name: string;
  number: number;
}
interface Options {
  mapEntry?: boolean;
  packed?: boolean;
  meta?: { tags: string[] };
}
interface Field extends Named {
  label: number;
  type: number;
  typeName: string;
  options?: Options;
  oneof?: number;
  explicit: boolean;
}
interface Scope {
  messages: (Scope & { name: string; fields: Field[]; oneofs: Named[]; options?: Options })[];
  enums: { name: string; values: Named[] }[];
}
interface File extends Scope {
  package: string;
  imports: string[];
  syntax: string;
}

/** By the descriptor's numbers. Groups, messages and enums have names instead. */
const TYPES =
  '- double float int64 uint64 int32 fixed64 fixed32 bool string - - bytes uint32 - sfixed32 sfixed64 sint32 sint64'.split(
    ' ',
  );
const REQUIRED = 2;
const REPEATED = 3;

const block = (head: string, lines: string[]) => [`${head} {`, ...lines.map((line) => `  ${line}`), '}'];

const optionsOf = (kind: 'field' | 'message', { mapEntry, packed, meta }: Options = {}) => [
  ...(mapEntry ? ['map_entry = true'] : []),
  ...(packed === undefined ? [] : [`packed = ${packed}`]),
  ...(meta?.tags.length ? [`(confluent.${kind}_meta) = { tags: ${JSON.stringify(meta.tags)} }`] : []),
];

function fieldLine(field: Field, isProto3: boolean): string {
  const { name, number, label, type, typeName, oneof, explicit } = field;
  const optional = explicit || (!isProto3 && oneof === undefined) ? 'optional ' : '';
  const rule = label === REPEATED ? 'repeated ' : label === REQUIRED ? 'required ' : optional;
  const options = optionsOf('field', field.options).join(', ');
  return `${rule}${typeName || TYPES[type]} ${name} = ${number}${options && ` [${options}]`};`;
}

/** A map stays a nested message, since message indexes count it. */
function scopeLines({ messages, enums }: Scope, isProto3: boolean): string[] {
  const messageLines = messages.flatMap((message) => {
    const fields = message.fields.flatMap((field) => {
      if (field.oneof === undefined || field.explicit) return fieldLine(field, isProto3);
      const members = message.fields.filter(({ oneof }) => oneof === field.oneof);
      const lines = members.map((member) => fieldLine(member, isProto3));
      return members[0] === field ? block(`oneof ${message.oneofs[field.oneof]?.name}`, lines) : [];
    });
    const options = optionsOf('message', message.options).map((option) => `option ${option};`);
    return block(`message ${message.name}`, [...options, ...fields, ...scopeLines(message, isProto3)]);
  });
  const enumLines = enums.flatMap(({ name, values }) => {
    const hasAliases = new Set(values.map(({ number }) => number)).size < values.length;
    const lines = values.map((value) => `${value.name} = ${value.number};`);
    return block(`enum ${name}`, hasAliases ? ['option allow_alias = true;', ...lines] : lines);
  });
  return [...messageLines, ...enumLines];
}

let readFile: Read | undefined;

/** A descriptor in base64 as `.proto` text. Any other schema comes back as it is. */
export function schemaAsText(schema: string): string {
  if (schema.length < 8 || /[^A-Za-z0-9+/=]/.test(schema)) return schema;
  readFile ??= protobufCodec({ type: 'protobuf', text: DESCRIPTOR, references: [] }).shape().read;
  let file: File;
  try {
    file = JSON.parse(readFile(new Cursor(Buffer.from(schema, 'base64')))) as File;
  } catch {
    return schema;
  }
  // An edition's features, which say how fields are encoded, are not read.
  if (file.syntax === 'editions') return schema;
  return [
    `syntax = "${file.syntax || 'proto2'}";`,
    ...(file.package ? [`package ${file.package};`] : []),
    ...file.imports.map((name) => `import ${JSON.stringify(name)};`),
    '',
    ...scopeLines(file, file.syntax === 'proto3'),
    '',
  ].join('\n');
}
