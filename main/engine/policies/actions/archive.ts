import type { ArchiveSettings } from '../../../../shared/policies/archive.ts';
import type { PolicyAction } from '../action.ts';

export const archiveAction: PolicyAction<ArchiveSettings> = {
  plan: () => ({}),
};
