import { z } from 'zod';
import { Every } from '../contract/quality.ts';
import { plural } from '../format.ts';
import { Check, spanBetween, usualName } from '../metadata/quality-checks.ts';
import { describeSpan } from '../wording/quality.ts';
import type { ActionSpec } from './spec.ts';

const Delay = spanBetween('0', '1d');

export const QualitySettings = z.strictObject({
  every: Every.default('5m'),
  /** How long a breach must last to open an incident, and how long all must be well to close it. */
  openAfter: Delay.default('0'),
  closeAfter: Delay.default('0'),
  /** For each topic that has no check of its own by the same name. */
  checks: z
    .array(Check)
    .max(20, 'A policy has at most 20 default checks')
    .refine(
      (checks) => new Set(checks.map(usualName)).size === checks.length,
      'Two default checks are of the same kind on the same thing. Keep one',
    )
    .default([]),
});
export type QualitySettings = z.output<typeof QualitySettings>;

export const qualitySpec: ActionSpec<QualitySettings> = {
  label: 'High SLA',
  summary: 'Run the quality checks, and alert on a breach.',
  usualTag: 'high-sla',
  settings: QualitySettings,
  initial: { every: '5m', openAfter: '0', closeAfter: '0', checks: [{ kind: 'freshness', within: '15m' }] },
  kinds: () => ['topic'],
  describe: ({ every, checks }) =>
    `run its quality checks${checks.length > 0 ? ` and ${plural(checks.length, 'default check')}` : ''} every ${describeSpan(every)}, and alert on a breach`,
};
