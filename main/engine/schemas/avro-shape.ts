import { isObject, scalarText } from '../../../shared/json-object.ts';
import { withoutComments } from '../formats/avro/schema.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { stringsIn, unionOf, type Json, type Shape } from './shape.ts';

const NAMED = ['record', 'error', 'enum', 'fixed'];
const TAGS = 'confluent:tags';

function fullName({ name, namespace }: Json, enclosing: string): string {
  const space = typeof namespace === 'string' ? namespace : enclosing;
  return scalarText(name).includes('.') || !space ? scalarText(name) : `${space}.${scalarText(name)}`;
}

const namespaceOf = (name: string) => name.slice(0, Math.max(0, name.lastIndexOf('.')));
const fieldsOf = (record: Json) => (Array.isArray(record.fields) ? record.fields.filter(isObject) : []);

export function avroShape({ text, references }: SchemaBundle): { shape: Shape; name: string | null } {
  const named = new Map<string, Json>();
  function declare(node: unknown, namespace: string): void {
    if (Array.isArray(node)) for (const branch of node) declare(branch, namespace);
    if (!isObject(node)) return;
    const name = NAMED.includes(scalarText(node.type)) ? fullName(node, namespace) : null;
    if (name) named.set(name, node);
    for (const inner of [node.type, node.items, node.values, ...fieldsOf(node).map(({ type }) => type)])
      declare(inner, name ? namespaceOf(name) : namespace);
  }

  function shapeOf(node: unknown, namespace: string): Shape {
    if (Array.isArray(node)) return unionOf(node.map((branch) => shapeOf(branch, namespace)));
    if (!isObject(node)) {
      const name = [`${namespace}.${scalarText(node)}`, scalarText(node)].find((each) => named.has(each));
      return name ? shapeOf(named.get(name), namespaceOf(name)) : { type: scalarText(node) };
    }
    const { type, logicalType, precision, scale = 0 } = node;
    const tags = stringsIn(node[TAGS]);
    if (logicalType === 'decimal')
      return { type: `decimal(${scalarText(precision)},${scalarText(scale)})`, tags };
    if (typeof logicalType === 'string' && !['array', 'record'].includes(scalarText(type)))
      return { type: logicalType, tags };
    if (type === 'array' || type === 'map') {
      const each = shapeOf(type === 'map' ? node.values : node.items, namespace);
      return { type: `${type}<${each.type}>`, tags, each: () => each };
    }
    if (!NAMED.includes(scalarText(type))) {
      const inner = shapeOf(type, namespace);
      return { ...inner, tags: [...tags, ...(inner.tags ?? [])] };
    }
    const owner = fullName(node, namespace);
    const short = owner.slice(owner.lastIndexOf('.') + 1);
    if (type === 'enum') return { type: `enum ${short}`, tags };
    if (type === 'fixed') return { type: `fixed(${scalarText(node.size)})`, tags };
    const members = () =>
      fieldsOf(node).map((field) => ({
        name: scalarText(field.name),
        shape: shapeOf(field.type, namespaceOf(owner)),
        owner,
        default: field.default,
        doc: field.doc,
        tags: stringsIn(field[TAGS]),
      }));
    return { type: short, tags, identity: node, members };
  }

  const root: unknown = JSON.parse(withoutComments(text));
  for (const reference of references) declare(JSON.parse(withoutComments(reference.text)), '');
  declare(root, '');
  return { shape: shapeOf(root, ''), name: isObject(root) && root.name ? fullName(root, '') : null };
}
