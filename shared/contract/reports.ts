import { z } from 'zod';
import { AnyCluster, type Method } from './common.ts';
import { EditResult } from './governance.ts';
import { SearchUpdate } from './messages.ts';
import { Report, REPORT_FORMATS } from './report-model.ts';

const Tag = z.string().trim().min(1, 'The tag is empty');

/** With no tag, whatever is sensitive. */
export const ComplianceQuery = AnyCluster.extend({ tag: Tag.optional() });
export type ComplianceQuery = z.infer<typeof ComplianceQuery>;

export const CHARGED_BY = ['team', 'service', 'tag'] as const;
export type ChargedBy = (typeof CHARGED_BY)[number];

const Price = z
  .number('A price is a number, such as 0.10')
  .min(0, 'A price is not negative')
  .max(1e6, 'No price is that high')
  .nullable();

/** Null is not set. A GiB is 2³⁰ bytes, and a month 30 days. */
export const Prices = z.object({
  currency: z
    .string()
    .trim()
    .toUpperCase()
    .regex(/^[A-Z]{3}$/, 'A currency is a code of three letters, such as EUR')
    .nullable(),
  storagePerGibMonth: Price,
  inPerGib: Price,
  outPerGib: Price,
});
export type Prices = z.infer<typeof Prices>;

const Instant = z.iso.datetime();

export const ChargebackQuery = AnyCluster.extend({
  by: z.enum(CHARGED_BY).default('team'),
  /** A UTC month, in place of `from` and `to`. */
  month: z
    .string()
    .regex(/^\d{4}-(0[1-9]|1[0-2])$/, 'A month is written as 2026-03')
    .optional(),
  /** Without `from`, the period is this long. */
  days: z.number().positive().max(730).default(30),
  from: Instant.optional(),
  /** By default, and at the latest, now. */
  to: Instant.optional(),
  /** For this report only, in place of the team's. */
  prices: Prices.partial().optional(),
});
export type ChargebackQuery = z.infer<typeof ChargebackQuery>;

export const CoverageQuery = AnyCluster.extend({ team: z.string().min(1).optional() });
export type CoverageQuery = z.infer<typeof CoverageQuery>;

export const SubjectQuery = AnyCluster.extend({
  /** It is kept nowhere. */
  id: z.string().trim().min(1, 'The id is empty').max(500),
  /** For the activity log. */
  purpose: z.string().trim().min(1, 'Say why, for the activity log').max(200),
  /** The topics that have it, or have it on a field. With none, the sensitive ones. */
  tag: Tag.optional(),
  /** Every topic, tagged or not. */
  everywhere: z.boolean().default(false),
});
export type SubjectQuery = z.infer<typeof SubjectQuery>;

/** The report is true of what has been read so far, so the last one stands if the search is stopped. */
export const SubjectUpdate = z.object({
  progress: SearchUpdate.shape.status,
  report: Report,
  done: z.boolean(),
});
export type SubjectUpdate = z.infer<typeof SubjectUpdate>;

export const reportMethods = {
  'reports.chargeback': { effect: 'read', input: ChargebackQuery, output: Report },
  'reports.coverage': { effect: 'read', input: CoverageQuery, output: Report },
  'prices.get': { effect: 'read', input: AnyCluster, output: Prices },
  /** For the whole team. What is left out stays as it is. */
  'prices.set': {
    effect: 'local-write',
    input: AnyCluster.extend({ prices: Prices.partial() }),
    output: EditResult,
  },
  'reports.compliance': { effect: 'read', input: ComplianceQuery, output: Report },
  /** Saves the report that the user sees, and does not make it again. */
  'reports.save': {
    effect: 'local-write',
    input: z.object({
      report: Report,
      format: z.enum(REPORT_FORMATS),
      /** The key of the table, for CSV. */
      table: z.string().optional(),
      /** A ticket from the host, never a path. */
      file: z.string(),
    }),
    output: z.null(),
  },
} as const satisfies Record<string, Method>;

export const reportStreams = {
  /** It looks into masked fields, which the activity log records with the purpose. */
  'reports.subject': { effect: 'read', input: SubjectQuery, output: SubjectUpdate },
} as const satisfies Record<string, Method>;
