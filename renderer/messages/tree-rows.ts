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

/** Siblings that follow each other in view, up to one that is open. */
interface Run {
  siblings: JsonNode[];
  from: number;
  level: number;
  firstRow: number;
}

/** The rows in view order, made only when asked for: an array may have millions. A root with members has none of its own. */
export function rowsOf(tree: JsonTree, open: ReadonlySet<number>) {
  const top = tree.children(tree.root);
  const pending: Omit<Run, 'firstRow'>[] = [
    { siblings: top.length > 0 ? top : [tree.root], from: 0, level: 1 },
  ];
  const runs: Run[] = [];
  let total = 0;
  for (let run; (run = pending.pop());) {
    runs.push({ ...run, firstRow: total });
    for (let next = run.from, node; (node = run.siblings[next++]);) {
      total++;
      if (!isContainer(node) || !open.has(node.start)) continue;
      pending.push({ ...run, from: next }, { siblings: tree.children(node), from: 0, level: run.level + 1 });
      break;
    }
  }

  function at(index: number): TreeRow {
    const { siblings, from, level, firstRow } = runs.findLast((run) => run.firstRow <= index) as Run;
    const place = from + index - firstRow;
    return { node: siblings[place] as JsonNode, level, position: place + 1 };
  }

  /** The row of the node that starts there, or else the last before it. Rows are in the text's order. */
  function indexOf(start: number): number {
    let [low, high] = [0, total - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (at(middle).node.start <= start) low = middle;
      else high = middle - 1;
    }
    return low;
  }
  return { total, at, indexOf };
}

export function withAncestors(open: ReadonlySet<number>, node: JsonNode): Set<number> {
  const more = new Set(open);
  for (let at = node.parent; at; at = at.parent) more.add(at.start);
  return more;
}
