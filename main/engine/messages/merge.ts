/**
 * One partition's items on their way into a single order. An item's rank is the highest seen so far in its lane,
 * so a lane keeps its own order even where its timestamps do not.
 */
export class Lane<Item> {
  queue: { rank: number; item: Item }[] = [];
  /** Nothing that this lane is yet to give ranks lower. */
  mark = -Infinity;

  pass(rank: number | null): void {
    if (rank !== null && rank > this.mark) this.mark = rank;
  }

  push(rank: number | null, item: Item): void {
    this.pass(rank);
    this.queue.push({ rank: this.mark, item });
  }
}

/** Nothing that these lanes are yet to give ranks lower. */
export const frontierOf = (lanes: Lane<unknown>[]): number =>
  lanes.reduce((lowest, { mark }) => Math.min(lowest, mark), Infinity);

/** Takes, in order, the items that nothing still to come from the `awaited` lanes could precede. */
export function release<Item>(lanes: Lane<Item>[], awaited: Lane<Item>[]): Item[] {
  const frontier = frontierOf(awaited);
  const released = lanes.flatMap(({ queue }) => {
    const held = queue.findIndex(({ rank }) => rank > frontier);
    return queue.splice(0, held < 0 ? queue.length : held);
  });
  return released.sort((a, b) => (a.rank === b.rank ? 0 : a.rank - b.rank)).map(({ item }) => item);
}
