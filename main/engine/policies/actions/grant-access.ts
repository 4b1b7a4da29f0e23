import type { AccessSettings } from '../../../../shared/policies/grant-access.ts';
import type { PolicyAction } from '../action.ts';

export const accessAction: PolicyAction<AccessSettings> = {
  plan: () => ({}),
};
