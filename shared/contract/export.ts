import { z } from 'zod';
import { AnyCluster, ProblemSchema, type Method } from './common.ts';
import { LogOffset, Partition, ReadQuery, SearchQuery, TopicRef } from './messages.ts';

export const EXPORT_FORMATS = ['jsonl', 'csv', 'raw'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_LABELS = { jsonl: 'JSON lines', csv: 'CSV', raw: 'Byte-exact' } as const;

export const Positions = z.array(z.object({ partition: Partition, offset: LogOffset })).min(1);

/** Paths such as `value.customer.id`, for CSV. With none, the key and the value go in whole. */
const columns = z.array(z.string().min(1)).max(1000).optional();
const reveal = z.boolean().default(false);

export const ExportSource = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('messages'), query: ReadQuery, columns }),
  TopicRef.extend({
    kind: z.literal('records'),
    positions: Positions,
    columns,
    ...ReadQuery.pick({ keyFormat: true, valueFormat: true, decoding: true, reveal: true }).shape,
  }),
  z.object({ kind: z.literal('search'), query: SearchQuery, columns }),
  AnyCluster.extend({ kind: z.literal('sql'), query: z.string().min(1), reveal }),
]);
export type ExportSource = z.infer<typeof ExportSource>;
export type ExportSourceInput = z.input<typeof ExportSource>;

export const ExportUpdate = z.object({
  /** The next part of an export that has no file. */
  text: z.string(),
  records: z.number(),
  bytes: z.number(),
  fraction: z.number().nullable(),
  /** The fields that were masked so far. */
  masked: z.array(z.string()),
  /** What is missing from it so far. */
  problems: z.array(ProblemSchema),
  done: z.boolean(),
});
export type ExportUpdate = z.infer<typeof ExportUpdate>;

export const exportStreams = {
  /** The file appears only when the last update is `done`. Stopping leaves none. */
  'export.run': {
    effect: 'local-write',
    input: z.object({
      source: ExportSource,
      format: z.enum(EXPORT_FORMATS),
      /** A ticket from the host, never a path. */
      file: z.string().optional(),
    }),
    output: ExportUpdate,
  },
} as const satisfies Record<string, Method>;
