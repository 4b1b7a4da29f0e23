// A field of a record: a path into its key, its value or its headers.
import { z } from 'zod';
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload } from '../../shared/contract/payload.ts';
import { jsonOf, MASK } from '../../shared/payloads/payload.ts';
import { EACH, fieldName } from '../../shared/metadata/field-paths.ts';
import { sqlPath } from '../../shared/payloads/sql-paths.ts';
import { isContainer, JsonTree, type JsonNode } from './json-tree.ts';

export const Field = z.object({
  side: z.enum(['key', 'value', 'headers']),
  steps: z.array(z.union([z.string(), z.number()])),
});
export type Field = z.infer<typeof Field>;

export const pathOf = ({ side, steps }: Field) => sqlPath(side, steps);

export type Cell =
  { kind: JsonNode['kind']; text: string; cut: boolean } | { kind: 'missing' | 'unknown' | 'masked' };

const trees = new WeakMap<Payload, JsonTree>();

/** Null for a payload with no structure. */
export function treeOf(payload: Payload): JsonTree | null {
  const json = jsonOf(payload);
  if (!json) return null;
  const tree = trees.get(payload) ?? new JsonTree(json, payload.truncated);
  trees.set(payload, tree);
  return tree;
}

export const isHidden = ({ text, masked }: Payload) => masked !== undefined && text === MASK;

/** Looks at the node's length first, since it may be megabytes long. */
export const isMasked = (tree: JsonTree, node: JsonNode) =>
  node.end - node.start === MASK.length + 2 && tree.text(node) === MASK;

export function cellOf(tree: JsonTree, node: JsonNode, maxChars: number): Cell {
  if (isMasked(tree, node)) return { kind: 'masked' };
  // The start of a number reads as another number.
  if (node.cut && (node.kind === 'number' || node.kind === 'literal')) return { kind: 'unknown' };
  const cut = node.cut || node.end - node.start > maxChars + (node.kind === 'string' ? 2 : 0);
  return { kind: node.kind, text: tree.text(node, maxChars), cut };
}

/** A payload as one value, whatever is in it. */
export function wholeCell(payload: Payload, maxChars: number): Cell {
  const { format, text, truncated } = payload;
  if (isHidden(payload)) return { kind: 'masked' };
  if (format === 'absent') return { kind: 'literal', text: 'null', cut: false };
  return { kind: 'string', text: text.slice(0, maxChars), cut: truncated || text.length > maxChars };
}

export function readField(message: Message, { side, steps }: Field, maxChars = 200): Cell {
  if (side === 'headers') {
    const header = message.headers.findLast(({ key }) => key.text === steps[0]);
    if (header) return wholeCell(header.value, maxChars);
    return { kind: message.headers.length < message.headerCount ? 'unknown' : 'missing' };
  }
  const payload = message[side];
  if (isHidden(payload)) return { kind: 'masked' };
  const tree = treeOf(payload);
  if (!tree) return { kind: payload.error === undefined ? 'missing' : 'unknown' };
  const node = tree.at(steps);
  if (typeof node !== 'string') return cellOf(tree, node, maxChars);
  const underMask = steps.some((_, length) => {
    const above = tree.at(steps.slice(0, length));
    return typeof above !== 'string' && isMasked(tree, above);
  });
  return { kind: underMask ? 'masked' : node };
}

const MAX_FIELDS = 500;

/** The fields that these records have, in the order met. Of an array, the first item. */
export function fieldsIn(messages: Message[]): Field[] {
  const found = new Map<string, Field>();
  const add = (field: Field) => found.size < MAX_FIELDS && found.set(pathOf(field), field);
  function walk(tree: JsonTree, node: JsonNode, { side, steps }: Field): void {
    if (!isContainer(node) && steps.length > 0) add({ side, steps });
    for (const child of tree.children(node).slice(0, node.kind === 'array' ? 1 : MAX_FIELDS))
      walk(tree, child, { side, steps: [...steps, child.step ?? 0] });
  }
  for (const side of ['value', 'key'] as const) {
    for (const tree of messages.map((message) => treeOf(message[side])))
      if (tree) walk(tree, tree.root, { side, steps: [] });
  }
  for (const { key } of messages.flatMap(({ headers }) => headers))
    if (key.format === 'text' && !key.truncated) add({ side: 'headers', steps: [key.text] });
  return [...found.values()];
}

/** A field of the catalog, whose paths are spelled otherwise. Of a list, the first item. */
export function fromCatalog(path: string): Field | undefined {
  const [side, ...steps] = path.split('.').flatMap((part) => [
    fieldName(part),
    ...part
      .split(EACH)
      .slice(1)
      .map(() => 0),
  ]);
  return steps.length > 0 ? Field.safeParse({ side, steps }).data : undefined;
}

/** Both conditions. An OR in the first must not swallow the second. */
export function both(where: string, condition: string): string {
  const first = where.trim();
  if (first === '' || first === condition) return condition;
  return `${/\bor\b/i.test(first) ? `(${first})` : first} AND ${condition}`;
}
