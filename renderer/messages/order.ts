import type { Message, Position } from '../../shared/contract/messages.ts';

/** By timestamp, with undated records last. */
export const byTime = (a: Message, b: Message): number =>
  Number(a.timestampMs ?? Infinity) - Number(b.timestampMs ?? Infinity) ||
  a.partition - b.partition ||
  Number(BigInt(a.offset) - BigInt(b.offset));

/** In the order of the log, so that what is sent again keeps it. */
export const positionsOf = (records: Message[]): Position[] =>
  records
    .map(({ partition, offset }) => ({ partition, offset }))
    .sort((a, b) => a.partition - b.partition || Number(BigInt(a.offset) - BigInt(b.offset)));

/** Two records of one topic, the older first. Within a partition the offsets say, whatever the clocks did. */
export const olderFirst = (a: Message, b: Message): [Message, Message] =>
  (a.partition === b.partition ? BigInt(a.offset) < BigInt(b.offset) : byTime(a, b) < 0) ? [a, b] : [b, a];
