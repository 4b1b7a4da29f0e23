import { z } from 'zod';
import type { ActionSpec } from './spec.ts';

export const AccessSettings = z.strictObject({});
export type AccessSettings = z.output<typeof AccessSettings>;

export const accessSpec: ActionSpec<AccessSettings> = {
  label: 'Access by tag',
  summary: 'Grant and withdraw Kafka ACLs and PostgreSQL privileges.',
  usualTag: 'shared',
  settings: AccessSettings,
  initial: {},
  kinds: () => ['topic'],
  describe: () => 'grant access',
};
