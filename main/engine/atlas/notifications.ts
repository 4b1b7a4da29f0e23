// Unwraps the records of Atlas's entity topic: an envelope, perhaps gzipped, perhaps cut into parts.
import { gunzipSync } from 'node:zlib';
import { z } from 'zod';
import { sumOf } from '../../../shared/lists.ts';
import { parseJson } from '../formats/parse-json.ts';
import { Header } from './wire.ts';

const MIB = 2 ** 20;
const MAX_MESSAGE_MIB = 32;
const MAX_PARTS = 1000;
const MAX_WAITING_MESSAGES = 100;
/** As long as Atlas itself waits. */
const WAIT_FOR_PARTS_MS = 15 * 60_000;

const Envelope = z.object({
  version: z.object({ version: z.string() }),
  msgCompressionKind: z.enum(['NONE', 'GZIP']).default('NONE'),
  msgId: z.string().max(200).nullish(),
  msgSplitIdx: z.int().min(0).default(1),
  msgSplitCount: z.int().min(1).max(MAX_PARTS).default(1),
  message: z.unknown(),
});
type Envelope = z.infer<typeof Envelope>;

const Notification = z.object({
  type: z.literal('ENTITY_NOTIFICATION_V2'),
  operationType: z.string(),
  entity: Header.nullish(),
});

/** The reason never quotes the record. */
export interface SetAside {
  offset: bigint;
  reason: string;
}

interface Waiting {
  offset: bigint;
  sinceMs: number;
  count: number;
  parts: Map<number, string>;
}

class Unreadable extends Error {}

function envelopeOf(bytes: Buffer): Envelope {
  const envelope = Envelope.safeParse(parseJson(bytes.toString())).data;
  if (!envelope) throw new Unreadable("It is not JSON in Atlas's envelope.");
  if (!/^(0\.[\d.]+|1(\.0)*)$/.test(envelope.version.version))
    throw new Unreadable('Its version is above 1.0.0.');
  return envelope;
}

function unpack(text: unknown, isGzipped: boolean): Envelope {
  if (typeof text !== 'string') throw new Unreadable('Its packed message is not text.');
  const bytes = Buffer.from(text, 'base64');
  if (!isGzipped) return envelopeOf(bytes);
  try {
    return envelopeOf(gunzipSync(bytes, { maxOutputLength: MAX_MESSAGE_MIB * MIB }));
  } catch (error) {
    throw error instanceof Unreadable
      ? error
      : new Unreadable(`Its gzip is damaged, or expands past ${MAX_MESSAGE_MIB} MiB.`);
  }
}

const lengthOf = ({ parts }: Waiting) => sumOf(parts.values(), (part) => part.length);

/** Reads one partition, in order. */
export class Notifications {
  /** The oldest comes first. */
  readonly #waiting = new Map<string, Waiting>();
  readonly #setAside: SetAside[] = [];

  /** Where a message begins that still lacks parts. A commit must not pass it. */
  get heldOffset(): bigint | undefined {
    return this.#waiting.values().next().value?.offset;
  }

  /** The entity that the record is about. Null for a part, a relationship or a bad record. */
  read(value: Buffer | null, offset: bigint, nowMs: number): Header | null {
    if (value === null) return null;
    try {
      const outer = envelopeOf(value);
      const isSplit = outer.msgSplitCount > 1;
      const message = isSplit ? this.#join(outer, offset, nowMs) : outer.message;
      if (isSplit && message === null) return null;
      const isGzipped = outer.msgCompressionKind === 'GZIP';
      const notification = Notification.safeParse(
        isSplit || isGzipped ? unpack(message, isGzipped).message : message,
      ).data;
      if (!notification) throw new Unreadable('It is no entity notification of version 2.');
      return notification.entity ?? null;
    } catch (error) {
      if (!(error instanceof Unreadable)) throw error;
      this.#setAside.push({ offset, reason: error.message });
      return null;
    }
  }

  /** What could not be read since the last call, and messages whose parts are overdue. */
  takeSetAside(nowMs: number): SetAside[] {
    for (const [id, { sinceMs }] of this.#waiting)
      if (nowMs - sinceMs >= WAIT_FOR_PARTS_MS)
        this.#giveUp(id, 'Its other parts did not come within 15 minutes.');
    return this.#setAside.splice(0);
  }

  #giveUp(id: string, reason: string): void {
    const waiting = this.#waiting.get(id);
    if (waiting) this.#setAside.push({ offset: waiting.offset, reason });
    this.#waiting.delete(id);
  }

  #join(
    { msgId, msgSplitIdx, msgSplitCount: count, message }: Envelope,
    offset: bigint,
    nowMs: number,
  ): string | null {
    const known = this.#waiting.get(msgId ?? '');
    if (!msgId || typeof message !== 'string' || msgSplitIdx >= count || (known && known.count !== count))
      throw new Unreadable('It is a part without an id, a text or a place.');
    if (!known && msgSplitIdx > 0) throw new Unreadable('It is a part whose first part is missing.');
    const waiting = known ?? { offset, count, sinceMs: nowMs, parts: new Map<number, string>() };
    this.#waiting.set(msgId, waiting);
    waiting.parts.set(msgSplitIdx, message);
    if (waiting.parts.size === count) {
      this.#waiting.delete(msgId);
      return Array.from({ length: count }, (_, at) => waiting.parts.get(at)).join('');
    }
    const isFull = () =>
      this.#waiting.size > MAX_WAITING_MESSAGES ||
      sumOf(this.#waiting.values(), (each) => lengthOf(each)) > MAX_MESSAGE_MIB * MIB;
    for (const id of this.#waiting.keys())
      if (isFull()) this.#giveUp(id, 'Too much was waiting for its other parts.');
    return null;
  }
}
