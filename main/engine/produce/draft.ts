import type { Position } from '../../../shared/contract/messages.ts';
import type { Move, WritePlan } from '../../../shared/contract/produce.ts';
import { formatBytes } from '../../../shared/format.ts';
import { sumOf } from '../../../shared/lists.ts';
import { fail, problem, type Problem } from '../../../shared/problem.ts';
import type { Entry } from '../activity/log.ts';
import type { Connection } from '../clusters/connections.ts';
import { BatchBuilder, bytesOf, type Batch, type Content } from '../kafka/produce-batch.ts';
import type { Target } from './target.ts';

export const MAX_DRAFT_BYTES = 1024 ** 3;
const BATCH_BYTES = 1024 * 1024;
/** Where the topic's limit may not be read: the Java producer's own batch size. */
const CAUTIOUS_BATCH_BYTES = 16 * 1024;
const ROUND_BYTES = 4 * 1024 * 1024;

interface Slot {
  target: Target;
  partition: number;
}

/** One partition's share of a round. `first` counts the input's records before its first. */
export interface Parcel extends Slot {
  batch: Batch;
  first: number;
  origins: Position[];
}

export function failOnSize(): never {
  fail(
    'too-large',
    `That is more than ${formatBytes(MAX_DRAFT_BYTES)}, and all of it is checked in memory before any is written.`,
    'Send it in parts.',
  );
}

/**
 * Encoded records that wait for a confirmation. They are cut into rounds of consecutive records, with one batch
 * for each partition, so that stopping between two rounds leaves a whole start of the input on the topic.
 */
export class Draft {
  readonly connection: Connection;
  /** For the activity log. */
  readonly entry: Pick<Entry, 'action' | 'topic' | 'detail'> & { fields: string[] };
  readonly facts: WritePlan['facts'] = [];
  readonly moves: Move[] = [];
  readonly rounds: Parcel[][] = [];
  /** For a redrive, the topic under which its records are remembered. */
  redriveOf: string | null = null;
  records = 0;
  readonly #warnings = new Map<string, Problem>();
  readonly #open = new Map<string, Omit<Parcel, 'batch'> & { builder: BatchBuilder }>();
  #openBytes = 0;
  #bytes = 0;

  constructor(connection: Connection, entry: Pick<Entry, 'action' | 'topic' | 'detail'>) {
    this.connection = connection;
    this.entry = { ...entry, fields: [] };
  }

  /** The same words are said once. */
  warn(code: string, message: string, remedy: string): void {
    this.#warnings.set(message, problem(code, message, remedy));
  }

  /** Throws for a record that the topic is known to refuse, and then holds nothing of it. */
  add(
    slot: Slot,
    content: Content,
    { timestampMs, origin }: { timestampMs?: bigint; origin?: Position } = {},
  ) {
    const { name, compacted, maxBatchBytes } = slot.target;
    if (compacted && content.key === null)
      fail('no-key', `${name} is compacted, so it takes no record without a key.`, 'Give the record a key.');
    const room = Math.min(maxBatchBytes ?? CAUTIOUS_BATCH_BYTES, BATCH_BYTES);
    const place = `${name} ${slot.partition}`;
    let parcel = this.#open.get(place);
    const before = parcel?.builder.bytes ?? 0;
    if (parcel?.builder.add(content, timestampMs ?? null, room))
      this.#openBytes += parcel.builder.bytes - before;
    else {
      const builder = new BatchBuilder();
      builder.add(content, timestampMs ?? null, room);
      if (
        maxBatchBytes !== null &&
        builder.bytes > maxBatchBytes &&
        bytesOf(builder.build(0)) > maxBatchBytes
      ) {
        fail(
          'too-large',
          `The record takes ${formatBytes(builder.bytes)}, and ${name} allows ${formatBytes(maxBatchBytes)}.`,
          "Raise the topic's max.message.bytes, or make the record smaller.",
        );
      }
      if (parcel) this.#closeRound();
      this.#open.set(place, (parcel = { ...slot, builder, first: this.records, origins: [] }));
      this.#openBytes += builder.bytes;
    }
    if (origin) parcel.origins.push(origin);
    this.records++;
    if (this.#openBytes > ROUND_BYTES) this.#closeRound();
  }

  get isOverfull(): boolean {
    return this.#bytes > MAX_DRAFT_BYTES;
  }

  toPlan(id: string): WritePlan {
    this.#closeRound();
    const byPlace = Map.groupBy(this.rounds.flat(), ({ target, partition }) => `${target.name} ${partition}`);
    const targets = [...byPlace.values()].map((parcels) => {
      const { target, partition } = parcels[0] as Parcel;
      return {
        topic: target.name,
        partition,
        records: sumOf(parcels, ({ batch }) => batch.count),
      };
    });
    return {
      id,
      cluster: this.connection.name,
      records: this.records,
      bytes: this.#bytes,
      facts: this.facts,
      targets: targets.sort((a, b) => a.topic.localeCompare(b.topic) || a.partition - b.partition),
      moves: this.moves,
      warnings: [...this.#warnings.values()],
    };
  }

  #closeRound(): void {
    if (this.#open.size === 0) return;
    this.rounds.push(
      [...this.#open.values()].map(({ builder, ...parcel }) => ({
        ...parcel,
        batch: builder.build(parcel.target.maxBatchBytes ?? BATCH_BYTES),
      })),
    );
    this.#bytes += this.#openBytes;
    this.#openBytes = 0;
    this.#open.clear();
  }
}
