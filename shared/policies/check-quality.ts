import { z } from 'zod';
import type { ActionSpec } from './spec.ts';

export const QualitySettings = z.strictObject({});
export type QualitySettings = z.output<typeof QualitySettings>;

export const qualitySpec: ActionSpec<QualitySettings> = {
  label: 'High SLA',
  summary: 'Run the quality checks, and alert on a breach.',
  usualTag: 'high-sla',
  settings: QualitySettings,
  initial: {},
  kinds: () => ['topic'],
  describe: () => 'run its quality checks and alert',
};
