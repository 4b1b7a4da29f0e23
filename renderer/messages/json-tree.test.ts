import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isContainer, JsonTree, stepsOf, type JsonNode } from './json-tree.ts';
import { openAtFirst, rowsOf, withAncestors } from './tree-rows.ts';

function rebuild(tree: JsonTree, node: JsonNode): unknown {
  const children = tree.children(node);
  if (node.kind === 'array') return children.map((child) => rebuild(tree, child));
  if (node.kind === 'object')
    return Object.fromEntries(children.map((child) => [child.step, rebuild(tree, child)]));
  return node.kind === 'string' ? tree.text(node) : JSON.parse(tree.text(node));
}

const nodesOf = (tree: JsonTree, node = tree.root): JsonNode[] => [
  node,
  ...tree.children(node).flatMap((child) => nodesOf(tree, child)),
];
function listed(tree: JsonTree, open: Set<number>) {
  const { total, at } = rowsOf(tree, open);
  return Array.from({ length: total }, (_, index) => at(index));
}
const documents = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.nat(2))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test('reads what JSON.parse reads, and finds each node by its place', async () => {
  await fc.assert(
    fc.property(documents, (json) => {
      const tree = new JsonTree(`\ufeff${json}\n`);
      expect(JSON.stringify(rebuild(tree, tree.root))).toBe(JSON.stringify(JSON.parse(json)));
      for (const node of nodesOf(tree)) expect(tree.around(node.start)).toBe(node);
    }),
  );
});

test('a preview never gives a wrong value, nor calls a field missing', async () => {
  await fc.assert(
    fc.property(documents, fc.nat(), (json, at) => {
      const whole = new JsonTree(json);
      const preview = new JsonTree(json.slice(0, 1 + (at % json.length)), true);
      for (const node of nodesOf(whole)) {
        const seen = preview.at(stepsOf(node));
        expect(seen).not.toBe('missing');
        if (typeof seen !== 'string' && !seen.cut) expect(preview.text(seen)).toBe(whole.text(node));
      }
    }),
  );
});

test('keeps exact numbers and repeated names, of which a path takes the last', () => {
  const tree = new JsonTree('{"id":12345678901234567890,"id":1.10}');
  expect(tree.children(tree.root).map((node) => tree.text(node))).toEqual(['12345678901234567890', '1.10']);
  expect(tree.text(tree.at(['id']) as JsonNode)).toBe('1.10');
  expect(tree.at(['other'])).toBe('missing');
});

test('finds names and values in any case and spelling, once for each field', () => {
  const tree = new JsonTree('{"café":"CAFÉ","list":[{"note":"a caf\\u00e9"}],"cafés":{"in":"café"},"n":1}');
  const found = tree.find('Café', 10).map((offset) => stepsOf(tree.around(offset)).join('.'));
  expect(found).toEqual(['café', 'list.0.note', 'cafés', 'cafés.in']);
  expect(tree.find('"', 10)).toEqual([]);
});

test('opens small parts at first, and a large one when something in it is wanted', () => {
  const tree = new JsonTree(JSON.stringify({ many: Array(5000).fill({ a: 1 }), few: { b: [1] } }));
  const open = openAtFirst(tree);
  expect(listed(tree, open).map(({ node, level }) => `${level} ${node.step}`)).toEqual([
    '1 many',
    '1 few',
    '2 b',
    '3 0',
  ]);
  const deep = tree.at(['many', 4000, 'a']) as JsonNode;
  expect(listed(tree, withAncestors(open, deep)).filter(({ node }) => !isContainer(node))[0]?.node).toBe(
    deep,
  );
});

test('lists the nodes whose ancestors are all open, and finds the row of each', async () => {
  await fc.assert(
    fc.property(documents, fc.func(fc.boolean()), (json, opens) => {
      const tree = new JsonTree(json);
      const [root, ...nodes] = nodesOf(tree);
      const open = new Set(nodes.map(({ start }) => start).filter((start) => opens(start)));
      const inView = ({ parent }: JsonNode): boolean =>
        parent === root || (open.has(parent!.start) && inView(parent!));
      const expected = nodes.length > 0 ? nodes.filter(inView) : [tree.root];
      expect(listed(tree, open).map(({ node }) => node.start)).toEqual(expected.map(({ start }) => start));
      const { indexOf } = rowsOf(tree, open);
      expect(expected.map(({ start }) => indexOf(start))).toEqual([...expected.keys()]);
    }),
  );
});
