import { passingProblem, ProblemError } from '../../../shared/problem.ts';
import type { Context } from '../context.ts';
import { parseEvent } from '../governance/events.ts';
import { savedOffset } from '../governance/position.ts';
import type { Channel } from '../governance/topic.ts';
import { fetchRecords } from '../kafka/records/read-partition.ts';
import { Frontier, Layer } from './frontier.ts';
import { MAX_BACKLOG } from './rush.ts';

const LAYER_SIZE = 25_000;

export const BUSY = passingProblem(
  'busy',
  'Events are arriving faster than this instance can take them in.',
  'Send them again after the time that Retry-After gives.',
);

/** The records that are on the topic and not yet in the cache, so that a write need not wait for SQLite. */
export class Backlog {
  readonly #context: Context;
  readonly #workspace: number;
  /** The newest first, each with the offset that it ends at. */
  #layers: { layer: Layer; end: bigint }[] = [];
  #end = 0n;

  constructor(context: Context, workspace: number) {
    this.#context = context;
    this.#workspace = workspace;
  }

  /** Drops what the cache has applied meanwhile, and counts what is left. */
  settle(): number {
    const applied = savedOffset(this.#context.store, this.#workspace, 0) ?? 0n;
    this.#layers = this.#layers.filter(({ end }) => end > applied);
    if (applied > this.#end) this.#end = applied;
    return Number(this.#end - applied);
  }

  /** The workspace under some changes that are not on the topic yet. */
  frontier(...pending: [Layer, ...Layer[]]): Frontier {
    return new Frontier(this.#context.store, this.#workspace, [
      ...pending,
      ...this.#layers.map(({ layer }) => layer),
    ]);
  }

  /** Enters records that were just written. False if others came before them, which must be read first. */
  append(layer: Layer, start: bigint, end: bigint): boolean {
    if (start !== this.#end) return false;
    const [newest] = this.#layers;
    this.#end = end;
    if (!newest || newest.layer.size >= LAYER_SIZE) this.#layers.unshift({ layer, end });
    else {
      layer.mergeInto(newest.layer);
      newest.end = end;
    }
    return true;
  }

  /** Reads what others have written since. */
  async look({ client, topic }: Channel, leader: number, uuid: string | null): Promise<void> {
    for (let end: bigint | undefined; end === undefined || this.#end < end;) {
      if (this.settle() > 2 * MAX_BACKLOG) throw new ProblemError(BUSY);
      const offset = this.#end;
      const { records, nextOffset, endOffset } = await fetchRecords(
        client,
        { topic, partition: 0, leader, offset },
        { uuid },
      );
      end ??= endOffset;
      if (nextOffset <= offset) return;
      const layer = new Layer();
      const frontier = this.frontier(layer);
      for (const { key, value } of records) {
        const event = value && parseEvent(value);
        if (event && event.kind !== 'bad') frontier.receive(event);
        else if (!event && key) frontier.retract(key.toString());
      }
      this.append(layer, offset, nextOffset);
    }
  }
}
