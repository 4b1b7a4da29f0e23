// What every report is made of. The window and each format draw this, and know nothing of a report's subject.
import { z } from 'zod';
import { ClusterName, Entity, Offset, Time } from './common.ts';

export const REPORT_KINDS = ['compliance', 'chargeback', 'coverage', 'subject'] as const;
export type ReportKind = (typeof REPORT_KINDS)[number];

export const REPORT_FORMATS = ['html', 'csv', 'json'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** A `duration` is in milliseconds (-1 is forever), a `share` from 0 to 1, and `money` in the report's currency. */
export const NUMBER_TYPES = ['count', 'decimal', 'bytes', 'duration', 'share', 'money'] as const;
export const NumberType = z.enum(NUMBER_TYPES);
export type NumberType = z.infer<typeof NumberType>;

/** A `text` or a `list` may hold entities, which the window links. */
export const CellType = z.enum([...NUMBER_TYPES, 'text', 'list', 'time', 'flag']);
export type CellType = z.infer<typeof CellType>;

/** With `record`, the link opens the topic there. `note` follows the name, as in "billing (observed)". */
export const Reference = Entity.extend({
  note: z.string().optional(),
  record: z.object({ partition: z.number(), offset: Offset }).optional(),
});
export type Reference = z.infer<typeof Reference>;

const Item = z.union([z.string(), Reference]);
export type Item = z.infer<typeof Item>;

/** Null is unknown, unless the column has `absent`. An empty list is "none". */
export const Cell = z.union([Item, z.number(), z.boolean(), z.array(Item), z.null()]);
export type Cell = z.infer<typeof Cell>;

/** `concern` draws the eye to a cell, whose text must say why. The others qualify a number. */
export const Mark = z.enum(['estimate', 'atLeast', 'estimateAtLeast', 'concern']);
export type Mark = z.infer<typeof Mark>;

export const ReportRow = z.object({
  cells: z.record(z.string(), Cell),
  marks: z.record(z.string(), Mark).optional(),
});
export type ReportRow = z.infer<typeof ReportRow>;

export const ReportColumn = z.object({
  /** Public: its name in JSON and CSV. In camel case, ending in the unit, as `retentionMs` does. */
  key: z.string(),
  label: z.string(),
  type: CellType,
  /** How null reads where it means "there is none", such as "no owner". */
  absent: z.string().optional(),
  hint: z.string().optional(),
  /** Left out of what people read, and kept in CSV and JSON. */
  dataOnly: z.boolean().optional(),
  /** It holds sentences or long lists, and takes more of the width. */
  wide: z.boolean().optional(),
});
export type ReportColumn = z.infer<typeof ReportColumn>;

export const ReportTable = z.object({
  key: z.string(),
  title: z.string(),
  note: z.string().optional(),
  /** With `cards`, each row is a block headed by its first column: for rows too wide for a page. */
  layout: z.enum(['grid', 'cards']).optional(),
  columns: z.array(ReportColumn),
  rows: z.array(ReportRow),
  total: ReportRow.optional(),
  /** Said in place of no rows. */
  empty: z.string(),
});
export type ReportTable = z.infer<typeof ReportTable>;

export const ReportFigure = z.object({
  key: z.string(),
  label: z.string(),
  type: NumberType,
  value: z.number().nullable(),
  absent: z.string().optional(),
  mark: Mark.optional(),
  note: z.string().optional(),
});
export type ReportFigure = z.infer<typeof ReportFigure>;

export const Hue = z.enum(['blue', 'orange', 'teal', 'pink', 'violet', 'green', 'amber', 'red', 'grey']);
export type Hue = z.infer<typeof Hue>;

const Chart = z.object({ title: z.string(), note: z.string().optional(), type: NumberType });
const Span = z.object({ fromMs: z.number(), toMs: z.number() });

/** Horizontal and stacked: each bar has a value for each series. The first ten are drawn. */
export const BarChart = Chart.extend({
  kind: z.literal('bars'),
  series: z.array(z.object({ label: z.string(), hue: Hue.optional() })),
  bars: z.array(z.object({ label: z.string(), values: z.array(z.number().nullable()) })),
});
export type BarChart = z.infer<typeof BarChart>;

export const TimeChart = Chart.extend({
  kind: z.literal('lines'),
  lines: z.array(
    z.object({
      label: z.string(),
      points: z.array(z.object({ timeMs: z.number(), value: z.number().nullable() })),
    }),
  ),
  stepMs: z.number(),
  range: Span,
  /** Times of which nothing is known. */
  gaps: z.array(Span),
});
export type TimeChart = z.infer<typeof TimeChart>;

export const ReportChart = z.discriminatedUnion('kind', [BarChart, TimeChart]);
export type ReportChart = z.infer<typeof ReportChart>;

/** What the evidence does not cover. A `gap` is missing this time; a `method` always holds. */
export const Caveat = z.object({ code: z.string(), level: z.enum(['gap', 'method']), text: z.string() });
export type Caveat = z.infer<typeof Caveat>;

export const Report = z.object({
  kind: z.enum(REPORT_KINDS),
  title: z.string(),
  /** One sentence on what it covers. */
  scope: z.string(),
  cluster: ClusterName,
  generatedAt: Time,
  /** When the cluster was last read. */
  syncedAt: Time.nullable(),
  period: z.object({ from: Time, to: Time }).optional(),
  currency: z.string().optional(),
  figures: z.array(ReportFigure),
  charts: z.array(ReportChart),
  /** The first is the main one: what CSV and `--json` give unless another is named. */
  tables: z.array(ReportTable).min(1),
  caveats: z.array(Caveat),
});
export type Report = z.infer<typeof Report>;

/** What a report's builder gives. The rest is the same for all. */
export type ReportBody = Omit<Report, 'kind' | 'cluster' | 'generatedAt' | 'syncedAt'>;
