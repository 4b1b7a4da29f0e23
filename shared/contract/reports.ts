import { z } from 'zod';
import { AnyCluster, type Method } from './common.ts';
import { Report, REPORT_FORMATS } from './report-model.ts';

const Tag = z.string().trim().min(1, 'The tag is empty');

/** With no tag, whatever is sensitive. */
export const ComplianceQuery = AnyCluster.extend({ tag: Tag.optional() });
export type ComplianceQuery = z.infer<typeof ComplianceQuery>;

export const reportMethods = {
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

export const reportStreams = {} as const satisfies Record<string, Method>;
