import { hash } from 'node:crypto';
import type { Outgoing } from './sender.ts';

const MOST_LAPS = 10;
const LAP_WITHIN_MS = 60_000;
const MOST_REMEMBERED = 20_000;

/**
 * A receiver that writes back what it is sent would keep two quick changes of a field circling for ever, since
 * each is news when it arrives. This counts how often a statement has come back after it was sent.
 */
export class Echoes {
  /** The least recently sent comes first. */
  readonly #sent = new Map<string, { laps: number; at: number; topicEnd: bigint }>();

  /** Notes that it is being sent while the topic ends at `topicEnd`. True once it has circled too often. */
  isCircling({ kind, subject, field, value, offset }: Outgoing, topicEnd: bigint, nowMs: number): boolean {
    if (kind !== 'decision' && kind !== 'observation') return false;
    const mark = hash('sha1', JSON.stringify([subject, field, value]), 'base64');
    const before = this.#sent.get(mark);
    const isRecent = before !== undefined && nowMs - before.at < LAP_WITHIN_MS;
    // What was on the topic already when its twin was sent is a backlog, not an answer.
    const laps = isRecent ? before.laps + Number(offset >= before.topicEnd) : 0;
    this.#sent.delete(mark);
    this.#sent.set(mark, { laps, at: nowMs, topicEnd });
    if (this.#sent.size > MOST_REMEMBERED) this.#sent.delete(this.#sent.keys().next().value ?? '');
    return laps > MOST_LAPS;
  }
}
