// What differs between two records, field by field.
import type { Message } from '../../shared/contract/messages.ts';
import type { Payload, Side } from '../../shared/contract/payload.ts';
import { cellOf, isHidden, isMasked, treeOf, wholeCell, type Cell, type Field } from './fields.ts';
import { isContainer, stepsOf, type JsonNode, type JsonTree } from './json-tree.ts';

export interface Change {
  field: Field;
  before: Cell;
  after: Cell;
}

export interface Changes {
  changes: Change[];
  /** Fields that are masked on both sides, and so may or may not differ. */
  masked: number;
  /** Part of a record was not at hand, so there may be more. */
  partial: boolean;
}

const MISSING: Cell = { kind: 'missing' };
const CELL_CHARS = 1000;

/** Pairs by name. The second of a repeated name goes with the second. */
function pairUp<Item>(before: Item[], after: Item[], nameOf: (item: Item) => unknown) {
  const unpaired = Map.groupBy(before.toReversed(), nameOf);
  const pairs = after.map((item): [Item | undefined, Item | undefined] => [
    unpaired.get(nameOf(item))?.pop(),
    item,
  ]);
  const gone = new Set([...unpaired.values()].flat());
  return pairs.concat(before.filter((item) => gone.has(item)).map((item) => [item, undefined]));
}

function compareTrees(side: Side, older: JsonTree, newer: JsonTree, result: Changes): void {
  function compare(a: JsonNode | undefined, b: JsonNode | undefined): void {
    if (a && b && a.kind === b.kind) {
      if (isContainer(a)) {
        for (const [x, y] of pairUp(older.children(a), newer.children(b), ({ step }) => step))
          if ((x || !a.cut) && (y || !b.cut)) compare(x, y);
        return;
      }
      if (isMasked(older, a) && isMasked(newer, b)) return void result.masked++;
      if (a.cut || b.cut || older.text(a) === newer.text(b)) return;
    }
    result.changes.push({
      field: { side, steps: stepsOf((b ?? a) as JsonNode) },
      before: a ? cellOf(older, a, CELL_CHARS) : MISSING,
      after: b ? cellOf(newer, b, CELL_CHARS) : MISSING,
    });
  }
  compare(older.root, newer.root);
}

function compareWhole(field: Field, a: Payload | undefined, b: Payload | undefined, result: Changes): void {
  if (a && b && isHidden(a) && isHidden(b)) return void result.masked++;
  if (a?.text === b?.text && a?.format === b?.format && a?.bytes === b?.bytes) return;
  const cell = (payload?: Payload) => (payload ? wholeCell(payload, CELL_CHARS) : MISSING);
  result.changes.push({ field, before: cell(a), after: cell(b) });
}

export function changesBetween(older: Message, newer: Message): Changes {
  const allHeaders = [older, newer].every(({ headers, headerCount }) => headers.length === headerCount);
  const payloads = [older, newer].flatMap(({ key, value, headers }) => [
    key,
    value,
    ...headers.map((each) => each.value),
  ]);
  const partial = !allHeaders || payloads.some(({ truncated }) => truncated);
  const result: Changes = { changes: [], masked: 0, partial };
  for (const side of ['key', 'value'] as const) {
    const [a, b] = [treeOf(older[side]), treeOf(newer[side])];
    if (a && b) compareTrees(side, a, b, result);
    else compareWhole({ side, steps: [] }, older[side], newer[side], result);
  }
  for (const [a, b] of pairUp(older.headers, newer.headers, ({ key }) => key.text)) {
    const field: Field = { side: 'headers', steps: [(a ?? b)?.key.text ?? ''] };
    if ((a && b) || allHeaders) compareWhole(field, a?.value, b?.value, result);
  }
  return result;
}
