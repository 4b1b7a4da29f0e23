import { z } from 'zod';
import { AnyCluster, ProblemSchema, Time, type Method } from './common.ts';
import { ReadStatus } from './messages.ts';

export const SqlQuery = AnyCluster.extend({
  query: z.string(),
  /** Read sensitive fields as they are. This is recorded in the activity log. */
  reveal: z.boolean().default(false),
});

export const SqlHeading = z.object({
  /** As typed, and no two alike. */
  columns: z.array(z.string()),
  /** The columns that hold an aggregate, by their index. */
  aggregates: z.array(z.number()),
  /** If each row stands for a record: its topic, and the columns that hold its position. */
  record: z.object({ topic: z.string(), partition: z.number(), offset: z.number() }).nullable(),
  /** Each read of a topic, and in words what it could leave unread. */
  scans: z.array(z.object({ topic: z.string(), pushedDown: z.array(z.string()) })),
});
export type SqlHeading = z.infer<typeof SqlHeading>;

export const SqlStatus = ReadStatus.pick({
  scannedRecords: true,
  scannedBytes: true,
  matched: true,
  fraction: true,
  elapsedMs: true,
  remainingMs: true,
  masked: true,
  undecoded: true,
}).extend({ phase: z.enum(['reading', 'computing', 'done']) });
export type SqlStatus = z.infer<typeof SqlStatus>;

export const SqlUpdate = SqlHeading.extend({
  /** The next rows. Each cell is JSON text, so that numbers stay exact. */
  rows: z.array(z.array(z.string())),
  /** New since the last update: records or partitions that could not be read. With any, the answer is incomplete. */
  gaps: z.array(ProblemSchema),
  /** New since the last update: open transactions that hide later records. */
  warnings: z.array(ProblemSchema),
  status: SqlStatus,
});
export type SqlUpdate = z.infer<typeof SqlUpdate>;

const QueryName = z.string().trim().min(1, 'The name is empty').max(200);

export const SavedQuery = z.object({ name: z.string(), query: z.string(), savedAt: Time });
export type SavedQuery = z.infer<typeof SavedQuery>;

export const sqlMethods = {
  /** The first mistake in a query or in a condition, or null. It asks no broker. */
  'sql.check': {
    effect: 'read',
    input: z.object({ text: z.string(), kind: z.enum(['query', 'condition']) }),
    output: ProblemSchema.nullable(),
  },
  'queries.list': { effect: 'read', input: z.object({}), output: z.array(SavedQuery) },
  'queries.get': { effect: 'read', input: z.object({ name: QueryName }), output: SavedQuery },
  /** Another query of that name is kept, unless `replace` is set. */
  'queries.save': {
    effect: 'local-write',
    input: z.object({
      name: QueryName,
      query: z.string().min(1, 'The query is empty').max(200_000),
      replace: z.boolean().default(false),
    }),
    output: SavedQuery,
  },
  'queries.rename': {
    effect: 'local-write',
    input: z.object({ name: QueryName, to: QueryName }),
    output: SavedQuery,
  },
  /** Gives what was deleted, so that it can be saved again. */
  'queries.delete': { effect: 'local-write', input: z.object({ name: QueryName }), output: SavedQuery },
} as const satisfies Record<string, Method>;

export const sqlStreams = {
  /** The last update of a query that ends has the phase `done`. */
  'sql.run': { effect: 'read', input: SqlQuery, output: SqlUpdate },
} as const satisfies Record<string, Method>;
