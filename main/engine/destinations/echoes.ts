import { hash } from 'node:crypto';
import type { Outgoing } from './sender.ts';

const MOST_LAPS = 10;
/** One writer that repeats itself is more likely switching a value than answering. */
const OWN_LAP = 1 / 16;
const LAP_WITHIN_MS = 60_000;
const MOST_REMEMBERED = 20_000;

type Statement = Pick<Outgoing, 'kind' | 'source' | 'subject' | 'field' | 'value' | 'offset'>;

/**
 * A receiver that writes back what it is sent would keep two quick changes of a field circling for ever, since
 * each is news when it arrives. This counts how often a statement has come back after it was read.
 */
export class Echoes {
  /** The least recently read comes first. */
  readonly #read = new Map<string, { laps: number; author: string; atMs: number; topicEnd: bigint }>();

  /** Notes that it was read while the topic ended at `topicEnd`. True once it has circled too often. */
  isCircling({ kind, source, subject, field, value, offset }: Statement, topicEnd: bigint, atMs: number) {
    if (kind !== 'decision' && kind !== 'observation') return false;
    const mark = hash('sha1', JSON.stringify([subject, field, value]), 'base64');
    const known = this.#read.get(mark);
    const before = known && atMs - known.atMs < LAP_WITHIN_MS ? known : undefined;
    const author = before?.author ?? source;
    // What was on the topic already when its twin was read is a backlog, not an answer.
    const lap = before && offset >= before.topicEnd ? (source === author ? OWN_LAP : 1) : 0;
    const laps = (before?.laps ?? 0) + lap;
    this.#read.delete(mark);
    this.#read.set(mark, { laps, author, atMs, topicEnd });
    if (this.#read.size > MOST_REMEMBERED) this.#read.delete(this.#read.keys().next().value ?? '');
    return laps > MOST_LAPS;
  }
}
