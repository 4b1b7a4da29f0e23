import { z } from 'zod';
import type { ActionSpec } from './spec.ts';

export const ArchiveSettings = z.strictObject({});
export type ArchiveSettings = z.output<typeof ArchiveSettings>;

export const archiveSpec: ActionSpec<ArchiveSettings> = {
  label: 'Archive',
  summary: 'Send the topic to S3 through Kafka Connect.',
  usualTag: 'archive',
  settings: ArchiveSettings,
  initial: {},
  kinds: () => ['topic'],
  describe: () => 'archive it to S3',
};
