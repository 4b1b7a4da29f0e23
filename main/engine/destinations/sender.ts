import { ProblemError, type Problem } from '../../../shared/problem.ts';
import type { Connection } from '../clusters/connections.ts';
import type { Context } from '../context.ts';

/** What a tombstone is delivered as. It is never written to the topic. */
export const RETRACTION_TYPE = 'headwater.metadata.retracted.v1';

/** A record of the governance topic, ready to leave: a value that is known to be erased is no longer in it. */
export interface Outgoing {
  kind: 'decision' | 'observation' | 'erasure' | 'retraction' | 'other';
  id: string;
  type: string;
  source: string;
  /** A canonical id. Null if the event names none, or if what a tombstone took back is not known. */
  subject: string | null;
  field: string | null;
  /** Null but for a decision or an observation. */
  value: unknown;
  /** The whole CloudEvent, as JSON text. */
  record: string;
  offset: bigint;
  /** When the broker appended it, in milliseconds. */
  appendedAt: number;
}

/** SQLite has applied the topic at least up to the last of these events, and perhaps further. */
export interface Batch {
  /** In the topic's order. */
  events: Outgoing[];
  /** Their subjects, each once. */
  subjects: string[];
}

/** The destination will never take this subject as it now stands. */
export interface Refusal {
  subject: string;
  problem: Problem;
}

export type Sent = Promise<Refusal[] | undefined> | Promise<void>;

/** Thrown for what the destination will never take as it is. Any other error means "try again later". */
export class Refused extends ProblemError {}

/** One destination, on the instance that runs it. Its calls never overlap, and any of them may be repeated. */
export interface Sender {
  /** The most events that `send` is given at once. */
  batchSize: number;
  /** Asked after the config's filter. Leave out what came from this destination, so that nothing echoes. */
  wants?(event: Outgoing): boolean;
  /**
   * Resolves once the destination has the batch, with the subjects that it refused, if any.
   * If it throws `Refused`, the batch is halved until the events at fault stand alone.
   */
  send(batch: Batch, signal: AbortSignal): Sent;
  /**
   * Makes this a mirror of the current state. `sync` sends all of it: when an instance takes the destination
   * over, every `everyMs`, and when events were lost or a tombstone's subject is not known.
   */
  mirror?: { everyMs: number; sync(signal: AbortSignal): Sent };
}

export interface SenderScope {
  context: Context;
  /** The connection that the destination names, once it has been reached. */
  connection: Connection;
  workspace: number;
  /** Whether the config's filter on kinds and tags lets this entity through. For a mirror's `sync`. */
  covers(subject: string): boolean;
}

/** Called when an instance takes a destination over. It must not contact the destination. */
export type SenderKind<Settings> = (settings: Settings, scope: SenderScope) => Sender;
