import { isObject, scalarText } from '../../../shared/json-object.ts';
import type { SchemaBundle } from '../registry/types.ts';
import { stringsIn, unionOf, type Json, type Member, type Shape } from './shape.ts';

const TAGS = 'confluent:tags';
const ANY: Shape = { type: 'any' };

const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
const valuesOf = (value: unknown): unknown[] => (isObject(value) ? Object.values(value) : []);
const fileOf = (uri: string) => uri.slice(uri.lastIndexOf('/') + 1);

function typeOfValue(value: unknown): string {
  if (value === null) return 'null';
  return Array.isArray(value) ? 'array' : typeof value;
}

/** The subschema with this `$id` or `$anchor`. */
function findNamed(node: unknown, name: string): unknown {
  if (isObject(node) && (node.$id === name || `#${scalarText(node.$anchor)}` === name)) return node;
  for (const inner of [...valuesOf(node), ...listOf(node)]) {
    const found = findNamed(inner, name);
    if (found) return found;
  }
  return undefined;
}

export function jsonSchemaShape({ text, references }: SchemaBundle): { shape: Shape; name: string | null } {
  const root: unknown = JSON.parse(text);
  const documents = references.map(({ name, text }) => ({ name, document: JSON.parse(text) as unknown }));

  function resolve(ref: string, from: unknown): [node: unknown, document: unknown] {
    const [uri = '', fragment = ''] = ref.split('#');
    const listed =
      documents.find(({ name }) => name === uri || name === ref) ??
      documents.find(({ name }) => fileOf(name) === fileOf(uri));
    const document = uri ? (listed?.document ?? findNamed([from, ...documents], uri)) : from;
    if (fragment && !fragment.startsWith('/')) return [findNamed(document, `#${fragment}`), document];
    const steps = decodeURIComponent(fragment).split('/').slice(1);
    const step = (node: unknown, name: string) =>
      (Object(node) as Json)[name.replaceAll('~1', '/').replaceAll('~0', '~')];
    return [steps.reduce(step, document), document];
  }

  const shapes = new Map<Json, Shape>();
  function shapeOf(node: unknown, document: unknown): Shape {
    if (!isObject(node)) return ANY;
    const known = shapes.get(node);
    if (known) return known;
    // Filled in below. A schema that leads back to itself meets it first, and sees "any" for a type.
    const shape: Shape = { ...ANY, identity: node };
    shapes.set(node, shape);
    return Object.assign(shape, describe(node, document));
  }

  function describe(node: Json, document: unknown): Shape {
    const inner = (each: unknown) => shapeOf(each, document);
    const choices = [...listOf(node.oneOf), ...listOf(node.anyOf)];
    const parts = [
      ...(typeof node.$ref === 'string' ? [shapeOf(...resolve(node.$ref, document))] : []),
      ...listOf(node.allOf).map(inner),
      ...(choices.length > 0 ? [unionOf(choices.map(inner))] : []),
    ];
    const constants = 'const' in node ? [node.const] : listOf(node.enum);
    const stated = node.type ? stringsIn(node.type) : [...new Set(constants.map(typeOfValue))];
    const elements = [node.items, node.prefixItems].flat().filter(isObject);
    const values = [node.additionalProperties, ...valuesOf(node.patternProperties)].filter(isObject);
    const each = elements.length + values.length > 0 ? unionOf([...elements, ...values].map(inner)) : null;
    const properties = isObject(node.properties) ? node.properties : null;
    const implied = properties || values.length > 0 ? ['object'] : elements.length > 0 ? ['array'] : [];
    const named = (stated.length > 0 ? stated : implied).map((type) => {
      if (each && type === 'array') return { type: `array<${each.type}>` };
      return { type: each && type === 'object' && !properties ? `map<${each.type}>` : type };
    });
    const { type, nullable } =
      named.length > 0 ? unionOf(named) : (parts.find((part) => part.type !== 'any') ?? ANY);
    const members = (): Member[] =>
      Object.entries(properties ?? {}).map(([name, property]) => ({
        name,
        shape: inner(property),
        optional: !listOf(node.required).includes(name),
        default: (Object(property) as Json).default,
        doc: (Object(property) as Json).description,
        tags: [],
      }));
    // Fields that hold only under a condition are still fields.
    const conditional = [node.then, node.else, ...valuesOf(node.dependentSchemas)]
      .filter(isObject)
      .map(inner);
    return {
      type,
      nullable: nullable || node.nullable === true,
      tags: stringsIn(node[TAGS]),
      options: [...parts, ...conditional],
      ...(properties && { members }),
      ...(each && { each: () => each }),
    };
  }

  return {
    shape: shapeOf(root, root),
    name: isObject(root) && typeof root.title === 'string' ? root.title : null,
  };
}
