export function sumOf(numbers: Iterable<number>): number;
export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number;
export function sumOf<Item>(items: Iterable<Item>, amountOf: (item: Item) => number = Number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

/** Of items with the same key, the last stands in the place of the first. */
export const uniqueBy = <Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] => [
  ...new Map(items.map((item) => [keyOf(item), item])).values(),
];

export const inGroups = <Item>(items: readonly Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, at) => items.slice(at * size, (at + 1) * size));

/** Unlike `Math.min`, it takes offsets, and any number of them. There must be one. */
export const least = <N extends number | bigint>(all: readonly N[]): N =>
  all.reduce((a, b) => (b < a ? b : a));

export const greatest = <N extends number | bigint>(all: readonly N[]): N =>
  all.reduce((a, b) => (b > a ? b : a));
