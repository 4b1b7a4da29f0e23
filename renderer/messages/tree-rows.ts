import { isContainer, type JsonNode, type JsonTree } from './json-tree.ts';

export interface TreeRow {
  node: JsonNode;
  level: number;
  /** Its place among its siblings, from 1. */
  position: number;
}

const OPENING_ROWS = 200;

/** The nodes to open at first, by their `start`: as many as fit a few screens, the outermost first. */
export function openAtFirst(tree: JsonTree): Set<number> {
  const open = new Set<number>();
  const waiting = tree.children(tree.root).slice(0, OPENING_ROWS);
  let rows = tree.children(tree.root).length;
  for (const node of waiting) {
    if (rows >= OPENING_ROWS) break;
    const children = tree.children(node);
    if (!isContainer(node) || rows + children.length > OPENING_ROWS) continue;
    rows += children.length;
    open.add(node.start);
    waiting.push(...children);
  }
  return open;
}

/** The rows in view order. A root with members has no row of its own. */
export function rowsOf(tree: JsonTree, open: ReadonlySet<number>): TreeRow[] {
  const rows: TreeRow[] = [];
  const pending: TreeRow[] = [];
  function addChildren(parent: JsonNode, level: number): void {
    const children = tree.children(parent);
    for (let at = children.length; at > 0; at--)
      pending.push({ node: children[at - 1] as JsonNode, level, position: at });
  }
  addChildren(tree.root, 1);
  for (let row; (row = pending.pop());) {
    rows.push(row);
    if (open.has(row.node.start)) addChildren(row.node, row.level + 1);
  }
  return rows.length > 0 ? rows : [{ node: tree.root, level: 1, position: 1 }];
}

export function withAncestors(open: ReadonlySet<number>, node: JsonNode): Set<number> {
  const more = new Set(open);
  for (let at = node.parent; at; at = at.parent) more.add(at.start);
  return more;
}
