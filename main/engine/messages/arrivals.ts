/** Takes from several streams at once, in the order in which they deliver. */
export class Arrivals<Source, Item> {
  readonly #arrived: { source: Source; next: Promise<IteratorResult<Item>> }[] = [];
  #wake = () => {};

  /** Asks a stream for one more item. */
  pull(source: Source, items: AsyncIterator<Item>): void {
    const next = items.next();
    const arrive = () => {
      this.#arrived.push({ source, next });
      this.#wake();
    };
    next.then(arrive, arrive);
  }

  /** The stream that delivered first, and what: `next` is settled. Call it once for each `pull`. */
  async take(): Promise<{ source: Source; next: Promise<IteratorResult<Item>> }> {
    for (;;) {
      const first = this.#arrived.shift();
      if (first) return first;
      await new Promise<void>((resolve) => (this.#wake = resolve));
    }
  }
}
