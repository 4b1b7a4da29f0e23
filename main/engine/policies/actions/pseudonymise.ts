import type { PseudonymiseSettings } from '../../../../shared/policies/pseudonymise.ts';
import type { PolicyAction } from '../action.ts';

export const pseudonymiseAction: PolicyAction<PseudonymiseSettings> = {
  plan: () => ({}),
};
