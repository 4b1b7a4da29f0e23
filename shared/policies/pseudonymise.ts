import { z } from 'zod';
import type { ActionSpec } from './spec.ts';

export const PseudonymiseSettings = z.strictObject({});
export type PseudonymiseSettings = z.output<typeof PseudonymiseSettings>;

export const pseudonymiseSpec: ActionSpec<PseudonymiseSettings> = {
  label: 'Pseudonymised copy',
  summary: 'Keep a copy of the topic without its personal data.',
  usualTag: 'sensitive',
  settings: PseudonymiseSettings,
  initial: {},
  kinds: () => ['topic'],
  describe: () => 'keep a pseudonymised copy',
};
