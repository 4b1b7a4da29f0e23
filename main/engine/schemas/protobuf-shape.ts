import { isObject } from '../../../shared/json-object.ts';
import {
  findMessage,
  parseProtobuf,
  type ProtoField,
  type ProtoMessage,
} from '../formats/protobuf/schema.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { stringsIn, type Shape } from './shape.ts';

/** These are decoded to one value, or to JSON of any shape, so their own fields never show. */
const OPAQUE =
  /^(google\.protobuf\.(Timestamp|Duration|FieldMask|Any|Struct|\w*Value)|confluent\.type\.Decimal)$/;

/** What `(confluent.field_meta)` or `(confluent.message_meta)` says, in either spelling, however often it is given. */
function metaOf(options: ProtoField['options'], key: 'tags' | 'doc'): string[] {
  return (options ?? [])
    .flatMap((option) => Object.entries(option))
    .filter(([name]) => /^\(\.?(confluent\.)?(field|message)_meta\)$/.test(name))
    .flatMap(([, meta]) => (isObject(meta) ? stringsIn(meta[key]) : []));
}

function messageShape(message: ProtoMessage): Shape {
  const type = message.name.slice(message.name.lastIndexOf('.') + 1);
  if (OPAQUE.test(message.name)) return { type };
  const members = () =>
    message.fields.map((field) => ({
      name: field.name,
      shape: fieldShape(field),
      owner: message.name,
      optional: field.hasPresence && !field.required,
      default: field.options?.find((option) => 'default' in option)?.default,
      doc: metaOf(field.options, 'doc')[0],
      tags: metaOf(field.options, 'tags'),
    }));
  return { type, tags: metaOf(message.options, 'tags'), identity: message, members };
}

function fieldShape({ type, message, count }: ProtoField): Shape {
  const mapped = count === 'map' ? message?.fields.find(({ number }) => number === 2) : undefined;
  const one = mapped ? fieldShape(mapped) : message ? messageShape(message) : { type };
  return count === 'one' ? one : { type: `${mapped ? 'map' : 'array'}<${one.type}>`, each: () => one };
}

export function protobufShape(bundle: SchemaBundle, messageName?: string): { shape: Shape; name: string } {
  const messages = parseProtobuf(bundle);
  const found = messageName === undefined ? messages[0] : findMessage(messages, messageName);
  if (!found) throw new Error(`it has no message named ${messageName}`);
  return { shape: messageShape(found.message), name: found.message.name };
}
