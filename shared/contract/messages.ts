import { z } from 'zod';
import { AnyCluster, Offset, ProblemSchema, Time, type Method } from './common.ts';
import { Decoding } from './decoding.ts';
import { FormatChoice, Payload } from './payload.ts';

export const Partition = z.number().int().min(0).max(0x7fffffff);
export const LogOffset = Offset.refine(
  (text) => !/^\d+$/.test(text) || BigInt(text) < 2n ** 63n,
  'No offset is that large',
);

export const Position = z.object({ partition: Partition, offset: Offset });
export type Position = z.infer<typeof Position>;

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
    key.text.length + value.text.length + (key.fields?.length ?? 0) + (value.fields?.length ?? 0),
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
export const TopicRef = AnyCluster.extend({ topic: z.string().min(1).max(2000) });

const Presentation = z.object({
  /** Without one, the format saved for the topic, and else `auto`. */
  keyFormat: FormatChoice.optional(),
  valueFormat: FormatChoice.optional(),
  /** For this read only, in place of what is saved for that side. */
  decoding: Decoding.partial().optional(),
  /** Show and search sensitive fields as they are. This is recorded in the activity log. */
  reveal: z.boolean().default(false),
  /** Cut each key and value off at this size. Without it they are whole. */
  previewBytes: z.number().int().min(1).optional(),
});
export type Presentation = z.infer<typeof Presentation>;

const Conditions = z.object({
  /** Only records whose decoded value holds this text. */
  contains: z.string().optional(),
  /** `contains` also looks in the key and the headers. */
  anywhere: z.boolean().default(false),
  /** `contains` ignores letter case, which is slower. */
  anyCase: z.boolean().optional(),
  /** Only records for which this SQL expression is true. */
  where: z.string().optional(),
});

export const ReadQuery = TopicRef.extend({
  start: ReadStart,
  follow: z.boolean().default(false),
  partitions: z.array(Partition).min(1).optional(),
  ...Conditions.shape,
  /** Only records with the same key as this one, byte for byte. */
  sameKeyAs: Position.optional(),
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

const Progress = z.object({
  scannedRecords: z.number(),
  /** After decompression. */
  scannedBytes: z.number(),
  /** The records sent or counted so far. */
  matched: z.number(),
  /** The share of the range's offsets read so far. A search for the last records may end before 1. */
  fraction: z.number(),
  elapsedMs: z.number(),
  /** At the pace so far. Null until there is one, and for a read whose end cannot be foreseen. */
  remainingMs: z.number().nullable(),
});
export type Progress = z.infer<typeof Progress>;

export const ReadStatus = Progress.extend({
  /** `live` once a read that follows has passed the end that it started with. */
  phase: z.enum(['reading', 'live', 'done']),
  partitionCount: z.number(),
  /** The fields that are masked, and so not searched. */
  masked: z.array(z.string()),
  /** Records that could not be decoded, so that a condition saw only their bytes. */
  undecoded: z.number(),
  /** While following: how many offsets lie between the reader and the end, and where it stands. */
  behind: z.number().nullable(),
  positions: z.array(Position),
  /** Where an open transaction hides later records from a committed read, and how many offsets it hides. */
  heldBack: z.array(Position.extend({ offsets: z.number() })),
  /** Partitions that cannot be read. A read that follows keeps trying them. */
  unavailable: z.array(z.object({ partition: Partition, problem: ProblemSchema })),
  /** A broker has gone silent, and the read has not given it up yet. */
  waiting: ProblemSchema.nullable(),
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

export const SearchQuery = AnyCluster.extend({
  /** Names, or patterns with `*` and `?`. Internal topics count only when named. With none, all topics. */
  topics: z.array(z.string().min(1)).default([]),
  /** Only topics with all these tags. */
  tags: z.array(z.string().min(1)).default([]),
  /** Without it, each topic is searched from its start. */
  sinceMs: z.number().int().min(0).optional(),
  ...Conditions.shape,
  limit: z.number().int().min(1).optional(),
  countOnly: z.boolean().default(false),
  ...Presentation.shape,
});
export type SearchQuery = z.infer<typeof SearchQuery>;

export const TopicMessage = Message.extend({ topic: z.string() });
export type TopicMessage = z.infer<typeof TopicMessage>;

export const SearchedTopic = z.object({
  topic: z.string(),
  /** `partial` was searched, with records missing; `failed` was not. `problem` says why. */
  state: z.enum(['waiting', 'reading', 'done', 'partial', 'failed']),
  matched: z.number(),
  masked: z.array(z.string()),
  undecoded: z.number(),
  problem: ProblemSchema.nullable(),
});
export type SearchedTopic = z.infer<typeof SearchedTopic>;

export const SearchUpdate = z.object({
  /** As they are found: sort by time for a timeline. */
  messages: z.array(TopicMessage),
  /** The topics whose state changed. The first update lists them all. */
  topics: z.array(SearchedTopic),
  status: Progress.extend({
    phase: z.enum(['reading', 'done']),
    limited: z.boolean(),
    waiting: ProblemSchema.nullable(),
  }),
});
export type SearchUpdate = z.infer<typeof SearchUpdate>;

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
  /** Many topics at once. The last update has the phase `done`. */
  'messages.search': { effect: 'read', input: SearchQuery, output: SearchUpdate },
} as const satisfies Record<string, Method>;
