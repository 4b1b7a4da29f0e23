import { z } from 'zod';
import { AnyCluster, Offset, ProblemSchema, Time, type Method } from './common.ts';

const Partition = z.number().int().min(0).max(0x7fffffff);
const LogOffset = Offset.refine(
  (text) => !/^\d+$/.test(text) || BigInt(text) < 2n ** 63n,
  'No offset is that large',
);

export const FORMAT_CHOICES = ['auto', 'json', 'text', 'hex'] as const;
export const FormatChoice = z.enum(FORMAT_CHOICES);
export type FormatChoice = z.infer<typeof FormatChoice>;

/** A key, a value, or one side of a header. */
export const Payload = z.object({
  /** `absent` is null on the wire: a tombstone, or a record with no key. */
  format: z.enum(['json', 'text', 'hex', 'absent']),
  /** JSON and text as they were written, so that numbers stay exact; two digits a byte for hex. */
  text: z.string(),
  /** The size of the whole, also when `text` holds only its start. */
  bytes: z.number(),
  truncated: z.boolean(),
  /** Why it is not shown as one might expect. */
  note: z.string().optional(),
});
export type Payload = z.infer<typeof Payload>;

const Outcome = z.enum(['committed', 'aborted', 'open']);

export const Message = z.object({
  partition: Partition,
  offset: Offset,
  /** Null when the record has none, or one that no calendar can show. */
  timestamp: Time.nullable(),
  /** Milliseconds since 1970, as a decimal string. Null when the record has none. */
  timestampMs: z.string().nullable(),
  timestampType: z.enum(['create', 'log-append']).nullable(),
  key: Payload,
  value: Payload,
  /** In the order written. Keys may repeat. A preview holds only the first of very many. */
  headers: z.array(z.object({ key: Payload, value: Payload })),
  headerCount: z.number(),
  producerId: z.string().nullable(),
  /** Null outside a transaction. */
  transaction: Outcome.nullable(),
});
export type Message = z.infer<typeof Message>;

/** What a message weighs, for whoever must bound how many it holds. */
export const charsOf = ({ key, value, headers }: Message): number =>
  headers.reduce(
    (sum, header) => sum + header.key.text.length + header.value.text.length,
    key.text.length + value.text.length,
  );

export const ReadStart = z.discriminatedUnion('kind', [
  /** The newest records over all chosen partitions. With 0, only what arrives from now on. */
  z.object({ kind: z.literal('last'), count: z.number().int().min(0) }),
  z.object({ kind: z.literal('earliest') }),
  /** The same offset in each chosen partition. */
  z.object({ kind: z.literal('offset'), offset: LogOffset }),
  z.object({ kind: z.literal('time'), timeMs: z.number().int().min(0) }),
]);
export type ReadStart = z.infer<typeof ReadStart>;

/** `topic` is a name or a topic's id. */
const TopicRef = AnyCluster.extend({ topic: z.string().min(1).max(2000) });

const Presentation = z.object({
  keyFormat: FormatChoice.default('auto'),
  valueFormat: FormatChoice.default('auto'),
  /** Cut each key and value off at this size. Without it they are whole. */
  previewBytes: z.number().int().min(1).optional(),
});
export type Presentation = z.infer<typeof Presentation>;

export const ReadQuery = TopicRef.extend({
  start: ReadStart,
  follow: z.boolean().default(false),
  partitions: z.array(Partition).min(1).optional(),
  /** Only records whose decoded value holds this text. */
  contains: z.string().optional(),
  /** Also the records of aborted and open transactions. */
  aborted: z.boolean().default(false),
  /** Stop after this many. */
  limit: z.number().int().min(1).optional(),
  /** Send no records, only `status.matched`. */
  countOnly: z.boolean().default(false),
  /** Fill `early` during a search for the last records, which may take long. */
  early: z.boolean().default(false),
  ...Presentation.shape,
});
export type ReadQuery = z.infer<typeof ReadQuery>;

const Position = z.object({ partition: Partition, offset: Offset });

export const ReadStatus = z.object({
  /** `live` once a read that follows has passed the end that it started with. */
  phase: z.enum(['reading', 'live', 'done']),
  partitionCount: z.number(),
  scannedRecords: z.number(),
  scannedBytes: z.number(),
  /** The records sent or counted so far. */
  matched: z.number(),
  /** The share of the range's offsets read so far. A search for the last records may end before 1. */
  fraction: z.number(),
  /** While following: how many offsets lie between the reader and the end, and where it stands. */
  behind: z.number().nullable(),
  positions: z.array(Position),
  /** Where an open transaction hides later records from a committed read, and how many offsets it hides. */
  heldBack: z.array(Position.extend({ offsets: z.number() })),
  /** Partitions that cannot be read. A read that follows keeps trying them. */
  unavailable: z.array(z.object({ partition: Partition, problem: ProblemSchema })),
  /** The read stopped at `limit`, and there may be more. */
  limited: z.boolean(),
});
export type ReadStatus = z.infer<typeof ReadStatus>;

export const ReadUpdate = z.object({
  messages: z.array(Message),
  /** The last records as they are found, newest first. `messages` gives them all again when the search ends. */
  early: z.array(Message),
  /** Records that this read could not show: deleted under it, or unreadable. */
  gaps: z.array(ProblemSchema),
  /** Transactions that have ended since their records were sent as `open`. `offset` is the marker's. */
  settled: z.array(Position.extend({ producerId: z.string(), outcome: Outcome })),
  status: ReadStatus,
});
export type ReadUpdate = z.infer<typeof ReadUpdate>;

export const messageMethods = {
  /** One record, also of an aborted or open transaction. */
  'messages.get': {
    effect: 'read',
    input: TopicRef.extend({ partition: Partition, offset: LogOffset, ...Presentation.shape }),
    output: Message,
  },
  /** How many offsets lie between a paused reader's positions and the end. Null if a partition does not say. */
  'messages.behind': {
    effect: 'read',
    input: TopicRef.extend({ positions: z.array(Position), aborted: z.boolean().default(false) }),
    output: z.number().nullable(),
  },
} as const satisfies Record<string, Method>;

export const messageStreams = {
  /** Oldest first. The last update of a read that ends has the phase `done`. */
  'messages.read': { effect: 'read', input: ReadQuery, output: ReadUpdate },
} as const satisfies Record<string, Method>;
